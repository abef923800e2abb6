"""What the jobs page shows, and which jobs can be run again."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from annotation.jobs.registry import kind_of, of_kind
from annotation.models import Job, Study
from annotation.stats.wording import plural

UNATTENDED_AFTER = timedelta(seconds=15)


def jobs_of(study: Study, state: str = "") -> QuerySet[Job]:
    jobs = study.jobs.select_related("created_by")
    return jobs.filter(state=state) if state else jobs.all()


class Wait(NamedTuple):
    # What a queued job waits for. Another study's job is not named.
    words: str = ""
    # Whether it has waited a while with no worker active on its queue.
    unattended: bool = False


def wait_of(job: Job) -> Wait:
    now = timezone.now()
    overdue = now - (job.lease_ends_at or job.created_at) >= UNATTENDED_AFTER
    if job.finished or not (job.state == Job.State.QUEUED or overdue):
        return Wait()
    in_queue = Job.objects.filter(queue=job.queue)
    at_work = in_queue.filter(state=Job.State.RUNNING, lease_ends_at__gte=now).exclude(pk=job.pk)
    if (running := at_work.order_by("pk").first()) is None:
        return Wait("Waiting for a worker", overdue)
    name = f"“{running.title}”" if running.study_id == job.study_id else "another study's job"
    earlier = in_queue.filter(state=Job.State.QUEUED, pk__lt=job.pk).count()
    more = f" and {plural(earlier, 'more job')}" if earlier else ""
    return Wait(f"Waiting for {name}{more} to end")


def first_in_line(jobs: QuerySet[Job]) -> Wait:
    """The wait of work that is split into several jobs."""
    first = jobs.filter(state__in=Job.UNFINISHED).order_by("pk").first()
    return wait_of(first) if first else Wait()


def why_not_retriable(job: Job) -> str:
    if job.state not in (Job.State.FAILED, Job.State.CANCELLED):
        return "Only a job that failed or was cancelled can be run again."
    if job.refused:
        return "This job would be refused again. Fix the problem, then start the job again."
    kind = kind_of(job)
    later = Job.objects.filter(of_kind(kind), study=job.study_id, pk__gt=job.pk)
    if later.filter(key=job.key, arguments=job.arguments).exists():
        return "The same work has been asked for since, so this job is out of date."
    return kind.why_not_retriable(job)


def text_jobs(study: Study) -> QuerySet[Job]:
    """The jobs that rewrite or purge the study's texts."""
    return study.jobs.filter(key__startswith="texts ").order_by("pk")
