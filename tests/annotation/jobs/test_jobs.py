from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.core.errors import Conflict, Invalid
from annotation.deid_review import purging
from annotation.jobs import kinds
from annotation.jobs import services as jobs
from annotation.jobs.dispatch import dispatch_once, recover_lapsed
from annotation.jobs.queries import wait_of
from annotation.jobs.registry import JobKind
from annotation.jobs.running import JobRun, Superseded, run
from annotation.models import Job
from config.logs import RedactingFormatter
from modeling.core import job_kinds
from tests.harness.cast import run_jobs


def double(job_run):
    return {"twice": 2 * job_run.arguments["number"]}


def refuse(job_run):
    raise Invalid("Two more labels are needed.")


def crash(job_run):
    raise KeyError(job_run.study.reports.get().text_versions.get().text)


def enqueue(cast, handler=double, queue="quick", **options):
    kind = JobKind(f"test.{handler.__name__}", f"{__name__}.{handler.__name__}", queue)
    return jobs.enqueue(
        actor=cast.lead, study=cast.study, title="Job", kind=kind, arguments={"number": 4}, **options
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
    logged = RedactingFormatter().formatException(record.exc_info)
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
    abandon(job, Job.ATTEMPTS)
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


def fail_at_first(job_run):
    if job_run.job.attempt == 1:
        raise OSError(28, "A private sentence")


def test_a_lead_retries_a_crashed_job_from_the_page(ams):
    job, browser = enqueue(ams, fail_at_first), ams.browser(ams.lead)
    run_jobs()
    page = browser.get(ams.url("jobs/?state=failed")).text
    assert "The job failed with OSError (No space left on device)." in page
    assert f"jobs/{job.pk}/retry/" in page

    browser.post(ams.url(f"jobs/{job.pk}/retry/"))
    run_jobs()
    assert (outcome(job), job.attempt) == (("done", ""), 2)
    assert "No job is in this state" in browser.get(ams.url("jobs/?state=failed")).text
    assert "/retry/" not in browser.get(ams.url("jobs/")).text


def test_a_retry_brings_fresh_attempts_and_still_shuts_out_the_stale_worker(ams):
    job = enqueue(ams)
    abandon(job, Job.ATTEMPTS)
    stale = JobRun(Job.objects.get(pk=job.pk))
    recover_lapsed()
    jobs.retry(actor=ams.lead, study=ams.study, job=job)

    abandon(job, Job.ATTEMPTS + 1)
    with pytest.raises(Superseded):
        stale.renew()
    run_jobs()
    assert outcome(job)[0] == "done"


def test_jobs_are_listed_cancelled_and_retried_by_rest(ams):
    job, refused, api = enqueue(ams), enqueue(ams, refuse), ams.api(ams.lead)
    assert api.post(ams.api_url(f"jobs/{job.pk}/cancel/")).json()["retriable"]
    run_jobs()
    [listed] = api.get(ams.api_url("jobs/?state=failed")).json()["results"]
    assert (listed["id"], listed["error"]) == (refused.pk, "Two more labels are needed.")
    assert api.post(ams.api_url(f"jobs/{refused.pk}/retry/")).status_code == 409

    for _ in range(2):
        assert api.post(ams.api_url(f"jobs/{job.pk}/retry/")).status_code == 202
    run_jobs()
    found = api.get(ams.api_url(f"jobs/{job.pk}/")).json()
    assert (found["state"], found["attempt"], found["retriable"]) == ("done", 1, False)


def assert_not_retried(cast, job, reason):
    jobs.cancel(actor=cast.lead, study=cast.study, job=job)
    with pytest.raises(Conflict, match=reason):
        jobs.retry(actor=cast.lead, study=cast.study, job=job)


def test_a_job_that_events_have_overtaken_is_not_retried(ams):
    earlier, _ = enqueue(ams), enqueue(ams)
    assert_not_retried(ams, earlier, "asked for since")
    ams.add_reports(1)
    purge = purging.purge_originals(actor=ams.lead, study=ams.study, confirm=ams.study.slug)
    assert_not_retried(ams, purge, "confirmed again")


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        (kinds.IMPORT, "Upload them again"),
        (kinds.UNDO_IMPORT, "no longer being undone"),
        (kinds.BUILD_RELEASE, "withdrawn or replaced"),
        (job_kinds.CLASSIFY_CHUNK, "resumed or replaced"),
    ],
)
def test_a_job_whose_record_is_gone_is_not_retried(ams, kind, reason):
    assert_not_retried(ams, jobs.enqueue(actor=ams.lead, study=ams.study, title="Job", kind=kind), reason)


def test_a_queue_with_no_worker_is_pointed_out_although_the_other_is_busy(ams):
    training, quick = enqueue(ams, queue="training"), enqueue(ams)
    assert not wait_of(training).unattended
    training.created_at -= timedelta(minutes=1)
    at_work = {"state": "running", "lease_ends_at": timezone.now() + timedelta(minutes=1)}
    Job.objects.filter(pk=quick.pk).update(**at_work)
    assert wait_of(training).unattended
    Job.objects.filter(pk=quick.pk).update(queue="training")
    assert not wait_of(training).unattended


def test_a_waiting_job_says_what_it_waits_for_and_names_no_other_studys_job(ams, cast):
    first, second, third = (enqueue(ams, queue="training") for _ in range(3))
    assert wait_of(third).words == "Waiting for a worker"
    running = Job.objects.filter(pk=first.pk)
    running.update(state="running", title="Retraining", lease_ends_at=timezone.now() + timedelta(minutes=1))
    assert wait_of(second).words == "Waiting for “Retraining” to end"
    assert wait_of(third).words == "Waiting for “Retraining” and 1 more job to end"
    assert wait_of(enqueue(ams)).words == "Waiting for a worker"
    running.update(study=cast.study)
    assert wait_of(second).words == "Waiting for another study's job to end"


def test_a_waiting_jobs_progress_asks_once_which_jobs_are_running(ams):
    job, client = enqueue(ams), ams.browser(ams.lead)
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    with CaptureQueriesContext(connection) as queries:
        assert "No worker seems to be running" in client.get(ams.url(f"jobs/{job.pk}/")).text
    assert sum("'running'" in query["sql"] for query in queries) == 1


def test_a_transaction_that_outlasts_the_lease_keeps_its_job(ams):
    job = enqueue(ams)
    abandon(job, attempt=1)
    with JobRun(job).publishing():
        abandon(job, attempt=1)
    recover_lapsed()
    assert outcome(job)[0] == "running"


def break_a_constraint(job_run):
    with job_run.publishing():
        job_run.study.memberships.create(user=job_run.actor)


def test_a_broken_constraint_fails_the_job_at_once_under_its_own_name(ams):
    job = enqueue(ams, break_a_constraint)
    run_jobs()
    assert outcome(job) == ("failed", "The job failed with IntegrityError. The worker's log has the details.")
    assert job.attempt == 1
