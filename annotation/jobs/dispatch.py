"""Hands waiting jobs to Celery: in this process when embedded, and through Redis on a cluster."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.core import timeouts
from annotation.core.announcements import announce_finished
from annotation.core.sql import Query
from annotation.models import Job

# Each worker asks four times a second, and with the ORM an idle laptop would never be quite idle.
_ANY_UNFINISHED = Query("SELECT 1 FROM annotation_job WHERE state IN (:states) LIMIT 1")


def dispatch_once(queues: Collection[str] = tuple(Job.Queue.values)) -> int:
    """Send every waiting job or, when embedded, run the first. Returns how many that was."""
    # Celery is slow to import, and commands use this module without dispatching.
    from annotation.jobs.tasks import run_job

    if not _ANY_UNFINISHED.first(states=[str(state) for state in Job.UNFINISHED]):
        return 0
    recover_lapsed()
    if not settings.REDIS_URL:
        # Quick jobs go first, so that a pre-annotation does not wait behind a queued training.
        job_id = (
            _waiting(queues)
            .alias(slow=~Q(queue=Job.Queue.QUICK))
            .order_by("slow", "pk")
            .values_list("pk", flat=True)
            .first()
        )
        if job_id is not None:
            run_job.apply([job_id])
        return int(job_id is not None)

    # Redis may lose a message, so it is sent again while its job waits. The claim makes a repeat harmless.
    resend_before = timezone.now() - timedelta(seconds=settings.OVERREAD_JOB_LEASE_SECONDS)
    unsent = _waiting(queues).filter(Q(sent_at=None) | Q(sent_at__lt=resend_before))
    jobs = list(unsent.order_by("pk").values_list("pk", "queue")[:100])
    for job_id, queue in jobs:
        run_job.apply_async([job_id], queue=queue, retry=False)
        # Only now, so that a message which Redis did not take is sent as soon as Redis is back.
        Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(sent_at=timezone.now())
    return len(jobs)


def _waiting(queues: Collection[str]) -> QuerySet[Job]:
    twins = Job.objects.filter(study=OuterRef("study"), key=OuterRef("key"), state=Job.State.RUNNING)
    return Job.objects.filter(state=Job.State.QUEUED, queue__in=queues).filter(Q(key="") | ~Exists(twins))


def recover_lapsed() -> None:
    now = timezone.now()
    lapsed = Job.objects.filter(state=Job.State.RUNNING, lease_ends_at__lt=now)
    if not lapsed.exists():
        return
    timeouts.end_stuck_sessions()
    with transaction.atomic():
        # A frozen worker may still hold its job's row, and every other job would wait behind this one.
        free = list(lapsed.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True))
        lapsed = lapsed.filter(pk__in=free)
        lapsed.filter(attempt__gte=F("last_attempt")).update(
            state=Job.State.FAILED,
            error=f"This job was cut short {Job.ATTEMPTS} times. "
            "Its worker may be short of memory, or may have lost the database.",
            finished_at=now,
        )
        announce_finished(Job.objects.filter(pk__in=free, finished_at=now))
        lapsed.update(state=Job.State.QUEUED, sent_at=None)


def run_jobs() -> None:
    """Do what the embedded worker does, until nothing waits."""
    while dispatch_once():
        pass
