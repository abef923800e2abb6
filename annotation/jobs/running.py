"""Running one job, under a lease that lets another worker take over if this one dies."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.core.announcements import announce_finished
from annotation.core.errors import Unavailable, UserError
from annotation.core.locking import lock_any_state
from annotation.core.log_events import event
from annotation.core.permissions import OPERATOR, Actor
from annotation.jobs.registry import kind_of
from annotation.models import Job

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or another worker has it now. This attempt must stop and write nothing more."""


class JobRun:
    """What a handler is given. A handler may run more than once, and returns the job's result as JSON."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.study = job.study
        self.arguments: dict[str, Any] = job.arguments
        self.actor: Actor = job.created_by or OPERATOR

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def renew(self, **fields: object) -> None:
        if not self._extend(**fields):
            raise Superseded

    def _extend(self, **fields: object) -> bool:
        # A heartbeat that waited for the row brings an old time, which must not shorten the lease.
        return bool(
            self._row().update(lease_ends_at=Greatest("lease_ends_at", Value(_lease_end())), **fields)
        )

    def progress(self, done: int, total: int | None = None, stage: str = "") -> None:
        self.renew(done=done, total=total, stage=stage[:200])

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction, with the study locked, that a stale attempt cannot enter."""
        with transaction.atomic():
            lock_any_state(self.study)
            self.renew()
            yield
            # The heartbeat cannot reach the row meanwhile, so a long transaction would end with a dead lease.
            self._extend()

    def finish(self, result: object = None) -> None:
        """Mark the job done. Call it inside `publishing` if the last write must not happen twice."""
        self._end(state=Job.State.DONE, result=result)

    def fail(self, error: str, *, refused: bool = False) -> None:
        self._end(state=Job.State.FAILED, error=error, refused=refused)

    @transaction.atomic
    def _end(self, **fields: object) -> None:
        if self._row().update(finished_at=timezone.now(), **fields):
            announce_finished(Job.objects.filter(pk=self.job.pk))


def run(job_id: int) -> None:
    """Do the job, unless somebody else has it."""
    try:
        if _claim(job_id):
            _attempt(JobRun(Job.objects.select_related("study", "created_by").get(pk=job_id)))
    except DatabaseError:
        # Most such faults pass. The lease runs out, and the job is tried again.
        logger.exception("Job %s lost the database", job_id, extra=event("job.interrupted", job=job_id))
        if not connection.in_atomic_block:
            connection.close()


def _attempt(job_run: JobRun) -> None:
    job, started = job_run.job, time.monotonic()
    fields = {"job": job.pk, "handler": job.handler, "attempt": job.attempt}
    logger.info("Job %s started", job.pk, extra=event("job.started", **fields))
    with _heartbeat(job_run):
        try:
            job_run.finish(import_string(kind_of(job).function)(job_run))
        except Superseded:
            pass
        except UserError as refusal:
            job_run.fail(str(refusal), refused=not isinstance(refusal, Unavailable))
        except (InterfaceError, OperationalError):
            # Unlike a broken constraint, a lost or busy database may be back for the next attempt.
            raise
        except Exception as error:
            logger.exception("Job %s failed", job.pk, extra=event("job.failed", **fields))
            # Only the kind of error is kept, since its message may quote a report.
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else ""
            kind = f"{type(error).__name__} ({cause})" if cause else type(error).__name__
            job_run.fail(f"The job failed with {kind}. The worker's log has the details.")
    seconds = round(time.monotonic() - started, 2)
    logger.info("Job %s ended", job.pk, extra=event("job.ended", **fields, seconds=seconds))


@transaction.atomic
def _claim(job_id: int) -> bool:
    job = Job.objects.select_related("study").filter(pk=job_id, state=Job.State.QUEUED).first()
    if job is None:
        return False
    lock_any_state(job.study)
    if job.key and job.study.jobs.filter(key=job.key, state=Job.State.RUNNING).exists():
        Job.objects.filter(pk=job_id).update(sent_at=None)
        return False
    return bool(
        Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            started_at=timezone.now(),
            lease_ends_at=_lease_end(),
        )
    )


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.OVERREAD_JOB_LEASE_SECONDS)


@contextmanager
def _heartbeat(job_run: JobRun) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(settings.OVERREAD_JOB_LEASE_SECONDS / 5):
            with suppress(Superseded, DatabaseError):
                job_run.renew()
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
