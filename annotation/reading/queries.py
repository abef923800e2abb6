"""A reader's own work."""

from dataclasses import dataclass
from statistics import median

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.counts import reports_by_state
from annotation.core.sql import Query
from annotation.models import Annotation, Assignment, Batch, Membership, Report, Round, Study, User
from annotation.models.studies import MAX_READERS
from annotation.reading import blindness

State = Assignment.State
# Counting stops here, so that the reading page costs the same however long the queue is.
LEFT_COUNTED = 500
# In the order of the index, so that PostgreSQL uses it.
_WAITING = Query("""
    SELECT COUNT(*), COUNT(DISTINCT round_id) FROM (
        SELECT round_id FROM annotation_assignment WHERE lane_id IN (:lanes) AND state = 'open'
        ORDER BY lane_id, position, seat LIMIT :most
    ) first_seats
""")
_LATEST_SECONDS = Query("""
    SELECT seconds FROM annotation_annotation WHERE study_id = :study AND annotator_id = :user
    ORDER BY id DESC LIMIT 50
""")


def own_annotations(user: User, study: Study) -> QuerySet[Annotation]:
    return (
        Annotation.objects.filter(study=study, annotator=user)
        .select_related("report")
        .prefetch_related("revisions", "answers__task")
    )


def revisitable(user: User, study: Study) -> QuerySet[Annotation]:
    """The readings that a reader may go back to, except of reports that they will read a second time."""
    again = blindness.blind_to(user, study, "report", kinds=[Round.Kind.REREAD, Round.Kind.REPEAT])
    return own_annotations(user, study).filter(report__hidden=False).exclude(again)


@dataclass(frozen=True)
class OwnProgress:
    done: int
    quota: int | None
    left: int
    median_seconds: float | None

    @property
    def more_than_counted(self) -> bool:
        return self.left >= LEFT_COUNTED


def own_progress(membership: Membership, *, holding: bool = False) -> OwnProgress:
    user, study = membership.user, membership.study
    left = _rounds_waiting(blindness.lanes_admitting(user, study), study.readers) + holding
    if membership.quota is not None:
        left = min(left, max(0, membership.quota - membership.readings))
    latest = _LATEST_SECONDS.column(study=study.pk, user=user.pk)
    seconds = [value for value in latest if value is not None]
    return OwnProgress(membership.readings, membership.quota, left, median(seconds) if seconds else None)


def _rounds_waiting(lanes: list[int], usual_seats: int) -> int:
    for seats_each in (usual_seats, MAX_READERS):
        [[seats, rounds]] = _WAITING.all(lanes=lanes, most=LEFT_COUNTED * seats_each)
        if rounds >= LEFT_COUNTED or seats < LEFT_COUNTED * seats_each:
            break
    return min(int(rounds), LEFT_COUNTED)


def skipped_count(user: User, study: Study) -> int:
    return study.assignments.filter(annotator=user, state=State.SKIPPED).count()


def why_no_work(membership: Membership) -> str:
    user, study = membership.user, membership.study
    if membership.quota_reached:
        return f"You have reached your quota of {membership.quota:,} reports. The study's lead can raise it."
    mine = Annotation.objects.filter(round=OuterRef("round"), annotator=user)
    if study.assignments.filter(~Exists(mine), state=State.LEASED, personal=False).exists():
        return (
            "Other readers have the remaining reports open. If they leave one for "
            f"{study.lease_minutes} minutes, it comes back to the queue."
        )
    waiting = Assignment.objects.filter(state=State.OPEN, lane__in=study.lanes.all(), personal=False)
    if waiting.order_by("lane", "position").values("pk").first():
        return (
            "The reports still in the queue are for other readers: you have read, skipped or seen them, "
            "or their batch is given to others."
        )
    reports = reports_by_state(study)
    if reports[Report.State.POOL]:
        return "The queue is empty. More reports stay unassigned until the study's lead draws a batch."
    if reports.total():
        return "You have read all that was queued. More will come if the study's lead imports reports."
    return "The study has no reports yet. They will come when its lead imports them."


def calibrations_to_review(user: User, study: Study) -> QuerySet[Batch]:
    """The calibration batches that this reader has finished."""
    seats = Assignment.objects.filter(round__batch=OuterRef("pk"), annotator=user)
    return study.batches.filter(
        Exists(seats.filter(state=State.DONE)),
        ~Exists(seats.filter(state__in=[State.OPEN, State.LEASED])),
        kind=Batch.Kind.CALIBRATION,
    ).order_by("-pk")
