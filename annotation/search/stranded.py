"""Reports that wait for someone whom the study does not have."""

from django.db.models import QuerySet

from annotation.adjudication.queries import read_by
from annotation.core.bulk import among
from annotation.core.counts import COUNTED
from annotation.core.index_scans import along_index
from annotation.core.permissions import members_holding
from annotation.models import (
    Assignment,
    Batch,
    Report,
    Role,
    Study,
)

STRANDED = "stranded"


def stranded(study: Study) -> QuerySet[Report]:
    """Reports that wait for a reader or an adjudicator whom the study does not have: `COUNTED` at most."""
    found = {*_unreadable(study), *_undecidable(study)}
    return Report.objects.filter(pk__in=among(sorted(found)[:COUNTED]))


def batches_short_of_readers(study: Study) -> list[Batch]:
    """The batches whose named readers cannot finish them. A new member would not help those."""
    waiting = Assignment.objects.filter(state=Assignment.State.OPEN, lane__in=_closed_lanes(study))
    named = (batch for batch in study.batches.filter(kind=Batch.Kind.READING) if batch.allowed_readers)
    return [batch for batch in named if waiting.filter(round__batch=batch).exists()]


def _closed_lanes(study: Study) -> list[int]:
    readers = [
        member.user_id for member in members_holding(study, Role.ANNOTATOR) if not member.quota_reached
    ]
    return [lane.pk for lane in study.lanes.all() if not any(map(lane.admits, readers))]


def _unreadable(study: Study) -> set[int]:
    seats = Assignment.objects.filter(state=Assignment.State.OPEN, lane__in=_closed_lanes(study))
    reports = seats.order_by("lane", "position").values_list("round__report", flat=True)
    found: set[int] = set()
    # A report has a few seats, and how many is not known.
    limit = COUNTED
    while len(found) < COUNTED:
        limit *= 2
        found = set(rows := list(reports[:limit]))
        if len(rows) < limit:
            break
    return found


def _undecidable(study: Study) -> list[int]:
    disputes = study.disputes.all()
    for member in members_holding(study, Role.ADJUDICATOR):
        readings = along_index(study.annotations.all(), "annotator_id", member.user_id, "id")
        if study.readers_may_adjudicate or not readings.first():
            return []
        disputes = disputes.filter(read_by(member.user_id, "report"))
    return list(disputes.values_list("report", flat=True)[:COUNTED])
