"""Changing the scheme of a study that may already have answers."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import blindness
from annotation.chunks import chunked
from annotation.models import Annotation, Assignment, Report, Role, Round, Study, Task
from annotation.permissions import Actor, require_role
from annotation.refusals import Conflict
from annotation.schemes import check_tasks
from annotation.services import audit
from annotation.services.finals import settle
from annotation.services.further_rounds import open_further_rounds
from annotation.services.locking import lock


@transaction.atomic
def update_scheme(*, actor: Actor, study: Study, tasks: object) -> None:
    """Make these the study's tasks, matched by key. A new task reopens reading for that task alone."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    wanted = {task["key"]: task for task in check_tasks(tasks)}
    before = study.scheme
    if list(wanted.values()) == [task.as_dict() for task in before.values()]:
        return
    for key, task in before.items():
        _check_nothing_in_use_is_lost(task, wanted.get(key))
    added, removed = (
        [key for key in wanted if key not in before],
        [key for key in before if key not in wanted],
    )

    study.tasks.filter(key__in=removed).delete()
    for position, (key, fields) in enumerate(wanted.items()):
        Task.objects.update_or_create(study=study, key=key, defaults={**fields, "position": position})
    del study.scheme

    rounds = Round.objects.filter(report__study=study)
    if removed:
        _rewrite_tasks(rounds, lambda keys: [key for key in keys if key not in removed])
    if added:
        _ask_new_tasks(actor, study, rounds, added)
    if removed:
        leased = study.assignments.filter(state=Assignment.State.LEASED)
        leased.filter(pk__in=[seat.pk for seat in leased if not seat.tasks]).update(
            state=Assignment.State.CLOSED
        )
        affected = study.reports.filter(~Q(state=Report.State.POOL) | blindness.answered())
    else:
        # Labels that are only reworded or reordered can still change a dispute's gap.
        affected = study.reports.filter(blindness.answered() if added else Q(state=Report.State.DISPUTED))
    settle(study, list(affected.values_list("pk", flat=True)), revised=bool(added or removed))
    audit.record(actor, "scheme.changed", study, added=added, removed=removed)


def _check_nothing_in_use_is_lost(task: Task, wanted: dict[str, Any] | None) -> None:
    lost = set(task.names) - {label["code"] for label in (wanted["labels"] if wanted else [])}
    used = task.answers.filter(label__in=lost).first() or task.rulings.filter(label__in=lost).first()
    if used and wanted is None:
        raise Conflict(f"“{task.title}” has answers, so it cannot be removed. It can be reworded.")
    if used:
        raise Conflict(
            f"The label “{task.names[used.label]}” of “{task.title}” is in use, so its code, {used.label}, "
            "must stay. Its name can be reworded."
        )


def _ask_new_tasks(actor: Actor, study: Study, rounds: QuerySet[Round], added: list[str]) -> None:
    """An unanswered first round gains the tasks. Any other report that was read gets a new round."""
    unanswered = rounds.filter(~Exists(Annotation.objects.filter(round=OuterRef("pk"))), open=True)
    growing = unanswered.filter(kind=Round.Kind.FIRST)
    # A report may have several such rounds, from earlier new tasks. Only its latest grows.
    growing = growing.exclude(
        Exists(growing.filter(report=OuterRef("report"), number__gt=OuterRef("number")))
    )
    others = study.reports.filter(blindness.answered()).exclude(Exists(growing.filter(report=OuterRef("pk"))))
    further = dict.fromkeys(others.values_list("pk", flat=True), added)
    _rewrite_tasks(growing, lambda keys: [*keys, *added])
    open_further_rounds(actor, study, further, Round.Kind.FIRST)


def _rewrite_tasks(rounds: QuerySet[Round], rewrite: Callable[[list[str]], list[str]]) -> None:
    alike = defaultdict(list)
    for pk, tasks, open_tasks in rounds.values_list("pk", "tasks", "open_tasks").iterator():
        alike[tuple(tasks), tuple(open_tasks)].append(pk)
    for (tasks, open_tasks), round_ids in alike.items():
        for chunk in chunked(round_ids):
            Round.objects.filter(pk__in=chunk).update(
                tasks=rewrite(list(tasks)), open_tasks=rewrite(list(open_tasks))
            )
            claimed = list(Assignment.objects.filter(round__in=chunk, text_version__isnull=False))
            for seat in claimed:
                seat.tasks = rewrite(seat.tasks)
            Assignment.objects.bulk_update(claimed, ["tasks"])
