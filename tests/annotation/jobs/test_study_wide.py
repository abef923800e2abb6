"""In a large study a new task or a retirement is a job, and reading goes on before and between its steps."""

import pytest

from annotation.batches import services as batches
from annotation.jobs import services as jobs
from annotation.jobs import study_wide
from annotation.models import Answer, Job, Round
from annotation.studies.guidelines import publish_guideline
from annotation.studies.scheme_changes import ask_new_tasks, update_scheme
from tests.harness.cast import finals, locked, run_jobs, state

FALL = {"key": "fall", "title": "Fall", "labels": [{"code": code, "name": code} for code in "01"]}


@pytest.fixture(autouse=True)
def every_study_is_large(monkeypatch):
    monkeypatch.setattr(study_wide, "AT_ONCE", 0)
    monkeypatch.setattr(study_wide, "_STEP", 2)


def read_twice(cast):
    cast.read(cast.ann)
    return cast.read(cast.bob).report


def run_again():
    Job.objects.filter(handler="study.change").update(state=Job.State.QUEUED, sent_at=None)
    run_jobs()


def asked(report):
    return list(report.rounds.order_by("number").values_list("tasks", flat=True))


def add_task(ams):
    update_scheme(actor=ams.lead, study=ams.study, tasks=[ams.study.scheme["ams"].as_dict(), FALL])


def test_a_new_task_is_asked_once_of_every_report_whatever_happens_before_the_job(ams):
    reports, [drawn] = ams.add_reports(3), ams.add_reports(1, queue=False)
    before = read_twice(ams)
    add_task(ams)
    assert asked(before) == [["ams"]]
    batches.draw_batch(actor=ams.lead, study=ams.study, draw=batches.Draw(1))
    meanwhile = read_twice(ams)
    run_jobs()
    run_again()

    [unread] = set(reports) - {before, meanwhile}
    assert asked(before) == asked(meanwhile) == [["ams"], ["fall"]]
    assert asked(unread) == asked(drawn) == [["ams", "fall"]]
    assert {state(report) for report in reports} == {"reading"}


def test_a_retirement_spares_rounds_begun_under_the_new_guideline(ams):
    ams.add_reports(3)
    before = read_twice(ams)
    half_read = ams.read(ams.ann).report
    change = {"changed_tasks": ["ams"], "earlier_answers": "reread"}
    publish_guideline(actor=ams.lead, study=ams.study, general="New.", by_task={}, **change)
    assert ams.read(ams.bob).report == half_read
    after = read_twice(ams)
    run_jobs()
    run_again()

    assert finals(before) == finals(half_read) == {}
    assert finals(after) == {"ams": ("0", "agreed")}
    assert {answer.annotation.report for answer in Answer.objects.filter(retired="")} == {after}
    assert Round.objects.filter(kind="re-read").count() == 2


def test_the_overview_says_so_until_the_change_has_reached_every_report(ams):
    def overview():
        return ams.browser(ams.lead).get(ams.url()).text

    ams.add_reports(1)
    add_task(ams)
    assert "has not reached every report" in overview()
    [job] = study_wide.unfinished(ams.study)
    jobs.cancel(actor=ams.lead, study=ams.study, job=job)
    assert "Run it again" in overview()
    run_again()
    assert "has not reached every report" not in overview()


def test_a_cancelled_change_is_forgotten_once_a_later_job_does_its_work(ams):
    ams.add_reports(1)
    for consensus in ("majority", "unanimity"):
        ams.configure(consensus=consensus)
    jobs.cancel(actor=ams.lead, study=ams.study, job=study_wide.unfinished(ams.study)[0])
    run_jobs()
    assert study_wide.unfinished(ams.study) == []


def test_a_new_consensus_rule_reaches_the_reports_by_a_job(ams):
    ams.configure(readers=3)
    [report] = ams.add_reports(1)
    read_twice(ams)
    ams.read(ams.join("cy", "annotator"), ams="1")
    ams.configure(consensus="majority")
    assert state(report) == "disputed"
    run_jobs()
    assert state(report) == "final"


def test_no_release_freezes_a_change_that_is_half_made(ams, settings, tmp_path):
    def ask(name):
        return ams.api(ams.lead).post(ams.api_url("releases/"), {"name": name})

    settings.MEDIA_ROOT = tmp_path
    ams.add_reports(1)
    read_twice(ams)
    assert ask("v1").status_code == 202
    change = {"changed_tasks": ["ams"], "earlier_answers": "reread"}
    publish_guideline(actor=ams.lead, study=ams.study, general="New.", by_task={}, **change)
    assert "has not reached every report" in ask("v2").text
    run_jobs()
    assert "has not reached every report" in ams.study.releases.get().reason
    read_twice(ams)
    assert ask("v2").status_code == 202


def test_a_report_that_was_asked_one_new_task_is_still_asked_the_other(ams):
    [report] = ams.add_reports(1)
    read_twice(ams)
    tasks = [ams.study.scheme["ams"].as_dict(), FALL, FALL | {"key": "pain", "title": "Pain"}]
    update_scheme(actor=ams.lead, study=ams.study, tasks=tasks)
    with locked(ams.study):
        ask_new_tasks(ams.lead, ams.study, ams.study.reports.all(), ["fall"])
    run_jobs()
    run_again()
    assert asked(report) == [["ams"], ["fall", "pain"]]
