"""What the jobs page shows, and which jobs can be run again."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.jobs.registry import kind_of, of_kind
from annotation.models import Job, Study
from annotation.stats.wording import plural

UNATTENDED_AFTER = timedelta(seconds=15)


def jobs_of(study: Study, state: str = "") -> QuerySet[Job]:
    jobs = study.jobs.select_related("created_by")
    return jobs.filter(state=state) if state else jobs.all()


def _at_work(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.RUNNING, queue=queue, lease_ends_at__gte=timezone.now())


def waiting_for(job: Job) -> str:
    """What a queued job waits for, in words. Another study's job is not named."""
    if (running := _at_work(job.queue).exclude(pk=job.pk).order_by("pk").first()) is None:
        return "Waiting for a worker"
    name = f"“{running.title}”" if running.study_id == job.study_id else "another study's job"
    earlier = Job.objects.filter(state=Job.State.QUEUED, queue=job.queue, pk__lt=job.pk).count()
    more = f" and {plural(earlier, 'more job')}" if earlier else ""
    return f"Waiting for {name}{more} to end"


def unattended(job: Job) -> bool:
    """Whether a job has waited a while with no worker active on its queue."""
    if job.finished or timezone.now() - (job.lease_ends_at or job.created_at) < UNATTENDED_AFTER:
        return False
    return not _at_work(job.queue).exists()


def first_in_line(jobs: QuerySet[Job]) -> dict[str, object]:
    """What a page shows of the wait of work that is split into several jobs."""
    first = jobs.filter(state__in=Job.UNFINISHED).order_by("pk").first()
    return {"waiting": waiting_for(first), "unattended": unattended(first)} if first else {}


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
