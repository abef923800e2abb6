import pytest

from annotation.deid_review import words
from annotation.formats.record import Record
from annotation.models import AuditEvent, Study

SHARED = "Seen by Dr. Okonkwo. Then Valdemar was told."


def served(report):
    return report.text_versions.get(current=True).text


def listed(lead, name, query=""):
    return {row["word"]: row for row in lead.get(f"words/{query}")[name]}


def test_a_removed_word_is_listed_once_three_patients_share_it(cast, lead):
    cast.add_reports([Record(f"r{n}", f"{SHARED} Visit {n}.", source_patient="ab"[n % 2]) for n in range(4)])
    assert listed(lead, "removed") == {}
    cast.add_reports([f"{SHARED} Seen 03/04/2021."])
    rows = listed(lead, "removed")
    assert {word: (row["patients"], row["mentions"], row["after_title"]) for word, row in rows.items()} == {
        "Okonkwo": (3, 5, 5),
        "Valdemar": (3, 5, 0),
    }
    assert [each["before"] for each in rows["Okonkwo"]["examples"]] == ["Seen by Dr. "] * 3


def test_decisions_reach_every_report_and_then_leave_the_lists(cast, lead):
    first, *_ = cast.add_reports(
        [f"{SHARED} She waited on Tulip, by the Kiosk, with a Foley. {n}" for n in "123"]
    )
    assert {"Tulip", "Kiosk"} <= set(listed(lead, "stayed"))
    for word, decision in [
        ("Valdemar", "keep"),
        ("Tulip", "remove"),
        ("Kiosk", "leave"),
        ("Okonkwo", "remove"),
    ]:
        assert lead.post("words/", word=word, decision=decision).status_code == 204
    assert listed(lead, "removed")["Valdemar"]["decision"] == "keep"
    assert listed(lead, "stayed")["Tulip"]["decision"] == "remove"

    lead.again()
    assert served(first).startswith(
        "Seen by Dr. [PROVIDER]. Then Valdemar was told. She waited on [OTHER], by"
    )
    assert (listed(lead, "removed"), set(listed(lead, "stayed")) - {"Foley"}) == ({}, set())
    stored = str([*Study.objects.values(), *AuditEvent.objects.values()])
    assert not any(word in stored for word in ("Valdemar", "Tulip", "Kiosk", "Okonkwo"))


def test_leaving_a_word_does_not_keep_it_where_it_is_a_name(cast, lead):
    lead.post("words/", word="Hunter", decision="leave")
    lead.configure(mode="generic")
    cast.study.refresh_from_db()
    named, _ = cast.add_reports(["Dr. Hunter agrees.", "A pleasure to see Hunter."])
    assert served(named) == "Dr. [PHI] agrees."
    assert listed(lead, "stayed") == {}
    lead.post("words/", word="HUNTER", decision="undo")
    assert list(listed(lead, "stayed")) == ["Hunter"]


def test_a_later_decision_replaces_an_earlier_one(lead):
    lead.post("words/", word="Peña", decision="remove")
    lead.post("words/", word="PENA", decision="keep")
    settings = lead.get("settings/")
    assert (settings["always"], settings["never"]) == ([], ["PENA"])


@pytest.mark.parametrize(("word", "decision"), [("--", "keep"), ("x" * 201, "keep"), ("Zorb", "burn")])
def test_a_bad_decision_is_refused(cast, lead, word, decision):
    assert lead.post("words/", word=word, decision=decision).status_code == 400
    page = cast.browser(cast.lead).post(cast.url("deid/words/"), {"word": word, "decision": decision})
    assert page.status_code == 400


def test_each_view_is_audited_and_purged_originals_are_not_shown(cast, lead):
    cast.add_reports([f"{SHARED} {n}" for n in "123"])
    assert "Okonkwo" in cast.browser(cast.lead).get(cast.url("deid/words/")).text
    event = AuditEvent.objects.get(event="originals.surveyed")
    assert (event.actor, event.details["read"], event.details["shown"]) == (cast.lead, 3, 3)
    lead.purge()
    assert "no originals to read" in cast.browser(cast.lead).get(cast.url("deid/words/")).text


@pytest.mark.parametrize(("limit", "value"), [("REPORTS_AT_ONCE", 2), ("CHARACTERS_AT_ONCE", 30)])
def test_a_large_study_is_read_in_parts_that_miss_no_report(cast, lead, monkeypatch, limit, value):
    monkeypatch.setattr(words, limit, value)
    wards = ["Tulip", "Kiosk", "Lantern", "Meadow", "Orchid"]
    cast.add_reports([f"She waited by {ward}." for ward in wards])
    seen, after = [], 0
    while after is not None:
        part = lead.get(f"words/?after={after}")
        assert part["reports"] <= 2
        seen, after = seen + [row["word"] for row in part["stayed"]], part["next"]
    assert sorted(seen) == sorted(wards)
