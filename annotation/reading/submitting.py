"""Submitting a reading, and correcting it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core import sql
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import beside_other_readers, lock, needs_lock
from annotation.core.validation import check_answers, clean_note
from annotation.models import (
    Adjudication,
    Annotation,
    Answer,
    Assignment,
    Exposure,
    Membership,
    Revision,
    Ruling,
    Study,
    TextVersion,
    User,
)
from annotation.questions import Values
from annotation.questions.conditions import with_followers
from annotation.reading import model_readings, seats, suggestions
from annotation.reading.claiming import Hold, claim, lock_hold, own_seat, retake
from annotation.reading.finals import finish, plan_after_answer, settle
from annotation.reading.guidelines import current_guideline, require_unchanged, unseen_changes
from annotation.reading.text_answers import deidentified

MAX_MARKS = 100


class AlreadyAnswered(Conflict):
    pass


@dataclass(frozen=True)
class Reading:
    answers: Values
    unsure: bool = False
    note: str = ""
    # Phrases that support an answer: {"task", "start", "end"}, in code points of the served text.
    marks: Sequence[Mapping[str, Any]] = field(default_factory=list)


class Onward(NamedTuple):
    """Where a reader stands after saving."""

    membership: Membership
    # They are given no report until they have been shown the change.
    guideline_changed: bool
    next_seat: Assignment | None


def current_reading(annotation: Annotation) -> Reading:
    return _reading_of(annotation.revisions.get(current=True))


def _reading_of(revision: Revision) -> Reading:
    rows = revision.annotation.answers.filter(revision=revision.number).select_related("task")
    answers = {row.task.key: row.task.question.decode(row.label) for row in rows}
    return Reading(answers, revision.unsure, revision.note, revision.marks)


def submit(
    *,
    actor: User,
    study: Study,
    assignment_id: int,
    reading: Reading,
    seconds: float | None = None,
    guideline_id: int | None = None,
) -> Annotation:
    """Record a reader's answers. Sending the same answers again is harmless.

    `guideline_id` is the guideline that was on screen, which in a second tab can be older than the seat's.
    """
    with beside_other_readers(study):
        return _submit(actor, study, lock_hold(actor, study, assignment_id), reading, seconds, guideline_id)


def submit_and_claim_next(
    *,
    actor: User,
    study: Study,
    assignment_id: int,
    reading: Reading,
    seconds: float | None = None,
    guideline_id: int | None = None,
) -> Onward:
    """`submit` and `claim_next`, with one wait for the study's row and one commit."""
    with beside_other_readers(study):
        hold = lock_hold(actor, study, assignment_id)
        if hold.seat.state == Assignment.State.DONE:
            raise AlreadyAnswered("You have already answered this report.")
        changed = bool(unseen_changes(hold.membership))
        _submit(actor, study, hold, reading, seconds, guideline_id)
        return Onward(hold.membership, changed, None if changed else claim(actor, study))


def _submit(
    actor: User, study: Study, hold: Hold, reading: Reading, seconds: float | None, guideline_id: int | None
) -> Annotation:
    seat, round_ = hold.seat, hold.seat.round
    text_version = round_.text_version
    reading = _checked(study, reading, seat.tasks, text_version)
    if seat.state == Assignment.State.DONE:
        if not _already_recorded(seat.annotation, reading):
            raise Conflict("You have already given other answers for this report. Send a correction instead.")
        return seat.annotation
    if (on_screen := guideline_id or seat.guideline_id or 0) != hold.newest_guideline_id:
        require_unchanged(study, on_screen, seat.tasks)
    if seat.text_version_id != text_version.pk:
        raise Conflict("This report's text changed while you had it. Load it again and check your answers.")
    if seat.state != Assignment.State.LEASED or study.second_reader:
        _mark_done_early(study, seat)
    seat.state = Assignment.State.DONE

    shown = seat if seat.assisted else None
    if hold.ever_assisted and not shown:
        # A suggestion seen on an earlier hold of this report still sways the reader.
        shown = next(
            (held for held in suggestions.assisted_holds(seat) if held.annotator_id == actor.pk), None
        )
    held_for = (timezone.now() - (seat.claimed_at or timezone.now())).total_seconds()
    annotation = Annotation(
        assignment=seat,
        study=study,
        report=round_.report,
        round=round_,
        annotator=actor,
        text_version=text_version,
        guideline_id=seat.guideline_id,
        seconds=round(held_for if seconds is None else seconds, 2),
        assisted=shown is not None,
        suggestion_id=shown.suggestion_id if shown else None,
    )
    sql.create(annotation)
    writes = _new_revision(study, annotation, reading, 1, text_version, seat.guideline_id, hold.exposure)
    sql.write([*writes, sql.update(Membership, [hold.membership.pk], add={"readings": 1})])
    hold.membership.readings += 1
    if study.second_reader and not annotation.assisted and not hold.exposure:
        model_readings.compare(study, annotation, reading.answers, unsure=reading.unsure)
    settled, final_labels = plan_after_answer(study, seat)
    # The answers were stored while others worked. They wait for the study's row only to be counted.
    lock(study)
    recorded = audit.writes_after(
        audit.head_of(study), actor, "reading.submitted", round_.report, annotation=annotation.pk
    )
    finish(study, [sql.save(seat, "state"), *recorded, *settled], final_labels)
    return annotation


def _mark_done_early(study: Study, seat: Assignment) -> None:
    """For an answer that changes other seats, which readers claim under the study's row."""
    lock(study)
    if late := seat.state != Assignment.State.LEASED:
        retake(study, seat)
    seat.state = Assignment.State.DONE
    sql.write([sql.save(seat, "state", "seat")])
    if late:
        seats.relane(study, [seat.round_id])


def _already_recorded(annotation: Annotation, reading: Reading) -> bool:
    """Whether a revision has these answers, and whatever flag, note or marks come with them."""
    stored = (_reading_of(revision) for revision in annotation.revisions.all())
    return any(reading in (earlier, Reading(earlier.answers)) for earlier in stored)


@transaction.atomic
def correct(
    *,
    actor: User,
    study: Study,
    assignment_id: int,
    reading: Reading,
    guideline_id: int | None = None,
    after_ruling: bool = False,
) -> Annotation:
    """Replace a reader's own answers with a new revision, keeping the old.

    A ruling ends corrections, unless `after_ruling` is set. The reading page sets it, because a refusal would
    tell the reader that somebody disagreed. The ruling then stands, and agreement keeps the answer ruled on.
    """
    lock(study)
    seat = own_seat(actor, study, assignment_id)
    if seat.state != Assignment.State.DONE:
        raise Conflict("You have not answered this report, so there is nothing to correct.")
    annotation = seat.annotation
    text_version = annotation.revisions.get(current=True).text_version
    reading = _checked(study, reading, seat.tasks, text_version)
    if reading == current_reading(annotation):
        return annotation
    if reason := why_not_correctable(annotation):
        raise Conflict(reason)
    ruled = _tasks_ruled_on(annotation)
    if ruled and not after_ruling:
        raise Conflict("This reading is closed, so its answers can no longer be changed.")
    if guideline_id is not None:
        require_unchanged(study, guideline_id, seat.tasks)
    revise(study, annotation, reading, text_version, current_guideline(study).pk, ruled)
    settle(study, [annotation.report_id])
    audit.record(actor, "reading.corrected", seat.round.report, annotation=annotation.pk)
    return annotation


def why_not_correctable(annotation: Annotation) -> str:
    if annotation.report.excluded or annotation.report.hidden:
        return "This report has been taken out of reading, so its answers can no longer be changed."
    if not annotation.answers.filter(current=True, retired="").exists():
        return "These answers have been retired, so they can no longer be changed."
    return ""


def _tasks_ruled_on(annotation: Annotation) -> set[int]:
    # Only later rulings count: an earlier one would give away that the report is hidden gold.
    rulings = Ruling.objects.filter(
        adjudication__report=annotation.report_id,
        adjudication__kind=Adjudication.Kind.RULING,
        adjudication__created_at__gte=annotation.created_at,
        task__in=annotation.answers.values("task"),
    )
    return set(rulings.values_list("task", flat=True))


@needs_lock
def revise(
    study: Study,
    annotation: Annotation,
    reading: Reading,
    text_version: TextVersion,
    guideline_id: int | None,
    ruled: Collection[int] = (),
) -> None:
    """Store a new revision, of which `ruled` tasks stay out of agreement. The caller then calls `settle`."""
    if annotation.round.with_model and (
        reading.unsure or reading.answers != current_reading(annotation).answers
    ):
        model_readings.ask_a_person(study, annotation.round)
    number = annotation.revisions.count() + 1
    retired = dict(annotation.answers.filter(current=True).values_list("task__key", "retired"))
    annotation.revisions.update(current=False)
    annotation.answers.update(current=False)
    exposure = Exposure.objects.filter(report=annotation.report_id, user=annotation.annotator_id).first()
    sql.write(
        _new_revision(
            study, annotation, reading, number, text_version, guideline_id, exposure, retired, ruled
        )
    )


def _new_revision(
    study: Study,
    annotation: Annotation,
    reading: Reading,
    number: int,
    text_version: TextVersion,
    guideline_id: int | None,
    exposure: Exposure | None,
    retired: Mapping[str, str] | None = None,
    ruled: Collection[int] = (),
) -> list[sql.Statement]:
    tasks = [study.scheme[key] for key in reading.answers]
    blind = [task for task in study.scheme.values() if exposure is None or exposure.last_at < task.created_at]
    if ruled:
        closed = with_followers(
            study.questions, (key for key, task in study.scheme.items() if task.pk in ruled)
        )
        blind = [task for task in blind if task.key not in closed]
    if number > 1:
        # Also those that the new answers rule out, which have no row to take their place.
        annotation.answers.filter(task__in=blind).update(independent=False)
    revision = Revision(
        annotation=annotation,
        number=number,
        unsure=reading.unsure,
        note=reading.note,
        marks=reading.marks,
        text_version=text_version,
        guideline_id=guideline_id,
    )
    retired = {**annotation.round.retired_tasks, **(retired or {})}
    answers = [
        Answer(
            annotation=annotation,
            revision=number,
            task=task,
            label=task.question.store(reading.answers[task.key]),
            independent=task in blind,
            retired=retired.get(task.key, ""),
        )
        for task in tasks
    ]
    annotation.standing = revision, answers
    return [*sql.inserts([revision]), *sql.inserts(answers)]


def _checked(study: Study, reading: Reading, asked: list[str], text_version: TextVersion) -> Reading:
    answers = check_answers(study, reading.answers, asked)
    if len(reading.marks) > MAX_MARKS:
        raise Invalid(f"A reading may mark {MAX_MARKS} phrases at most.", "marks")
    marks = sorted({(mark["start"], mark["end"], mark["task"]) for mark in reading.marks})
    for start, end, key in marks:
        if key not in asked or not 0 <= start < end <= len(text_version.text):
            raise Invalid(
                "A marked phrase must name a question that is asked and lie within the text.", "marks"
            )
    return replace(
        reading,
        answers=deidentified(study, text_version.report_id, answers),
        note=clean_note(reading.note),
        marks=[{"task": key, "start": start, "end": end} for start, end, key in marks],
    )
