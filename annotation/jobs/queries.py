"""What the jobs page shows, and which jobs can be run again."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.jobs.registry import kind_of, of_kind
from annotation.models import Job, Study

UNATTENDED_AFTER = timedelta(seconds=15)


def jobs_of(study: Study, state: str = "") -> QuerySet[Job]:
    jobs = study.jobs.select_related("created_by")
    return jobs.filter(state=state) if state else jobs.all()


def unattended(job: Job) -> bool:
    """Whether a job has waited a while with no worker active on its queue."""
    now = timezone.now()
    if job.finished or now - (job.lease_ends_at or job.created_at) < UNATTENDED_AFTER:
        return False
    return not Job.objects.filter(state=Job.State.RUNNING, queue=job.queue, lease_ends_at__gte=now).exists()


def first_unattended(jobs: QuerySet[Job]) -> bool:
    """The first of several jobs that no worker is attending to."""
    first = jobs.filter(state__in=Job.UNFINISHED).order_by("pk").first()
    return first is not None and unattended(first)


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
