"""Asking for background work. A request only inserts the row, so it never waits on a broker."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core.announcements import announce_finished
from annotation.core.errors import Conflict
from annotation.core.locking import lock, lock_any_state
from annotation.core.permissions import Actor, as_user, require_role
from annotation.jobs.queries import why_not_retriable
from annotation.jobs.registry import JobKind
from annotation.models import Job, Role, Study


@transaction.atomic
def enqueue(
    *,
    actor: Actor,
    study: Study,
    title: str,
    kind: JobKind,
    arguments: Mapping[str, object] | None = None,
    key: str = "",
) -> Job:
    """Queue a job, with permission already checked.

    Jobs with one `key` run in turn, and at most one waits.
    """
    lock(study)
    if key and (waiting := study.jobs.filter(key=key, state=Job.State.QUEUED, attempt=0).first()):
        return waiting
    return study.jobs.create(
        title=title,
        handler=kind.name,
        arguments=dict(arguments or {}),
        queue=kind.queue,
        key=key,
        created_by=as_user(actor),
    )


@transaction.atomic
def cancel(*, actor: Actor, study: Study, job: Job) -> None:
    lock_any_state(study)
    require_role(actor, study, Role.LEAD)
    if cancel_unfinished(study.jobs.filter(pk=job.pk)):
        audit.record(actor, "job.cancelled", study, job=job.pk)


def cancel_unfinished(jobs: QuerySet[Job]) -> int:
    unfinished, now = jobs.filter(state__in=Job.UNFINISHED), timezone.now()
    ids = list(unfinished.values_list("pk", flat=True))
    count = unfinished.update(state=Job.State.CANCELLED, finished_at=now)
    announce_finished(Job.objects.filter(pk__in=ids, finished_at=now))
    return count


@transaction.atomic
def retry(*, actor: Actor, study: Study, job: Job) -> None:
    """Queue the same row again, in the actor's name, so that whatever points to the job follows it."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    job.refresh_from_db()
    if not job.finished:
        return
    if reason := why_not_retriable(job):
        raise Conflict(reason)
    if job.key and study.jobs.filter(key=job.key, state=Job.State.QUEUED, attempt=0).exists():
        raise Conflict("A job for the same work is already waiting.")
    job.state, job.error, job.created_by = Job.State.QUEUED, "", as_user(actor)
    job.last_attempt = job.attempt + Job.ATTEMPTS
    job.sent_at = job.finished_at = None
    # The wait for a worker is counted from here.
    job.lease_ends_at = timezone.now()
    job.save()
    audit.record(actor, "job.retried", study, job=job.pk)
