"""Giving a reader their next report, and taking a seat back."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation import audit
from annotation.core import hooks
from annotation.core.errors import Conflict, NotFound
from annotation.core.locking import lock
from annotation.core.permissions import require_member
from annotation.core.prepared import first, prepared
from annotation.models import Assignment, Exposure, Lane, Role, Study, User
from annotation.reading import seats, suggestions
from annotation.reading.finals import settle
from annotation.reading.guidelines import current_guideline

State = Assignment.State

_SEATS = Assignment.objects.select_related("round__report__patient", "round__text_version", "round__batch")
_SET_BY_A_CLAIM = (
    "state", "annotator", "claimed_at", "tasks", "lease_ends_at", "text_version", "guideline", "suggestion",
    "assisted",
)  # fmt: skip


@prepared
def _seat(assignment_id: int) -> QuerySet[Assignment]:
    return _SEATS.filter(pk=assignment_id)


@prepared
def _own_seat(assignment_id: int, study_id: int, user_id: int) -> QuerySet[Assignment]:
    seats_shown = Assignment.objects.filter(study=study_id, annotator=user_id, text_version__isnull=False)
    return seats_shown.select_related("round__report", "round__text_version").filter(pk=assignment_id)


@prepared
def _own_or_expired_leases(study_id: int, user_id: int, now: datetime) -> QuerySet[Assignment]:
    leases = Assignment.objects.filter(study=study_id, state=State.LEASED)
    return leases.filter(Q(annotator=user_id) | Q(lease_ends_at__lt=now))


@prepared
def _lanes_with_heads(study_id: int) -> QuerySet[Any]:
    heads = Assignment.objects.filter(lane=OuterRef("pk"), state=State.OPEN).order_by("position", "seat")[:1]
    return Lane.objects.filter(study=study_id).annotate(
        position=Subquery(heads.values("position")), head=Subquery(heads.values("pk"))
    )


@transaction.atomic
def claim_next(*, actor: User, study: Study) -> Assignment | None:
    """The seat that the reader already holds, or else the first that they may take."""
    lock(study)
    membership = require_member(actor, study, Role.ANNOTATOR)
    now = timezone.now()
    leases = _own_or_expired_leases(study.pk, actor.pk, now)
    seat = next((lease for lease in leases if lease.annotator_id == actor.pk), None)
    fresh = seat is None
    if seat is None:
        if membership.quota_reached:
            return None
        if expired := leases:
            seats.give_up(study, expired, State.LAPSED)
            settle(study, _reports_of(expired), revised=False)
        seat = _first_open_seat(actor, study)
        if seat is None:
            return None
        seat.state, seat.annotator, seat.claimed_at = State.LEASED, actor, now
        seat.tasks = seat.round.open_tasks
    seat.lease_ends_at = now + timedelta(minutes=study.lease_minutes)
    _choose_what_is_shown(study, seat)
    seat.save(update_fields=_SET_BY_A_CLAIM)
    if fresh:
        seats.relane(study, [seat.round_id])
        audit.record(actor, "report.served", seat.round.report, assignment=seat.pk)
    return seat


def _first_open_seat(actor: User, study: Study) -> Assignment | None:
    lanes = _lanes_with_heads(study.pk)
    candidates = [(lane.position, lane.head) for lane in lanes if lane.head and lane.admits(actor.pk)]
    return _seat(min(candidates)[1])[0] if candidates else None


def _choose_what_is_shown(study: Study, seat: Assignment) -> None:
    if seat.text_version_id != seat.round.text_version_id:
        seat.suggestion = None
    seat.text_version = seat.round.text_version
    seat.guideline = current_guideline(study)
    if seat.suggestion or not suggestions.may_assist(study, seat):
        return
    latest = suggestions.latest_for(seat.round.text_version_id)
    if not (latest and latest.source.active):
        latest = hooks.listener.suggest_now(study, seat.round.text_version) or latest
    if latest and not latest.labels.keys().isdisjoint(seat.tasks):
        seat.suggestion, seat.assisted = latest, True


def _reports_of(assignments: list[Assignment]) -> set[int]:
    return {seat.round.report_id for seat in assignments}


def own_seat(actor: User, study: Study, assignment_id: int) -> Assignment:
    seat = first(_own_seat(assignment_id, study.pk, actor.pk))
    if seat is None:
        raise NotFound("You have no such assignment.")
    return seat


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
    Assignment.objects.filter(pk=taken.pk).update(state=State.CLOSED)
    seat.seat = taken.seat


@transaction.atomic
def skip(*, actor: User, study: Study, assignment_id: int) -> None:
    """Leave a report to the other readers."""
    lock(study)
    require_member(actor, study, Role.ANNOTATOR)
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
    require_member(actor, study, Role.ANNOTATOR)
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
    seats.reopen(seat for seat in skipped if seat.personal and seat.round.report_id not in seen)
    seats.relane(study, {seat.round_id for seat in skipped})
    settle(study, _reports_of(skipped), revised=False)
