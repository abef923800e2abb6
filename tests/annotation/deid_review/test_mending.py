"""The nickname "night owl" stands for an identifier that no detector could find."""

import pytest
from django.apps import apps

from annotation.core import hooks
from annotation.core.errors import Conflict
from annotation.formats.record import Record
from annotation.models import AuditEvent, Release
from annotation.reading import submitting, suggestions
from tests.harness.cast import finals, run_jobs, state

TEXT = "🧠 Seen 03/04/2021.\nThe night owl has a small bleed. No shift."
LEAKING = "🧠 Seen [DATE].\nThe night owl has a small bleed. No shift."
MENDED = "🧠 Seen [DATE].\nThe [PATIENT] has a small bleed. No shift."


def mark(text, phrase, **more):
    return {
        "start": text.index(phrase),
        "end": text.index(phrase) + len(phrase),
        **(more or {"task": "bleed"}),
    }


def texts(report):
    return list(report.text_versions.order_by("number").values_list("text", flat=True))


def database():
    return str([list(model.objects.values()) for model in apps.get_app_config("annotation").get_models()])


def test_a_mend_leaves_the_identifier_nowhere_in_the_clear_and_keeps_the_answers(cast, lead):
    [report] = cast.add_reports([TEXT])
    cast.read(cast.ann, bleed="2", note="Night  Owl again")
    cast.read(cast.bob, bleed="1")
    cast.rule(report, bleed="2", note="I know the night owl.")
    labels = finals(report)
    lead.hears_of_leak(report, cast.bob, "night owl is a nickname")
    assert "night owl" in database()

    reply = lead.mend(report, ["night owl"]).json()

    assert reply == {"text_version": 2, "served": MENDED, "hidden": False, "elsewhere": []}
    assert texts(report) == ["", MENDED]
    assert (state(report), finals(report)) == ("final", labels)
    assert " owl" not in database().lower()
    assert report.adjudications.get().note == "I know the [PATIENT]."
    assert [leak["reporter"] for leak in lead.get("leaks/?outcome=mended")["results"]] == ["bob"]


def test_reading_correction_and_adjudication_go_on_after_a_mend(cast, lead):
    [report] = cast.add_reports([TEXT])
    phrases = ["night owl", "owl has a", "small bleed"]
    first = cast.read(cast.ann, bleed="2", marks=[mark(LEAKING, phrase) for phrase in phrases])
    held = cast.claim(cast.bob)

    lead.mend(report, ["night owl"])

    moved = [mark(MENDED, "[PATIENT] has a"), mark(MENDED, "small bleed")]
    assert first.revisions.get().marks == moved
    first.refresh_from_db()
    assert first.text_version.number == 1
    with pytest.raises(Conflict, match="text changed"):
        cast.submit(cast.bob, held)
    assert cast.claim(cast.bob).text_version.text == MENDED
    cast.submit(cast.bob, held)
    corrected = submitting.Reading(cast.answers(bleed="1"), marks=moved)
    submitting.correct(actor=cast.ann, study=cast.study, assignment_id=first.assignment_id, reading=corrected)
    [dispute] = cast.api(cast.judge).get(cast.api_url("disagreements/")).json()["results"]
    assert (dispute["report"]["text"], dispute["annotations"][0]["marks"]) == (MENDED, moved)
    cast.rule(report, bleed="1")
    assert state(report) == "final"


def test_own_models_are_asked_again_and_an_outside_models_suggestions_move(cast, lead, monkeypatch):
    cast.configure(suggestion_policy="all")
    [report] = cast.add_reports([TEXT], split="train")
    source = cast.study.suggestion_sources.create(name="theirs", outside=True)
    evidence = [mark(LEAKING, "night owl", weight=2.0), mark(LEAKING, "bleed", weight=1.0)]
    suggestions.store(
        source, {report.text_versions.get().pk: {"bleed": {"label": "2", "evidence": evidence}}}
    )
    suggestions.activate(source)
    cast.claim(cast.ann)
    arrived = []
    monkeypatch.setattr(hooks.listener, "texts_arrived", lambda study, ids: arrived.extend(ids))

    lead.mend(report, ["night owl"])

    assert arrived == [report.text_versions.get(current=True).pk]
    shown = suggestions.shown_on(cast.claim(cast.ann))
    assert shown["bleed"]["evidence"] == [mark(MENDED, "bleed", weight=1.0)]


def test_a_mend_blanks_the_version_from_before_a_correction_too(cast, lead):
    [report] = cast.add_reports([Record("a", TEXT)])
    annotation = cast.read(cast.ann, marks=[mark(LEAKING, "small bleed")])
    cast.add_reports([Record("a", f"Corrected. {TEXT}")])

    lead.mend(report, ["night owl"])

    new = f"Corrected. {MENDED}"
    assert texts(report) == ["", "", new]
    assert annotation.revisions.get().marks == [mark(new, "small bleed")]
    assert cast.claim(cast.bob).text_version.text == new


def test_a_leak_in_an_outdated_text_is_mended_by_saving(cast, lead):
    [report] = cast.add_reports([Record("a", TEXT)])
    cast.read(cast.ann)
    cast.add_reports([Record("a", "No bleed.")])
    lead.hears_of_leak(report, cast.ann)

    assert lead.mend(report).json() == {
        "text_version": 2,
        "served": "No bleed.",
        "hidden": False,
        "elsewhere": [],
    }
    assert texts(report) == ["", "No bleed."]
    assert cast.claim(cast.bob).text_version.text == "No bleed."


def test_a_report_stays_hidden_until_something_is_removed(cast, lead):
    [report] = cast.add_reports([TEXT])
    lead.hears_of_leak(report, cast.judge)
    assert lead.mend(report).json()["hidden"]
    assert lead.mend(report, restore=["03/04/2021"]).json()["hidden"]
    assert texts(report) == [LEAKING, TEXT]


def test_edits_outlast_a_second_run_in_another_mode(cast, lead):
    [report] = cast.add_reports([f"{TEXT} Next on 05/06/2021."])
    lead.mend(report, ["night owl"], restore=["03/04/2021"])
    lead.configure(mode="generic", always=["shift"])
    assert lead.again()["state"] == "done"
    assert texts(report)[-1] == "🧠 Seen 03/04/2021.\nThe [PHI] has a small bleed. No [PHI]. Next on [PHI]."
    assert [span["by_hand"] for span in lead.compare(report)["spans"]] == [True, False, False]


def test_a_correction_does_not_bring_back_what_was_mended(cast, lead):
    [report] = cast.add_reports([Record("a", TEXT)])
    lead.mend(report, ["night owl"])
    cast.add_reports([Record("a", f"Corrected. {TEXT}")])
    assert texts(report)[-1] == f"Corrected. {MENDED}"


def test_a_mend_keeps_the_other_surrogates_and_marks_follow(cast, lead):
    lead.configure(mode="surrogates")
    cast.study.refresh_from_db()
    [report] = cast.add_reports([f"No shift. {TEXT}"])
    [old] = texts(report)
    annotation = cast.read(cast.ann, marks=[{"task": "bleed", "start": len(old) - 9, "end": len(old)}])

    new = lead.mend(report, ["night owl"]).json()["served"]

    assert "night owl" not in new
    assert new.startswith(old[: old.index("night")])
    assert annotation.revisions.get().marks == [{"task": "bleed", "start": len(new) - 9, "end": len(new)}]


@pytest.mark.parametrize("event", ["reported", "mended", "listed", "put back"])
def test_a_release_is_withdrawn_once_its_text_is_known_to_leak(cast, lead, event):
    report, other = cast.add_reports([TEXT, "Normal."])
    for held in (report, other):
        release = cast.study.releases.create(
            name=held.public_id, selection={}, contents={"text": True, "metadata": []}
        )
        release.items.create(report=held)
    if event == "reported":
        lead.hears_of_leak(report, cast.judge)
    elif event == "mended":
        lead.mend(report, ["night owl"])
    elif event == "listed":
        lead.configure(always=["night owl"])
        lead.again()
    else:
        lead.mend(report, restore=["03/04/2021"])
    withdrawn = list(Release.objects.filter(withdrawn_for="leak").values_list("name", flat=True))
    assert withdrawn == ([] if event == "put back" else [report.public_id])


def test_a_repeated_mend_counts_once_and_a_stale_one_is_refused(cast, lead):
    [report] = cast.add_reports([TEXT])
    lead.mend(report, ["night owl"])
    assert lead.mend(report, text_version=1).json()["text_version"] == 2
    assert lead.mend(report, ["shift"], text_version=1).status_code == 409
    assert texts(report) == ["", MENDED]


@pytest.mark.parametrize(("start", "end"), [(0, 999), (5, 5), (6, 9)])
def test_spans_outside_the_text_empty_or_overlapping_are_refused(cast, lead, start, end):
    [report] = cast.add_reports([TEXT])
    spans = [*lead.compare(report)["spans"], {"start": start, "end": end, "type": "ID"}]
    reply = lead.mend(report, spans=spans)
    assert (reply.status_code, reply.json()["field"]) == (400, "spans")


@pytest.mark.parametrize("spans", ["", "{", "[[1, 2]]", '[[1, 2, "SECRET"]]', "[[1e999, 2, 3]]", "7"])
def test_the_page_changes_nothing_when_its_spans_are_garbled(cast, spans):
    [report] = cast.add_reports([TEXT])
    data = {"spans": spans, "text_version": 1, "last_leak": 0}
    page = cast.browser(cast.lead).post(cast.url(f"deid/reports/{report.public_id}/"), data)
    assert b'class="notice error"' in page.content
    assert texts(report) == [LEAKING]


def test_each_view_of_an_original_is_audited(cast, lead):
    [report] = cast.add_reports([TEXT])
    assert lead.compare(report)["original"] == TEXT
    cast.browser(cast.lead).get(cast.url(f"deid/reports/{report.public_id}/"))
    views = AuditEvent.objects.filter(event="original.viewed", report=report.public_id, actor=cast.lead)
    assert views.count() == 2


def test_replacements_are_counted_by_class_and_follow_a_mend(cast, lead):
    report, _, _ = cast.add_reports([TEXT, "On 03/04/2021 and 05/06/2021.", "Normal."])
    dates = {"DATE": {"replacements": 3, "reports": 2}}
    assert lead.get("")["classes"] == dates
    lead.mend(report, ["night owl"])
    assert lead.get("")["classes"] == {**dates, "PATIENT": {"replacements": 1, "reports": 1}}
    assert b"4 in 3 reports" in cast.browser(cast.lead).get(cast.url("deid/")).content


def test_a_purge_needs_the_studys_name_and_spares_later_reports(cast, lead):
    [report] = cast.add_reports([TEXT])
    assert lead.post("purge/", confirm="yes").status_code == 400
    lead.post("again/")
    assert lead.post("purge/", confirm="head-ct").status_code == 409
    run_jobs()
    assert lead.post("purge/", confirm="head-ct").status_code == 202
    [later] = cast.add_reports([TEXT])
    run_jobs()
    assert report.originals.get().sealed is None
    assert lead.compare(later)["original"] == TEXT
    assert lead.get("")["job"]["result"] == {"purged": 1}


def test_a_leak_is_mended_from_the_served_text_after_a_purge(cast, lead):
    [report] = cast.add_reports([TEXT])
    annotation = cast.read(cast.ann, marks=[mark(LEAKING, "small bleed")])
    lead.purge()
    lead.hears_of_leak(report, cast.ann)
    assert lead.mend(report, ["night owl"], purged=False).status_code == 409

    assert lead.mend(report, ["night owl"]).json() == {
        "text_version": 2,
        "served": MENDED,
        "hidden": False,
        "elsewhere": [],
    }

    assert annotation.revisions.get().marks == [mark(MENDED, "small bleed")]
    lead.configure(always=["Shift", "patient"])
    assert lead.again()["result"] == {"read": 1, "changed": 1, "purged": 1, "failed": 0}
    assert texts(report) == ["", "", MENDED.replace("shift", "[OTHER]")]
    assert set(lead.get("")["classes"]) == {"DATE", "PATIENT", "OTHER"}
