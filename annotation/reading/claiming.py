"""Giving a reader their next report, and taking a seat back."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core import hooks, sql
from annotation.core.errors import Conflict, NotFound
from annotation.core.locking import admit, beside_other_readers, lock, lock_reading, needs_lock
from annotation.core.permissions import no_such_study, require_active, require_member
from annotation.models import Assignment, Exposure, Lane, Membership, Report, Role, Study, Suggestion, User
from annotation.reading import lanes, model_readings, seats, suggestions
from annotation.reading.finals import settle

State = Assignment.State

# Empty lanes are dropped a few at a time, because with two readers the same ones soon fill again.
EMPTY_LANES_KEPT = 10
_SEATS = Assignment.objects.select_related("round__report__patient", "round__text_version", "round__batch")
_SET_BY_A_CLAIM = (
    "state", "annotator", "claimed_at", "tasks", "lease_ends_at", "text_version", "guideline", "suggestion",
    "assisted", "lane",
)  # fmt: skip
_UNUSED = "report.sealed_source_id report.icd_codes report.metadata text.spans"
_NEWEST_GUIDELINE = (
    "(SELECT id FROM annotation_guideline WHERE study_id = :study ORDER BY version DESC LIMIT 1)"
)
_LEASES = "FROM annotation_assignment WHERE study_id = :study AND state = 'leased'"
_HEAD = (
    "FROM annotation_assignment WHERE lane_id = lane.id AND state = 'open' ORDER BY position, seat LIMIT 1"
)
# A row for each lane. Only the lane's own three values differ between the rows.
_QUEUE = sql.Query(f"""
    SELECT member.*, lane.*, (SELECT position {_HEAD}), (SELECT id {_HEAD}),
        (SELECT 1 FROM annotation_assignment WHERE lane_id = lane.id AND state = 'paused' LIMIT 1),
        (SELECT id {_LEASES} AND annotator_id = :user),
        (SELECT MIN(lease_ends_at) < :now {_LEASES}),
        {_NEWEST_GUIDELINE}, {audit.HEAD_COLUMNS}
    FROM annotation_membership member LEFT JOIN annotation_lane lane ON lane.study_id = member.study_id
    WHERE member.study_id = :study AND member.user_id = :user
""")
# A row for each other seat of the round that waits for any reader.
_SEAT_TO_SHOW = sql.Query(
    f"""
    SELECT seat.*, round.*, report.*, patient.*, text.*, batch.*, suggestion.*, source.*,
        (SELECT id FROM annotation_suggestionsource
         WHERE study_id = seat.study_id AND active AND NOT outside),
        other.id
    FROM annotation_assignment seat
    JOIN annotation_round round ON round.id = seat.round_id
    JOIN annotation_report report ON report.id = round.report_id
    JOIN annotation_patient patient ON patient.id = report.patient_id
    JOIN annotation_textversion text ON text.id = round.text_version_id
    JOIN annotation_batch batch ON batch.id = round.batch_id
    LEFT JOIN annotation_suggestion suggestion ON suggestion.id = COALESCE(
        CASE WHEN seat.text_version_id = text.id THEN seat.suggestion_id END,
        {suggestions.LATEST_ID.format(text="text.id")}
    )
    LEFT JOIN annotation_suggestionsource source ON source.id = suggestion.source_id
    LEFT JOIN annotation_assignment other ON other.round_id = round.id AND other.id <> seat.id
        AND other.state IN ('open', 'paused') AND NOT other.personal
    WHERE seat.id = :seat
    """,
    defer=_UNUSED,
)
_HOLD = sql.Query(
    f"""
    SELECT member.*, study.*, seat.*, round.*, report.*, text.*, exposure.*,
        (SELECT 1 FROM annotation_round earlier JOIN annotation_assignment held ON held.round_id = earlier.id
         WHERE earlier.report_id = report.id AND held.annotator_id = :user AND held.assisted LIMIT 1),
        {_NEWEST_GUIDELINE}
    FROM annotation_membership member
    JOIN annotation_study study ON study.id = member.study_id
    LEFT JOIN annotation_assignment seat ON seat.id = :seat AND seat.study_id = member.study_id
        AND seat.annotator_id = member.user_id AND seat.text_version_id IS NOT NULL
    LEFT JOIN annotation_round round ON round.id = seat.round_id
    LEFT JOIN annotation_report report ON report.id = round.report_id
    LEFT JOIN annotation_textversion text ON text.id = round.text_version_id
    LEFT JOIN annotation_exposure exposure ON exposure.report_id = report.id
        AND exposure.user_id = member.user_id
    WHERE member.study_id = :study AND member.user_id = :user
    """,
    defer=_UNUSED,
)


@dataclass(frozen=True)
class _Queue:
    """What is loaded about a study's queue to choose one reader's next report."""

    membership: Membership
    lanes: list[Lane]
    empty_lanes: list[int]
    # Seats are named by id.
    held_seat: int | None
    first_open_seat: int | None
    has_expired_leases: bool
    guideline_id: int
    trail: audit.Head


@dataclass(frozen=True)
class Hold:
    """An assignment that a reader was shown, with the other rows that submitting it needs."""

    seat: Assignment
    membership: Membership
    exposure: Exposure | None
    # Whether they have seen a suggestion on this report, in any hold of it.
    ever_assisted: bool
    newest_guideline_id: int


def claim_next(*, actor: User, study: Study) -> Assignment | None:
    """The seat that the reader already holds, or else the first that they may take."""
    with beside_other_readers(study):
        # Otherwise a suggestion could be added to a seat that their other tab is submitting.
        lock_reading(study, actor)
        lock(study)
        return claim(actor, study)


@needs_lock
def claim(actor: User, study: Study) -> Assignment | None:
    queue, now = _queue(actor, study), timezone.now()
    if queue.held_seat is None:
        if queue.membership.quota_reached:
            return None
        if queue.has_expired_leases or len(queue.empty_lanes) > EMPTY_LANES_KEPT:
            _tidy(study, queue)
            queue = _queue(actor, study)
    if (seat_id := queue.held_seat or queue.first_open_seat) is None:
        return None
    rows = _SEAT_TO_SHOW.all(seat=seat_id)
    seat: Assignment
    seat, *_, suggestion, _, own_model, _ = rows[0]
    writes = []
    if queue.held_seat is None:
        if not seat.personal and (others := [other for *_, other in rows if other]):
            lane = next(lane for lane in queue.lanes if lane.pk == seat.lane_id)
            without_them = lanes.Lanes(study, queue.lanes).get(lane.only, [*lane.barred, actor.pk])
            writes.append(sql.update(Assignment, others, lane_id=without_them))
        seat.state, seat.annotator, seat.claimed_at, seat.lane = State.LEASED, actor, now, None
        seat.tasks = seat.round.open_tasks
        writes += audit.writes_after(
            queue.trail, actor, "report.served", seat.round.report, assignment=seat.pk
        )
    seat.lease_ends_at, seat.guideline_id = now + timedelta(minutes=study.lease_minutes), queue.guideline_id
    _choose_what_is_shown(study, seat, suggestion, own_model)
    sql.write([*writes, sql.save(seat, *_SET_BY_A_CLAIM)])
    if study.second_reader and model_readings.with_a_seat_left([seat.round_id], State.LEASED):
        # Otherwise a second person would take it before the model could be asked.
        seat.round.assignments.filter(state=State.OPEN).update(state=State.PAUSED)
    return seat


def _queue(actor: User, study: Study) -> _Queue:
    rows = _QUEUE.all(study=study.pk, user=actor.pk, now=timezone.now())
    membership = require_active(rows[0][0] if rows else None, Role.ANNOTATOR)
    *_, held, expired, guideline_id, last_number, last_hash = rows[0]
    all_lanes = [row[1:5] for row in rows if row[1]]
    heads = [(position, head) for lane, position, head, _ in all_lanes if head and lane.admits(actor.pk)]
    return _Queue(
        membership,
        lanes=[lane for lane, *_ in all_lanes],
        empty_lanes=[lane.pk for lane, _, head, paused in all_lanes if not head and not paused],
        held_seat=held,
        first_open_seat=min(heads)[1] if heads else None,
        has_expired_leases=bool(expired),
        guideline_id=guideline_id,
        trail=audit.Head(last_number, last_hash),
    )


def _tidy(study: Study, queue: _Queue) -> None:
    """Drop the empty lanes, and take back the seats whose lease has run out."""
    lanes.drop(study, queue.empty_lanes)
    if queue.has_expired_leases:
        overdue = Assignment.objects.filter(study=study, state=State.LEASED, lease_ends_at__lt=timezone.now())
        # A report that is locked is being answered, and its reader may be waiting for the study's row.
        reports = Report.objects.filter(pk__in=overdue.values("round__report"))
        free = list(reports.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True))
        expired = list(_SEATS.filter(pk__in=overdue, round__report__in=free))
        seats.give_up(study, expired, State.LAPSED)
        settle(study, _reports_of(expired), revised=False)


def _choose_what_is_shown(
    study: Study, seat: Assignment, latest: Suggestion | None, own_model: int | None
) -> None:
    """`own_model` is the id of the active source, unless that is an outside model."""
    if seat.text_version_id != seat.round.text_version_id:
        seat.suggestion = None
    seat.text_version = seat.round.text_version
    if seat.suggestion_id or not (latest or own_model) or not suggestions.may_assist(study, seat):
        return
    if own_model and not (latest and latest.source_id == own_model):
        latest = hooks.listener.suggest_now(study, seat.round.text_version) or latest
    if latest and not latest.labels.keys().isdisjoint(seat.tasks):
        seat.suggestion, seat.assisted = latest, True


def _reports_of(assignments: list[Assignment]) -> set[int]:
    return {seat.round.report_id for seat in assignments}


def lock_hold(actor: User, study: Study, assignment_id: int) -> Hold:
    """Lock the reader's hold on a seat in an open study. Call it first in `beside_other_readers`."""
    seat_id = _storable(assignment_id)
    is_locked = lock_reading(study, actor, seat_id)
    row = _HOLD.first(study=study.pk, user=actor.pk, seat=seat_id if is_locked else 0)
    if row:
        admit(study, row[1])
    return _hold_in(row)


def own_seat(actor: User, study: Study, assignment_id: int) -> Assignment:
    """It also checks that the reader is an annotator of the study."""
    return _hold_in(_HOLD.first(study=study.pk, user=actor.pk, seat=_storable(assignment_id))).seat


def _hold_in(row: list[Any] | None) -> Hold:
    if row is None:
        raise no_such_study()
    membership, _, seat, *_, exposure, assisted, guideline_id = row
    require_active(membership, Role.ANNOTATOR)
    if seat is None:
        raise NotFound("You have no such assignment.")
    return Hold(seat, membership, exposure, bool(assisted), guideline_id)


def _storable(assignment_id: int) -> int:
    """A number from an address may be larger than a database can be given."""
    return assignment_id if assignment_id.bit_length() < 64 else 0


def retake(study: Study, seat: Assignment) -> None:
    """Give a lapsed seat back to its reader, if the round still has room, so that slow work is not lost."""
    report = seat.round.report
    if report.excluded or report.hidden:
        raise Conflict("This report was taken out of reading while you had it. Go on to the next one.")
    free = [
        other
        for other in seat.round.assignments.filter(state=State.OPEN).select_related("lane").order_by("seat")
        if other.lane and seat.annotator_id and other.lane.admits(seat.annotator_id)
    ]
    if seat.state != State.LAPSED or not free:
        raise Conflict("You no longer hold this report, and it needs no reading from you. Go on to the next.")
    # Their own seat if it is free, since the seat decides who is shown a suggestion.
    taken = next((other for other in free if other.seat == seat.seat), free[0])
    Assignment.objects.filter(pk=taken.pk).update(state=State.CLOSED, lane=None)
    seat.seat = taken.seat


@transaction.atomic
def skip(*, actor: User, study: Study, assignment_id: int) -> None:
    """Leave a report to the other readers."""
    lock(study)
    seat = own_seat(actor, study, assignment_id)
    if seat.state == State.DONE:
        raise Conflict("You have already answered this report, so it cannot be skipped.")
    if seat.state == State.LEASED:
        seats.give_up(study, [seat], State.SKIPPED)
        settle(study, [seat.round.report_id], revised=False)
        audit.record(actor, "report.skipped", seat.round.report, assignment=seat.pk)


@transaction.atomic
def undo_skip(*, actor: User, study: Study, assignment_id: int) -> None:
    """Hold a skipped report again. The report that the reader was given meanwhile returns to the queue."""
    lock(study)
    seat = own_seat(actor, study, assignment_id)
    if seat.state == State.LEASED:
        return
    if seat.state != State.SKIPPED:
        raise Conflict("This report is no longer among those that you skipped.")
    held = list(_SEATS.filter(study=study, annotator=actor, state=State.LEASED))
    seats.give_up(study, held, State.LAPSED)
    _unskip(actor, study, [seat])
    seat.refresh_from_db()
    retake(study, seat)
    seat.state, seat.tasks, seat.claimed_at = State.LEASED, seat.round.open_tasks, timezone.now()
    seat.lease_ends_at = timezone.now() + timedelta(minutes=study.lease_minutes)
    seat.save()
    seats.relane(study, [seat.round_id])
    settle(study, _reports_of([seat, *held]), revised=False)
    audit.record(actor, "skip.undone", seat.round.report, assignment=seat.pk)


@transaction.atomic
def take_back_skips(*, actor: User, study: Study) -> int:
    """Let a reader be offered again what they skipped, which a small team may have nobody else to read."""
    lock(study)
    require_member(actor, study, Role.ANNOTATOR)
    skipped = list(_SEATS.filter(study=study, annotator=actor, state=State.SKIPPED))
    _unskip(actor, study, skipped)
    audit.record(actor, "skips.taken_back", study, reports=len(skipped))
    return len(skipped)


def _unskip(actor: User, study: Study, skipped: list[Assignment]) -> None:
    Assignment.objects.filter(pk__in=[seat.pk for seat in skipped]).update(state=State.LAPSED)
    seen = set(
        Exposure.objects.filter(user=actor, report__in=_reports_of(skipped)).values_list("report", flat=True)
    )
    seats.reopen(study, [seat for seat in skipped if seat.personal and seat.round.report_id not in seen])
    seats.relane(study, {seat.round_id for seat in skipped})
    settle(study, _reports_of(skipped), revised=False)
