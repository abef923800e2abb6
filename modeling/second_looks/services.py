"""Sending the train labels that a model doubts most to the adjudicators, and calling that off."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.adjudication.services import call_off_second_looks
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, members_holding, require_role
from annotation.core.validation import check_task_keys
from annotation.jobs.registry import of_kind
from annotation.jobs.services import enqueue
from annotation.models import Job, Role, Study, User
from annotation.reading.disclosure import disclose_list
from modeling.core import job_kinds
from modeling.models.second_looks import DEFAULT_CONTROL_PERCENT, DEFAULT_SIZE, MAX_CONTROL_PERCENT, MAX_SIZE
from modeling.second_looks.queries import Outcome, describe_looks, looks_of
from modeling.training.services import labels_lacking


def request_second_looks(
    *,
    actor: Actor,
    study: Study,
    size: int = DEFAULT_SIZE,
    control_percent: int = DEFAULT_CONTROL_PERCENT,
    tasks: Sequence[str] = (),
) -> Job:
    """Send doubtful labels back, with `control_percent` chosen at random. With no `tasks`, all are ranked."""
    require_role(actor, study, Role.LEAD)
    if not 1 <= size <= MAX_SIZE:
        raise Invalid(f"Send from 1 to {MAX_SIZE:,} labels at a time.", "size")
    if not 0 <= control_percent <= MAX_CONTROL_PERCENT:
        raise Invalid(f"The share of controls must be from 0 to {MAX_CONTROL_PERCENT}%.", "control_percent")
    check_task_keys(study, tasks, "tasks")
    if not members_holding(study, Role.ADJUDICATOR):
        raise Conflict("This study has no adjudicator to take a second look. Add one under Members.")
    if sentence := labels_lacking(study):
        raise Conflict(sentence)

    arguments = {"size": size, "control_percent": control_percent, "tasks": list(tasks)}
    with transaction.atomic():
        lock(study)
        if running := study.jobs.filter(of_kind(job_kinds.CHECK_LABELS), state__in=Job.UNFINISHED).first():
            if running.arguments != arguments:
                raise Conflict("The labels are being ranked for an earlier request. Wait for it to end.")
            return running
        job = enqueue(
            actor=actor, study=study, title="Ranking labels", kind=job_kinds.CHECK_LABELS, arguments=arguments
        )
        audit.record(actor, "second_looks.requested", study, job=job.pk, size=size)
    return job


@transaction.atomic
def call_off(*, actor: Actor, study: Study) -> int:
    """Make every label that still waits final again, as it was, and say how many they were."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    waiting = list(looks_of(study).filter(outcome=Outcome.WAITING).values_list("reopening", flat=True))
    if waiting:
        call_off_second_looks(study, waiting)
        audit.record(actor, "second_looks.called_off", study, labels=len(waiting))
    return len(waiting)


def open_looks(*, actor: User, study: Study, looks: Sequence[Any]) -> list[dict[str, Any]]:
    """Show second looks with their labels, leaving out reports that the actor could still read blind."""
    require_role(actor, study, Role.LEAD, Role.ANALYST)
    if not looks:
        return []
    visible = disclose_list(actor, study, {look.report for look in looks})
    return describe_looks(looks, visible)
