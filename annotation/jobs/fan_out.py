"""Work that is spread over many jobs. Each part is a row with a `job` and a `done` flag."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from annotation.core.locking import needs_lock
from annotation.models import Job


def broken(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED])


@needs_lock
def hand_out(parts_left: QuerySet[Any], waiting: int, enqueue: Callable[[Any], Job]) -> None:
    """Give parts a job until `waiting` of them are queued. Call it whenever a part starts or ends.

    Every idle worker then finds a part, yet other work waits behind only a few.
    """
    room = waiting - parts_left.filter(job__state=Job.State.QUEUED).count()
    for part in parts_left.filter(job=None).order_by("pk")[: max(room, 0)]:
        part.job = enqueue(part)
        part.save(update_fields=["job"])


def state_of(jobs: QuerySet[Job], *, done: bool) -> tuple[str, str]:
    """Whether the work is done, running or stopped, and why it stopped."""
    if done:
        return "done", ""
    if jobs.filter(state__in=Job.UNFINISHED).exists():
        return "running", ""
    failed = broken(jobs).exclude(error="").first()
    return "stopped", failed.error if failed else "It was cancelled."
