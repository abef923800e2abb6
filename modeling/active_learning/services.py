"""Asking for a draw of the reports that the model is least sure of, once or as a standing queue."""

import hashlib
import json
from contextlib import suppress
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.core.errors import Closed, Conflict, Invalid
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import OPERATOR, Actor, require_role
from annotation.jobs.services import enqueue
from annotation.models import Job, Role, Study
from annotation.reading.new_batches import new_batch
from modeling.active_learning.queries import backlog, train_pool
from modeling.core import job_kinds
from modeling.models import StandingQueue
from modeling.models.active_learning import DEFAULT_RANDOM_PERCENT, DEFAULT_SIZE, MAX_RANDOM_PERCENT, MAX_SIZE

EMPTY_POOL = (
    "No training report is unassigned. Import reports without queueing them, "
    "or unassign a batch's unread reports."
)
MAX_BUDGET = 1_000_000
# A quick reader may get this many draws ahead of a slow one. Further draws would learn from no new label.
_DRAWS_AHEAD = 3


@transaction.atomic
def request_draw(
    *,
    actor: Actor,
    study: Study,
    size: int = DEFAULT_SIZE,
    random_percent: int = DEFAULT_RANDOM_PERCENT,
    **batch_settings: Any,
) -> Job:
    """Ask for an active-learning batch. `random_percent` of it is dev and test reports chosen at random."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    _check(study, size, random_percent, batch_settings)
    job = _enqueue(actor, study, size, random_percent, batch_settings, standing=False)
    audit.record(actor, "active_learning.draw_requested", study, job=job.pk, size=size)
    return job


@transaction.atomic
def start_queue(
    *,
    actor: Actor,
    study: Study,
    size: int = DEFAULT_SIZE,
    random_percent: int = DEFAULT_RANDOM_PERCENT,
    budget: int | None = None,
    **batch_settings: Any,
) -> StandingQueue:
    """Start or change the standing queue. It stops by itself after `budget` more reports."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    _check(study, size, random_percent, batch_settings)
    if budget is not None and not 1 <= budget <= MAX_BUDGET:
        raise Invalid(f"The budget must be from 1 to {MAX_BUDGET:,} reports, or left out.", "budget")
    queue = StandingQueue.of(study)
    queue.running, queue.stopped_because = True, ""
    queue.size, queue.random_percent, queue.budget = size, random_percent, budget
    queue.batch_settings = batch_settings
    if queue.job and queue.job.finished:
        queue.job = None
    queue.save()
    audit.record(
        actor, "active_learning.started", study, size=size, random_percent=random_percent, budget=budget
    )
    _refill(queue)
    return queue


@transaction.atomic
def stop_queue(*, actor: Actor, study: Study) -> None:
    """Stop the standing queue. Reports that it has already drawn stay queued."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if (queue := StandingQueue.of(study)).running:
        halt(actor, queue)


@needs_lock
def halt(actor: Actor, queue: StandingQueue, because: str = "") -> None:
    queue.running, queue.stopped_because = False, because
    queue.save()
    audit.record(actor, "active_learning.stopped", queue.study)


def refill_queues() -> None:
    """Ask for a draw wherever a standing queue runs low. A queue that needs nothing takes no lock."""
    running = StandingQueue.objects.filter(running=True, study__state=Study.State.OPEN)
    for queue in running.select_related("study", "job"):
        if _broke_down(queue) or _runs_low(queue):
            with suppress(Closed), transaction.atomic():
                lock(queue.study)
                _refill(StandingQueue.of(queue.study))


def _refill(queue: StandingQueue) -> None:
    if not queue.running:
        return
    if because := _broke_down(queue):
        # Asking again every few seconds would only fail again.
        halt(OPERATOR, queue, because)
    elif _runs_low(queue):
        size = min(queue.size, queue.budget or queue.size)
        queue.job = _enqueue(
            OPERATOR, queue.study, size, queue.random_percent, queue.batch_settings, standing=True
        )
        queue.save()


def _broke_down(queue: StandingQueue) -> str:
    if queue.job and queue.job.state in (Job.State.FAILED, Job.State.CANCELLED):
        return queue.job.error or "Its draw was cancelled."
    return ""


def _runs_low(queue: StandingQueue) -> bool:
    if queue.job and not queue.job.finished:
        return False
    left = backlog(queue.study)
    return left.not_started <= queue.size // 2 and left.unfinished < _DRAWS_AHEAD * queue.size


def _check(study: Study, size: int, random_percent: int, batch_settings: dict[str, Any]) -> None:
    if not 1 <= size <= MAX_SIZE:
        raise Invalid(f"Draw from 1 to {MAX_SIZE:,} reports at a time.", "size")
    if not 0 <= random_percent <= MAX_RANDOM_PERCENT:
        raise Invalid(f"The random share must be from 0 to {MAX_RANDOM_PERCENT}%.", "random_percent")
    new_batch(study, **batch_settings)
    if not train_pool(study).exists():
        raise Conflict(EMPTY_POOL)


def _enqueue(
    actor: Actor, study: Study, size: int, random_percent: int, settings: dict[str, Any], *, standing: bool
) -> Job:
    arguments = {"size": size, "random_percent": random_percent, "settings": settings, "standing": standing}
    key = hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).hexdigest()
    return enqueue(
        actor=actor,
        study=study,
        title="Choosing reports",
        kind=job_kinds.ACTIVE_DRAW,
        arguments=arguments,
        key=f"active {key}",
    )
