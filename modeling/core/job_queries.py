from django.db.models import QuerySet

from annotation.jobs.registry import JobKind, kind_of, of_kind
from annotation.models import Job, Study, SuggestionSource


def source_jobs(study: Study, source: SuggestionSource) -> list[Job]:
    return _noteworthy(study.jobs.filter(key__startswith=f"source {source.pk} "))


def latest_of(study: Study, *kinds: JobKind) -> list[Job]:
    return _noteworthy(study.jobs.filter(of_kind(*kinds)))


def _noteworthy(jobs: QuerySet[Job]) -> list[Job]:
    """The jobs to show: those unfinished, and any recent failure that no later job has made good."""
    recent = list(jobs.exclude(state=Job.State.CANCELLED).defer("result").order_by("-pk")[:10])
    latest = {kind_of(job): job for job in reversed(recent)}.values()
    failed = [job for job in latest if job.state == Job.State.FAILED]
    return [*failed, *jobs.filter(state__in=Job.UNFINISHED).order_by("pk")[:10]]
