import json

import pytest

from annotation.formats.record import Record
from annotation.importing import undo
from annotation.models import AuditEvent, Job, Study, TextVersion
from tests.harness.cast import command, run_jobs

NAMED = "Small bleed, in the xylo quorbin bay."


def stored(cast):
    return list(
        TextVersion.objects.exclude(text="").order_by("report", "number").values_list("text", flat=True)
    )


def test_a_listed_name_leaves_the_older_text_that_a_second_reader_would_get(cast, lead):
    cast.add_reports([Record("a", NAMED)])
    annotation = cast.read(cast.ann, note="I agree with Xylo Quorbin.")
    cast.add_reports([Record("a", "Small bleed.")])

    lead.configure(always=["Xylo Quorbin"])
    lead.again()

    assert stored(cast) == ["Small bleed."]
    assert cast.claim(cast.bob).text_version.text == "Small bleed."
    assert annotation.revisions.get().note == "I agree with [OTHER]."


def test_a_listed_term_blanks_no_older_text_that_merely_contains_its_letters(cast, lead):
    cast.add_reports([Record("a", "Gray matter, seen 03/04/2021.")])
    cast.add_reports([Record("a", "Small bleed.")])
    lead.configure(always=["ray", "date"])
    lead.again()
    assert stored(cast) == ["Gray matter, seen [DATE].", "Small bleed."]


@pytest.mark.parametrize("again", [False, True])
def test_undoing_a_correction_does_not_bring_a_listed_name_back(cast, lead, tmp_path, again):
    for text in (NAMED, "Small bleed."):
        (path := tmp_path / "a.csv").write_text(f'id,text\na,"{text}"\n')
        command("import", cast.study.slug, path)
    lead.configure(always=["xylo quorbin"])
    if again:
        lead.again()

    undo.undo(actor=cast.lead, study=cast.study, import_=cast.study.imports.latest("pk"))
    run_jobs()

    assert stored(cast) == ["Small bleed, in the [OTHER] bay."]
    assert cast.claim(cast.ann).text_version.text == stored(cast)[0]


@pytest.mark.parametrize("setting", ["kept", "purged", "off"])
def test_a_mend_finds_the_name_in_other_reports_and_removes_it_from_them_all(cast, lead, setting):
    if setting == "off":
        Study.objects.filter(pk=cast.study.pk).update(deidentify=False)
        cast.study.refresh_from_db()
    others = ["The xylo\nquorbin.", "The quorbin room.", "A quorbinoid cyst."]
    first, second, *_ = cast.add_reports([NAMED, *others])
    if setting == "purged":
        lead.purge()

    found = lead.mend(first, ["xylo quorbin"]).json()["elsewhere"]

    assert [(each["term"], each["reports"]) for each in found] == [
        ("xylo quorbin", 1),
        ("quorbin", 2),
        ("xylo", 1),
    ]
    assert (found[0]["report"], found[0]["before"]) == (second.public_id, "The ")
    assert lead.post("everywhere/", terms=[each["term"] for each in found]).status_code == 202
    run_jobs()
    assert stored(cast)[1:] == ["The [OTHER].", "The [OTHER] room.", "A quorbinoid cyst."]
    assert "quorbin" in lead.get("settings/")["always"]
    assert "quorbin" not in str([*Job.objects.values(), *AuditEvent.objects.values()])


def test_the_page_offers_the_other_reports_only_when_there_are_some(cast):
    first, _ = cast.add_reports([NAMED, "The quorbin room."])
    page, url = cast.browser(cast.lead), cast.url(f"deid/reports/{first.public_id}/")
    xylo, quorbin = [20, 24, "NAME"], [25, 32, "NAME"]

    alone = page.post(url, {"spans": json.dumps([xylo]), "text_version": 1, "last_leak": 0})
    assert alone.status_code == 302
    offer = page.post(url, {"spans": json.dumps([xylo, quorbin]), "text_version": 2, "last_leak": 0})
    assert 'name="terms" value="quorbin" checked' in offer.text

    page.post(cast.url("deid/everywhere/"), {"terms": ["quorbin"]})
    run_jobs()
    assert stored(cast)[1] == "The [OTHER] room."
