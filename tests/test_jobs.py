from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.jobs.dispatch import MAX_ATTEMPTS, dispatch_once, recover_lapsed
from annotation.jobs.running import JobRun, Superseded, run
from annotation.models import Job
from annotation.refusals import Invalid
from annotation.services import jobs
from config.logs import DiscreetFormatter
from tests.cast import run_jobs


def double(job_run):
    return {"twice": 2 * job_run.arguments["number"]}


def refuse(job_run):
    raise Invalid("Two more labels are needed.")


def crash(job_run):
    raise KeyError(job_run.study.reports.get().text_versions.get().text)


def enqueue(cast, handler=double, **options):
    path = f"{__name__}.{handler.__name__}"
    return jobs.enqueue(
        actor=cast.lead, study=cast.study, title="Job", handler=path, arguments={"number": 4}, **options
    )


def abandon(job, attempt):
    ended = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state="running", attempt=attempt, lease_ends_at=ended)
    job.refresh_from_db()


def outcome(job):
    job.refresh_from_db()
    return job.state, job.result or job.error


def test_a_job_runs_once_however_often_it_is_delivered(ams):
    job = enqueue(ams)
    run_jobs()
    run(job.pk)
    assert (outcome(job), job.attempt) == (("done", {"twice": 8}), 1)


def test_a_refusal_is_shown_but_a_crash_quotes_nothing(ams, caplog):
    ams.add_reports(["A private sentence."])
    refused, crashed = enqueue(ams, refuse), enqueue(ams, crash)
    run_jobs()
    assert outcome(refused) == ("failed", "Two more labels are needed.")
    assert outcome(crashed) == ("failed", "The job failed with KeyError. The worker's log has the details.")
    [record] = caplog.records
    logged = DiscreetFormatter().formatException(record.exc_info)
    assert logged.endswith("KeyError")
    assert "private" not in logged


def test_a_dead_workers_job_is_taken_over_and_the_stale_worker_cannot_publish(ams):
    job = enqueue(ams)
    abandon(job, attempt=1)
    stale = JobRun(Job.objects.get(pk=job.pk))

    run_jobs()

    with pytest.raises(Superseded), stale.publishing():
        pass
    stale.finish({"twice": 0})
    assert (outcome(job), job.attempt) == (("done", {"twice": 8}), 2)


def test_attempts_are_capped(ams):
    job = enqueue(ams)
    abandon(job, MAX_ATTEMPTS)
    recover_lapsed()
    assert outcome(job)[0] == "failed"


def test_jobs_with_one_key_share_a_place_and_never_run_together(ams):
    first = enqueue(ams, key="train")
    assert enqueue(ams, key="train") == first
    Job.objects.update(state="running", attempt=1, lease_ends_at=timezone.now() + timedelta(minutes=1))
    second = enqueue(ams, key="train")
    run(second.pk)
    assert dispatch_once() == 0
    assert outcome(second)[0] == "queued"


def test_a_cancelled_job_does_not_run(ams):
    job = enqueue(ams)
    jobs.cancel(actor=ams.lead, study=ams.study, job=job)
    run(job.pk)
    assert outcome(job) == ("cancelled", "")
