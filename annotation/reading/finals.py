"""Brings everything that is derived into line with readings and rulings.

A service that changes what labels rest on calls `settle` in the same transaction. This module alone writes
final labels, disputes, a report's state and whether a round is open.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils import timezone

from annotation.core import hooks, sql
from annotation.core.chunks import chunked
from annotation.core.locking import lock, needs_lock
from annotation.models import (
    Assignment,
    Dispute,
    DisputedTask,
    FinalLabel,
    Report,
    Round,
    Study,
    Task,
)
from annotation.questions.conditions import ancestors, parents_first, shows
from annotation.reading import model_readings, seats
from annotation.reading.consensus import Decision, Disputed, Final, Outcome, Vote, Waiting, derive, follow

Outcomes = dict[int, Outcome]
Writes = list[sql.Statement]

# A row for each pending seat. It also says which of the other queries could find anything.
_ROUNDS = sql.Query("""
    SELECT round.*, seat.*, report.id, report.excluded, report.hidden, report.state,
        (SELECT 1 FROM annotation_adjudication WHERE report_id = report.id LIMIT 1),
        (SELECT 1 FROM annotation_finallabel WHERE report_id = report.id LIMIT 1)
    FROM annotation_report report
    LEFT JOIN annotation_round round ON round.report_id = report.id
    LEFT JOIN annotation_assignment seat ON seat.round_id = round.id
        AND seat.state IN ('open', 'paused', 'leased')
    WHERE report.id IN (:reports) ORDER BY round.number
""")
_RULINGS = sql.Query("""
    SELECT decided.report_id, ruling.task_id, decided.kind, ruling.label FROM annotation_adjudication decided
    JOIN annotation_ruling ruling ON ruling.adjudication_id = decided.id
    WHERE decided.report_id IN (:reports) AND NOT ruling.retired ORDER BY ruling.id
""")
_ANSWERS = sql.Query("""
    SELECT reading.report_id, reading.round_id, answer.task_id, answer."label", revision.unsure,
        reading.annotator_id
    FROM annotation_annotation reading
    JOIN annotation_revision revision ON revision.annotation_id = reading.id AND revision."current"
    JOIN annotation_answer answer ON answer.annotation_id = reading.id AND answer."current"
    WHERE reading.report_id IN (:reports) AND answer.retired = ''
""")
_FINALS = sql.Query("""
    SELECT id, report_id, task_id, label, source FROM annotation_finallabel
    WHERE report_id IN (:reports) AND "current"
""")


@dataclass
class _Facts:
    """What one report's labels rest on. Tasks and rounds are named by id."""

    set_aside: str
    state: str
    ever_decided: bool
    ever_final: bool
    rounds: list[Round] = field(default_factory=list)
    pending_seats: defaultdict[int, list[Assignment]] = field(default_factory=lambda: defaultdict(list))
    readers: set[int] = field(default_factory=set)
    decisions: dict[int, Decision] = field(default_factory=dict)
    votes: defaultdict[tuple[int, int], list[Vote]] = field(default_factory=lambda: defaultdict(list))


class _Judged(NamedTuple):
    """What some reports' rounds call for."""

    facts: dict[int, _Facts]
    # By the state that they should have, the rounds whose unclaimed seats have another.
    moves: dict[str, list[int]]
    writes: Writes
    # The reports whose votes had to be loaded for it.
    with_votes: set[int]


@needs_lock
def settle(study: Study, report_ids: Iterable[int], *, revised: bool = True) -> None:
    """Bring the reports' states and final labels up to date. `revised` says that an answer changed."""
    made = 0
    writes: Writes = []
    for chunk in chunked(report_ids):
        sql.write(writes)
        writes, finals = _plan(study, _judge_rounds(study, _load(chunk)), revised)
        made += finals
    finish(study, writes, made)


def plan_after_answer(study: Study, seat: Assignment) -> tuple[Writes, int]:
    """The first half of `settle`, for a seat whose answers are stored but which may not yet be marked done.

    It takes the study's row only if other seats must move. It gives the arguments for `finish`.
    """

    def judged() -> _Judged:
        facts = _load([seat.round.report_id])
        pending = facts[seat.round.report_id].pending_seats
        pending[seat.round_id] = [other for other in pending[seat.round_id] if other != seat]
        return _judge_rounds(study, facts)

    rounds = judged()
    if rounds.moves:
        # Until then another reader could claim one of them, so they are read again.
        lock(study)
        rounds = judged()
    return _plan(study, rounds, revised=seat.round.kind in Round.DECIDING)


def _plan(study: Study, rounds: _Judged, revised: bool) -> tuple[Writes, int]:
    """Moves seats and stores disputes. Gives the writes that are left, and their count of final labels."""
    facts, moves, writes, with_votes = rounds
    for state, round_ids in moves.items():
        _move_seats(study, round_ids, state)
    # The answers of a round count only once it is complete, so most first readings need none.
    _load_votes(
        facts, {pk for pk, report in facts.items() if not all(r.open for r in report.rounds)} - with_votes
    )
    outcomes = {report_id: _outcomes(study, report) for report_id, report in facts.items()}
    finals = _new_finals(facts, outcomes)
    _store_disputes(study, facts, outcomes)
    return [*writes, *sql.inserts(finals), *_new_states(study, facts, outcomes, revised)], len(finals)


@needs_lock
def finish(study: Study, writes: Writes, final_labels: int) -> None:
    study.revision += 1
    study.final_labels_made += final_labels
    sql.write([*writes, sql.save(study, "revision", "final_labels_made")])
    if final_labels:
        hooks.listener.labels_became_final(study)


def standing_labels(study: Study, report_id: int) -> dict[str, str]:
    """By task key, a report's final labels and those that wait only for a ruling on their parent."""
    facts = _load([report_id])
    _load_votes(facts, {report_id})
    outcomes = _outcomes(study, facts[report_id])
    found = ((key, outcomes.get(task.pk)) for key, task in study.scheme.items())
    return {key: outcome.label for key, outcome in found if isinstance(outcome, Final | Waiting)}


def _load(report_ids: list[int]) -> dict[int, _Facts]:
    facts: dict[int, _Facts] = {}
    for round_, seat, pk, excluded, hidden, state, decided, final in _ROUNDS.all(reports=report_ids):
        if pk not in facts:
            set_aside = Report.State.EXCLUDED if excluded else Report.State.HIDDEN if hidden else ""
            facts[pk] = _Facts(set_aside, state, bool(decided), bool(final))
        if round_ and round_ not in facts[pk].rounds:
            facts[pk].rounds.append(round_)
        if seat:
            facts[pk].pending_seats[round_.pk].append(seat)
    if ruled_on := [pk for pk, report in facts.items() if report.ever_decided]:
        for report_id, task_id, kind, label in _RULINGS.all(reports=ruled_on):
            facts[report_id].decisions[task_id] = Decision(kind, label)
    return {pk: facts[pk] for pk in sorted(facts)}


def _load_votes(facts: dict[int, _Facts], report_ids: set[int]) -> None:
    if report_ids:
        for report_id, round_id, task_id, label, unsure, reader_id in _ANSWERS.all(
            reports=sorted(report_ids)
        ):
            facts[report_id].readers.add(reader_id)
            facts[report_id].votes[round_id, task_id].append(Vote(label, bool(unsure)))


def _judge_rounds(study: Study, facts: dict[int, _Facts]) -> _Judged:
    """Which seats are to be closed, paused or resumed, whether each round is open, and what it still asks."""
    # What a further round asks may turn on the answers of the one before.
    conditional = any(task.question.show_if for task in study.scheme.values())
    early = {pk for pk, report in facts.items() if conditional and len(report.rounds) > 1}
    _load_votes(facts, early)
    moves: defaultdict[str, list[int]] = defaultdict(list)
    changed: defaultdict[tuple[bool, tuple[str, ...]], list[int]] = defaultdict(list)
    kept_for_model: set[int] = set()
    if study.second_reader:
        round_ids = [round_.pk for report in facts.values() for round_ in report.rounds]
        kept_for_model = model_readings.with_a_seat_left(round_ids, Assignment.State.LEASED)
    for report in facts.values():
        for round_ in report.rounds:
            pending = report.pending_seats[round_.pk]
            asked = [key for key in round_.tasks if _still_asked(study.scheme[key], round_, report)]
            asked, waits = _applying(study, report, round_, asked)
            leased = [seat for seat in pending if seat.state == Assignment.State.LEASED]
            if leased and report.set_aside:
                seats.give_up(study, leased, Assignment.State.LAPSED)
            paused = report.set_aside or waits or round_.pk in kept_for_model
            unclaimed = Assignment.State.PAUSED if paused else Assignment.State.OPEN
            wanted = unclaimed if asked or waits else Assignment.State.CLOSED
            kept = leased if not report.set_aside else []
            if any(seat.state != wanted and seat not in kept for seat in pending):
                moves[wanted].append(round_.pk)
            is_open = bool(pending if asked or waits else kept)
            if (is_open, asked) != (round_.open, round_.open_tasks):
                round_.open, round_.open_tasks = is_open, asked
                changed[is_open, tuple(asked)].append(round_.pk)

    writes = [
        sql.update(Round, round_ids, open=is_open, open_tasks=list(tasks))
        for (is_open, tasks), round_ids in changed.items()
    ]
    return _Judged(facts, moves, writes, early)


@needs_lock
def _move_seats(study: Study, round_ids: list[int], state: str) -> None:
    moved = Assignment.objects.filter(round__in=round_ids, state__in=Assignment.UNCLAIMED)
    moved.update(state=state, **({"lane": None} if state == Assignment.State.CLOSED else {}))


def _still_asked(task: Task, round_: Round, report: _Facts) -> bool:
    decided = round_.kind in Round.DECIDING and task.pk in report.decisions
    return not decided and task.key not in round_.retired_tasks


def _applying(study: Study, report: _Facts, round_: Round, keys: list[str]) -> tuple[list[str], bool]:
    """The tasks that the round can ask now, and whether it must first wait for an earlier round.

    A conditional task is asked beside its parent, or else once its parent's final label makes it apply.
    """
    if all(not (condition := study.scheme[key].question.show_if) or condition.task in keys for key in keys):
        return keys, False
    questions, outcomes = study.questions, _outcomes(study, report)
    earlier = [each for each in report.rounds if each.number < round_.number and each.kind in Round.DECIDING]
    being_read = {key for each in earlier if each.open for key in each.tasks}
    asked = set()
    for key in (key for key in parents_first(questions) if key in keys):
        if (condition := questions[key].show_if) is None or condition.task in asked:
            asked.add(key)
        elif isinstance(above := outcomes.get(study.scheme[condition.task].pk), Final):
            asked.update([key] * shows(questions, key, above.label))
        elif above is None and not being_read.isdisjoint(ancestors(questions, key)):
            return [], True
    return [key for key in keys if key in asked], False


def _outcomes(study: Study, report: _Facts) -> Outcomes:
    if report.set_aside == Report.State.EXCLUDED:
        return {}
    questions = study.questions
    outcomes: Outcomes = {}
    for task in map(study.scheme.__getitem__, parents_first(questions)):
        asking = [r for r in report.rounds if task.key in r.tasks and task.key not in r.retired_tasks]
        rounds = [r for r in asking if r.kind in Round.DECIDING] or [
            r for r in asking if r.kind == Round.Kind.CALIBRATION
        ]
        latest = rounds[-1] if rounds else None
        complete = latest if latest and not latest.open else None
        condition = task.question.show_if
        own = derive(
            task,
            consensus=study.consensus,
            decision=report.decisions.get(task.pk),
            votes=report.votes[complete.pk, task.pk] if complete else [],
            calibration=latest is not None and latest.kind == Round.Kind.CALIBRATION,
            not_asked=_not_asked(study, report, complete, task.key) if condition and complete else 0,
            with_model=complete is not None and complete.with_model,
        )
        above = outcomes.get(study.scheme[condition.task].pk) if condition else None
        outcome = follow(questions, task.key, above, own)
        if outcome is not None:
            outcomes[task.pk] = outcome
    return outcomes


def _not_asked(study: Study, report: _Facts, round_: Round, key: str) -> int:
    """How many of the round's readers gave an answer that rules the task out."""
    questions, above = study.questions, list(ancestors(study.questions, key))
    return sum(
        not shows(questions, child, vote.label)
        for child, parent in zip([key, *above], above, strict=False)
        for vote in report.votes[round_.pk, study.scheme[parent].pk]
    )


def _new_finals(facts: dict[int, _Facts], outcomes: dict[int, Outcomes]) -> list[FinalLabel]:
    """End the final labels that no longer hold, and give those that are yet to be stored."""
    wanted = {
        (report_id, task_id): outcome
        for report_id, tasks in outcomes.items()
        for task_id, outcome in tasks.items()
        if isinstance(outcome, Final)
    }
    ended = []
    labelled = [pk for pk, report in facts.items() if report.ever_final]
    for pk, report_id, task_id, label, source in _FINALS.all(reports=labelled) if labelled else ():
        if wanted.get((report_id, task_id)) == Final(label, source):
            del wanted[report_id, task_id]
        else:
            ended.append(pk)
    if ended:
        FinalLabel.objects.filter(pk__in=ended).update(current=False, ended_at=timezone.now())
    return [
        FinalLabel(report_id=report_id, task_id=task_id, label=final.label, source=final.source)
        for (report_id, task_id), final in wanted.items()
    ]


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
    if not wanted:
        return
    # An update keeps the dispute's place in the queue and its holder.
    disputes = Dispute.objects.bulk_create(
        [
            Dispute(
                study=study,
                report_id=report_id,
                gap=max(task.gap for task in tasks.values()),
                readers=Dispute.naming(facts[report_id].readers),
            )
            for report_id, tasks in wanted.items()
        ],
        update_conflicts=True,
        unique_fields=["report"],
        update_fields=["gap", "readers"],
    )
    DisputedTask.objects.bulk_create(
        DisputedTask(dispute=dispute, task_id=task_id, kind=disputed.kind)
        for dispute in disputes
        for task_id, disputed in wanted[dispute.report_id].items()
    )


def _new_states(
    study: Study, facts: dict[int, _Facts], outcomes: dict[int, Outcomes], revised: bool
) -> Writes:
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
        if revised or state != report.state:
            moves[state if state != report.state else ""].append(report_id)
    return [
        sql.update(Report, report_ids, add={"revision": int(revised)}, **({"state": state} if state else {}))
        for state, report_ids in moves.items()
    ]
