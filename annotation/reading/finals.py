"""Brings everything that is derived into line with readings and rulings.

A service that changes what labels rest on calls `settle` in the same transaction. It alone writes
final labels, disputes, a report's state and whether a round is open.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.core import hooks
from annotation.core.chunks import chunked
from annotation.core.locking import needs_lock
from annotation.core.prepared import prepared
from annotation.models import (
    Answer,
    Assignment,
    Dispute,
    DisputedTask,
    FinalLabel,
    Report,
    Round,
    Ruling,
    Study,
    Task,
)
from annotation.reading import seats
from annotation.reading.consensus import Decision, Disputed, Final, Vote, derive

Outcomes = dict[int, Final | Disputed]


@dataclass
class _Facts:
    """What one report's labels rest on. Tasks and rounds are named by id."""

    set_aside: str
    state: str
    rounds: list[Round] = field(default_factory=list)
    decisions: dict[int, Decision] = field(default_factory=dict)
    votes: defaultdict[tuple[int, int], list[Vote]] = field(default_factory=lambda: defaultdict(list))


@needs_lock
def settle(study: Study, report_ids: Iterable[int], *, revised: bool = True) -> None:
    """Bring the reports' states and final labels up to date. `revised` says that an answer changed."""
    made = 0
    for chunk in chunked(report_ids):
        facts = _load(chunk)
        _settle_rounds(study, facts)
        outcomes = {report_id: _outcomes(study, report) for report_id, report in facts.items()}
        made += _store_finals(outcomes)
        _store_disputes(study, facts, outcomes)
        _store_states(study, facts, outcomes)
        if revised:
            Report.objects.filter(pk__in=chunk).update(revision=F("revision") + 1)
    study.revision += 1
    study.final_labels_made += made
    study.save(update_fields=["revision", "final_labels_made"])
    if made:
        hooks.listener.labels_became_final(study)


@prepared
def _reports(report_ids: list[int]) -> QuerySet[Report, Any]:
    return Report.objects.filter(pk__in=report_ids).values_list("pk", "excluded", "hidden", "state")


@prepared
def _rounds(report_ids: list[int]) -> QuerySet[Round]:
    return Round.objects.filter(report__in=report_ids).order_by("number")


@prepared
def _rulings(report_ids: list[int]) -> QuerySet[Ruling, Any]:
    rulings = Ruling.objects.filter(adjudication__report__in=report_ids, retired=False).order_by("pk")
    return rulings.values_list("adjudication__report", "task", "adjudication__kind", "label")


@prepared
def _answers(report_ids: list[int]) -> QuerySet[Answer, Any]:
    return Answer.objects.filter(
        annotation__report__in=report_ids, annotation__revisions__current=True, current=True, retired=""
    ).values_list("annotation__report", "annotation__round", "task", "label", "annotation__revisions__unsure")


@prepared
def _pending_seats(round_ids: list[int]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(round__in=round_ids, state__in=Assignment.PENDING)


@prepared
def _current_finals(report_ids: list[int]) -> QuerySet[FinalLabel, Any]:
    finals = FinalLabel.objects.filter(report__in=report_ids, current=True)
    return finals.values_list("pk", "report", "task", "label", "source")


def _load(report_ids: list[int]) -> dict[int, _Facts]:
    facts = {
        pk: _Facts(Report.State.EXCLUDED if excluded else Report.State.HIDDEN if hidden else "", state)
        for pk, excluded, hidden, state in _reports(report_ids)
    }
    for round_ in _rounds(report_ids):
        facts[round_.report_id].rounds.append(round_)
    for report_id, task_id, kind, label in _rulings(report_ids):
        facts[report_id].decisions[task_id] = Decision(kind, label)
    for report_id, round_id, task_id, label, unsure in _answers(report_ids):
        facts[report_id].votes[round_id, task_id].append(Vote(label, unsure))
    return facts


def _settle_rounds(study: Study, facts: dict[int, _Facts]) -> None:
    """Close, pause or resume seats, and note on each round whether it is open and what it still asks."""
    pending = defaultdict(list)
    all_rounds = [round_.pk for report in facts.values() for round_ in report.rounds]
    for seat in _pending_seats(all_rounds):
        pending[seat.round_id].append(seat)

    moves: defaultdict[str, list[int]] = defaultdict(list)
    changed: defaultdict[tuple[bool, tuple[str, ...]], list[int]] = defaultdict(list)
    for report in facts.values():
        for round_ in report.rounds:
            asked = [key for key in round_.tasks if _still_asked(study.scheme[key], round_, report)]
            leased = [seat for seat in pending[round_.pk] if seat.state == Assignment.State.LEASED]
            if leased and report.set_aside:
                seats.give_up(study, leased, Assignment.State.LAPSED)
            unclaimed = Assignment.State.PAUSED if report.set_aside else Assignment.State.OPEN
            wanted = unclaimed if asked else Assignment.State.CLOSED
            kept = leased if not report.set_aside else []
            if any(seat.state != wanted and seat not in kept for seat in pending[round_.pk]):
                moves[wanted].append(round_.pk)
            is_open = bool(pending[round_.pk] if asked else kept)
            if (is_open, asked) != (round_.open, round_.open_tasks):
                round_.open, round_.open_tasks = is_open, asked
                changed[is_open, tuple(asked)].append(round_.pk)

    for state, round_ids in moves.items():
        Assignment.objects.filter(round__in=round_ids, state__in=Assignment.UNCLAIMED).update(state=state)
    for (is_open, tasks), round_ids in changed.items():
        Round.objects.filter(pk__in=round_ids).update(open=is_open, open_tasks=list(tasks))


def _still_asked(task: Task, round_: Round, report: _Facts) -> bool:
    decided = round_.kind in Round.DECIDING and task.pk in report.decisions
    return not decided and task.key not in round_.retired_tasks


def _outcomes(study: Study, report: _Facts) -> Outcomes:
    if report.set_aside == Report.State.EXCLUDED:
        return {}
    outcomes = {}
    for task in study.scheme.values():
        asking = [r for r in report.rounds if task.key in r.tasks and task.key not in r.retired_tasks]
        rounds = [r for r in asking if r.kind in Round.DECIDING] or [
            r for r in asking if r.kind == Round.Kind.CALIBRATION
        ]
        latest = rounds[-1] if rounds else None
        outcome = derive(
            task,
            consensus=study.consensus,
            decision=report.decisions.get(task.pk),
            votes=report.votes[latest.pk, task.pk] if latest and not latest.open else [],
            calibration=latest is not None and latest.kind == Round.Kind.CALIBRATION,
        )
        if outcome is not None:
            outcomes[task.pk] = outcome
    return outcomes


def _store_finals(outcomes: dict[int, Outcomes]) -> int:
    wanted = {
        (report_id, task_id): outcome
        for report_id, tasks in outcomes.items()
        for task_id, outcome in tasks.items()
        if isinstance(outcome, Final)
    }
    ended = []
    for pk, report_id, task_id, label, source in _current_finals(list(outcomes)):
        if wanted.get((report_id, task_id)) == Final(label, source):
            del wanted[report_id, task_id]
        else:
            ended.append(pk)
    if ended:
        FinalLabel.objects.filter(pk__in=ended).update(current=False, ended_at=timezone.now())
    FinalLabel.objects.bulk_create(
        FinalLabel(report_id=report_id, task_id=task_id, label=final.label, source=final.source)
        for (report_id, task_id), final in wanted.items()
    )
    return len(wanted)


def _store_disputes(study: Study, facts: dict[int, _Facts], outcomes: dict[int, Outcomes]) -> None:
    wanted = {}
    for report_id, tasks in outcomes.items():
        disputed = {task_id: outcome for task_id, outcome in tasks.items() if isinstance(outcome, Disputed)}
        if disputed and not facts[report_id].set_aside:
            wanted[report_id] = disputed
    were_disputed = [pk for pk, report in facts.items() if report.state == Report.State.DISPUTED]
    if were_disputed:
        DisputedTask.objects.filter(dispute__report__in=were_disputed).delete()
        Dispute.objects.filter(report__in=set(were_disputed) - set(wanted)).delete()
    # An update keeps the dispute's place in the queue and its holder.
    disputes = Dispute.objects.bulk_create(
        [
            Dispute(study=study, report_id=report_id, gap=max(task.gap for task in tasks.values()))
            for report_id, tasks in wanted.items()
        ],
        update_conflicts=True,
        unique_fields=["report"],
        update_fields=["gap"],
    )
    DisputedTask.objects.bulk_create(
        DisputedTask(dispute=dispute, task_id=task_id, kind=disputed.kind)
        for dispute in disputes
        for task_id, disputed in wanted[dispute.report_id].items()
    )


def _store_states(study: Study, facts: dict[int, _Facts], outcomes: dict[int, Outcomes]) -> None:
    moves = defaultdict(list)
    for report_id, report in facts.items():
        if report.set_aside:
            state = report.set_aside
        elif any(isinstance(outcome, Disputed) for outcome in outcomes[report_id].values()):
            state = Report.State.DISPUTED
        elif len(outcomes[report_id]) == len(study.scheme):
            state = Report.State.FINAL
        elif any(round_.open and round_.kind != Round.Kind.REPEAT for round_ in report.rounds):
            state = Report.State.READING
        else:
            state = Report.State.POOL
        if state != report.state:
            moves[state].append(report_id)
    for state, report_ids in moves.items():
        Report.objects.filter(pk__in=report_ids).update(state=state)
