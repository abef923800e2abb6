import datetime
import sys

import pytest

import deid
from annotation.core.errors import Conflict
from annotation.deid_review import text_versions
from annotation.formats.record import Record
from annotation.jobs import running
from annotation.jobs import services as jobs
from annotation.models import Job, Study, TextVersion
from tests.harness.cast import run_jobs, state

TEXT = "FINDINGS: Small bleed near the xylo ward.\r\n\r\nIMPRESSION: 🧠 Seen 03/04/2021. Small bleed."


def change(cast, **fields):
    Study.objects.filter(pk=cast.study.pk).update(**fields)


def refresh(cast, cause=TextVersion.Cause.MEND, **fields):
    if fields:
        change(cast, **fields)
    job = text_versions.refresh_texts(actor=cast.lead, study=cast.study, cause=cause)
    run_jobs()
    job.refresh_from_db()
    return job


def texts(report):
    return list(report.text_versions.order_by("number").values_list("text", flat=True))


def mark(text, phrase, last=False):
    start = text.rindex(phrase) if last else text.index(phrase)
    return {"task": "bleed", "start": start, "end": start + len(phrase)}


def test_unchanged_settings_change_nothing_even_with_known_identifiers(cast):
    record = Record(
        "zq77x", "Study zq77x of table, 4 March 2021.", "p1", date=datetime.date(2021, 3, 4),
        identifiers=(("PATIENT", "Table"),),
    )  # fmt: skip
    [report] = cast.add_reports([record])
    assert refresh(cast).result == {"read": 1, "changed": 0, "purged": 0, "failed": 0}
    [text] = texts(report)
    assert "table" not in text


def test_other_sections_move_marks_and_drop_those_whose_words_are_gone(cast):
    [report] = cast.add_reports([TEXT])
    [old] = texts(report)
    marks = [mark(old, "Small bleed"), mark(old, "Small bleed", last=True)]
    annotation = cast.read(cast.ann, marks=marks)

    refresh(cast, TextVersion.Cause.SECTIONS, sections=["impression"])

    new = "IMPRESSION: 🧠 Seen [DATE]. Small bleed."
    assert texts(report) == [old, new]
    assert annotation.revisions.get().marks == [mark(new, "Small bleed")]
    assert cast.claim(cast.bob).round.text_version.text == new

    refresh(cast, TextVersion.Cause.SECTIONS, sections=[], deid_options={"mode": "generic"})
    assert annotation.revisions.get().marks == [mark(texts(report)[-1], "Small bleed", last=True)]


def test_a_new_term_blanks_the_versions_that_hold_it(cast):
    [report] = cast.add_reports(["Small bleed, seen by the night owl team."])
    refresh(cast, deid_options={"always": ["night owl"]})
    assert texts(report) == ["", "Small bleed, seen by the [OTHER] team."]


def test_only_an_outright_request_brings_identifiers_back(cast):
    [report] = cast.add_reports([TEXT])
    refresh(cast, TextVersion.Cause.SECTIONS, deidentify=False, sections=["impression"])
    assert "[DATE]" in texts(report)[-1]
    api, url = cast.api(cast.lead), cast.api_url("deid/again/")
    assert api.post(url).status_code == 409
    assert cast.browser(cast.lead).post(cast.url("deid/again/")).status_code == 409
    run_jobs()
    assert "[DATE]" in texts(report)[-1]
    assert 'name="serve_originals" value="true"' in cast.browser(cast.lead).get(cast.url("deid/")).text
    assert api.post(url, {"serve_originals": True}).status_code == 202
    run_jobs()
    assert "03/04/2021" in texts(report)[-1]


def test_turning_deidentification_off_while_the_job_waits_brings_nothing_back(cast):
    [report] = cast.add_reports([TEXT])
    text_versions.refresh_texts(actor=cast.lead, study=cast.study, serve_originals=True)
    change(cast, deidentify=False)
    run_jobs()
    assert "[DATE]" in texts(report)[-1]

    cast.browser(cast.lead).post(cast.url("deid/again/"), {"serve_originals": "true"})
    run_jobs()
    assert "03/04/2021" in texts(report)[-1]


def test_a_killed_job_goes_on_where_it_stopped(cast, monkeypatch):
    reports = cast.add_reports([f"Seen 03/04/2021, series {n}." for n in range(5)])
    change(cast, deid_options={"mode": "generic"})
    monkeypatch.setattr(text_versions, "_CHUNK", 2)
    seen, redraft = [], text_versions.redraft

    def dying(source, *rest):
        seen.append(source.report.pk)
        if len(seen) == 3:
            raise SystemExit
        return redraft(source, *rest)

    monkeypatch.setattr(text_versions, "redraft", dying)
    job = text_versions.refresh_texts(actor=cast.lead, study=cast.study)
    with pytest.raises(SystemExit):
        running.run(job.pk)
    Job.objects.filter(pk=job.pk).update(lease_ends_at=job.created_at)
    run_jobs()

    job.refresh_from_db()
    assert job.result == {"read": 5, "changed": 5, "purged": 0, "failed": 0}
    assert len(seen) == 6
    assert [texts(report)[1:] for report in reports] == [[f"Seen [PHI], series {n}."] for n in range(5)]


def test_a_report_on_which_the_deidentifier_fails_is_held_back(cast, monkeypatch):
    bad, good = cast.add_reports(["Unparseable.", "Normal."])
    find_spans = deid.find_spans
    monkeypatch.setattr(
        deid, "find_spans", lambda text, **options: 1 / 0 if "Unpars" in text else find_spans(text, **options)
    )
    assert refresh(cast).result["failed"] == 1
    assert (state(bad), state(good)) == ("hidden", "reading")


def test_a_transformer_that_does_not_load_fails_the_job_and_hides_nothing(cast, monkeypatch, tmp_path):
    [report] = cast.add_reports([TEXT])
    monkeypatch.setitem(sys.modules, "transformers", None)
    job = refresh(cast, deid_options={"transformer": str(tmp_path)})
    assert "could not start" in job.error
    assert (state(report), len(texts(report))) == ("reading", 1)


def test_a_mend_made_while_the_job_works_is_not_lost(cast, lead, monkeypatch):
    [report] = cast.add_reports(["The night owl, 03/04/2021."])
    redraft = text_versions.redraft

    def overtaken(*arguments):
        monkeypatch.undo()
        lead.mend(report, ["night owl"])
        return redraft(*arguments)

    monkeypatch.setattr(text_versions, "redraft", overtaken)
    refresh(cast, deid_options={"mode": "generic"})
    assert texts(report)[-1] == "The [PHI], [PHI]."


def test_a_retry_under_other_settings_starts_from_the_first_report(cast, monkeypatch):
    reports = cast.add_reports([f"The night owl, series {n}." for n in range(2)])
    monkeypatch.setattr(text_versions, "_CHUNK", 1)
    redraft = text_versions.redraft
    with monkeypatch.context() as patch:
        patch.setattr(
            text_versions,
            "redraft",
            lambda source, *rest: redraft(source, *rest) if source.report == reports[0] else 1 / 0,
        )
        job = refresh(cast)
    assert (job.state, job.done) == ("failed", 1)
    change(cast, deid_options={"always": ["night owl"]})
    jobs.retry(actor=cast.lead, study=cast.study, job=job)
    run_jobs()
    assert [texts(report)[-1] for report in reports] == [f"The [OTHER], series {n}." for n in range(2)]


def test_a_retry_does_not_stand_for_confirming_that_originals_are_served(cast):
    change(cast, deidentify=False)
    job = text_versions.refresh_texts(actor=cast.lead, study=cast.study, serve_originals=True)
    jobs.cancel(actor=cast.lead, study=cast.study, job=job)
    with pytest.raises(Conflict, match="confirmed again"):
        jobs.retry(actor=cast.lead, study=cast.study, job=job)
