"""Changing the scheme of a study that may already have answers."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import audit
from annotation.core import hooks
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.jobs import study_wide
from annotation.models import Annotation, Assignment, Report, Role, Round, Study, Task
from annotation.questions import question_of
from annotation.reading import blindness
from annotation.reading.finals import settle
from annotation.reading.further_rounds import open_further_rounds
from annotation.schemes import check_tasks
from annotation.studies.services import decide_again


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
    # A tolerance or a condition decides labels. Labels in another order change only the disputes' gaps.
    decided_anew = any(
        task.settings != Task.fields_of(wanted[key])["settings"]
        for key, task in before.items()
        if key in wanted
    )
    added, removed = (
        [key for key in wanted if key not in before],
        [key for key in before if key not in wanted],
    )

    study.tasks.filter(key__in=removed).delete()
    for position, (key, fields) in enumerate(wanted.items()):
        Task.objects.update_or_create(
            study=study, key=key, defaults={**Task.fields_of(fields), "position": position}
        )
    del study.scheme

    if removed:
        # At once, however large the study: no round may be served while it asks a task that is gone.
        _stop_asking(actor, study, removed, added)
    elif added:
        study_wide.apply(actor, study, "Asking the new questions", ask_new_tasks, added=added)
    if decided_anew:
        study_wide.apply(actor, study, "Applying the changed questions", decide_again)
    elif not removed and not added:
        study_wide.apply(actor, study, "Reordering the disputes", reorder_disputes)
    # Figures cached under the old scheme are stale now, even where a job is yet to come.
    settle(study, [])
    audit.record(actor, "scheme.changed", study, added=added, removed=removed)
    hooks.listener.scheme_changed(actor, study, before)


def _stop_asking(actor: Actor, study: Study, removed: list[str], added: list[str]) -> None:
    rounds = Round.objects.filter(report__study=study)
    _rewrite_tasks(rounds, lambda keys: [key for key in keys if key not in removed])
    if added:
        _open_or_grow_rounds(actor, study, study.reports.all(), added)
    leased = study.assignments.filter(state=Assignment.State.LEASED)
    leased.filter(pk__in=[seat.pk for seat in leased if not seat.tasks]).update(state=Assignment.State.CLOSED)
    _settle(study, study.reports.filter(~Q(state=Report.State.POOL) | blindness.answered()))


def ask_new_tasks(actor: Actor, study: Study, reports: QuerySet[Report], added: list[str]) -> None:
    if not (added := [key for key in added if key in study.scheme]):
        return
    rounds = Round.objects.filter(report__in=reports, kind__in=Round.DECIDING)
    asked: defaultdict[int, set[str]] = defaultdict(set)
    for pk, keys in rounds.values_list("report", "tasks"):
        if begun := set(keys).intersection(added):
            asked[pk] |= begun
    # A report may have been asked some of the tasks already, by a round that was opened meanwhile.
    lacking = defaultdict(list)
    for pk, begun in asked.items():
        if missing := tuple(key for key in added if key not in begun):
            lacking[missing].append(pk)
    _open_or_grow_rounds(actor, study, reports.exclude(pk__in=list(asked)), added)
    for missing, ids in lacking.items():
        _open_or_grow_rounds(actor, study, reports.filter(pk__in=ids), list(missing))
    reports = reports.exclude(pk__in=[pk for pk, begun in asked.items() if len(begun) == len(added)])
    _settle(study, reports.filter(blindness.answered()))


def reorder_disputes(actor: Actor, study: Study, reports: QuerySet[Report]) -> None:
    """Sort the dispute queue again, since reordering labels can change a dispute's gap."""
    _settle(study, reports.filter(state=Report.State.DISPUTED), revised=False)


def _settle(study: Study, reports: QuerySet[Report], revised: bool = True) -> None:
    settle(study, list(reports.values_list("pk", flat=True)), revised=revised)


def _check_nothing_in_use_is_lost(task: Task, wanted: dict[str, Any] | None) -> None:
    if wanted == task.as_dict():
        return
    rulings = task.rulings.exclude(label="")
    if not task.answers.exists() and not rulings.exists():
        return
    if wanted is None:
        raise Conflict(f"“{task.title}” has answers, so it cannot be removed. It can be reworded.")
    old, new = task.question, question_of(wanted)
    if new.kind != old.kind:
        raise Conflict(f"“{task.title}” has answers, so its kind must stay. Add a new question instead.")
    if new.show_if != old.show_if:
        raise Conflict(
            f"“{task.title}” has answers, so the condition under which it is asked must stay. "
            "Add a new question instead."
        )
    if (unit := task.settings.get("unit")) and wanted.get("unit") != unit:
        raise Conflict(f"“{task.title}” has answers in {unit}, so its unit must stay.")
    for code in (code for code in old.names if code not in new.names):
        if (
            task.answers.filter(task.holding([code])).exists()
            or rulings.filter(task.holding([code])).exists()
        ):
            raise Conflict(
                f"The label “{old.names[code]}” of “{task.title}” is in use, so its code, {code}, "
                "must stay. Its name can be reworded."
            )


def _open_or_grow_rounds(actor: Actor, study: Study, reports: QuerySet[Report], added: list[str]) -> None:
    """Add new tasks to unanswered first rounds, and open a new round for any report already read."""
    rounds = Round.objects.filter(report__in=reports)
    unanswered = rounds.filter(~Exists(Annotation.objects.filter(round=OuterRef("pk"))), open=True)
    growing = unanswered.filter(kind=Round.Kind.FIRST)
    # A report may have several such rounds, from earlier new tasks. Only its latest grows.
    growing = growing.exclude(
        Exists(growing.filter(report=OuterRef("report"), number__gt=OuterRef("number")))
    )
    others = reports.filter(blindness.answered()).exclude(Exists(growing.filter(report=OuterRef("pk"))))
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
