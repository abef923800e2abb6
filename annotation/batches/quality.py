"""Batches that test the readers rather than label reports: calibration, hidden gold and hidden repeats."""

import heapq
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation import audit
from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.core.errors import Invalid
from annotation.core.locking import lock, require_open
from annotation.core.permissions import Actor, members_holding, require_role
from annotation.models import (
    Annotation,
    Assignment,
    Batch,
    BatchItem,
    Exposure,
    Report,
    Role,
    Round,
    Study,
    User,
)
from annotation.reading.finals import settle
from annotation.reading.new_batches import create_batch
from annotation.reading.seats import RoundPlan, open_rounds, queue_position

MAX_SIZE = 500
# Hidden reports come about one in this many, where the queue is long enough.
_SPACING = 10
# A reader would remember the reports that they have only just read.
_TOO_RECENT = 10
_SCANNED_AT_ONCE = 10_000
_NONE_TO_REPEAT = f"There is nothing to repeat until a reader has read more than {_TOO_RECENT} reports."
_NONE_IN_THE_POOL = "No unassigned report is new to these readers."
_NONE_LABELLED = (
    "No report with final labels is new to these readers. Import an expert's labels for some "
    "unassigned reports, or calibrate on unlabelled reports."
)

# By reader's id: the positions in the queue of their next reports.
Upcoming = dict[int, list[int]]


def create_quality_batch(
    *,
    actor: Actor,
    study: Study,
    kind: str,
    size: int,
    name: str = "",
    allowed_readers: Sequence[int] = (),
    from_pool: bool = False,
) -> Batch:
    """Give each annotator, or each one allowed, personal seats on up to `size` reports.

    Calibration `from_pool` takes unlabelled reports, which go to an adjudicator once all have read them.
    """
    require_open(study)
    require_role(actor, study, Role.LEAD)
    if kind not in (Batch.Kind.CALIBRATION, Batch.Kind.GOLD, Batch.Kind.REPEAT):
        raise Invalid("The kind must be calibration, gold or repeat.", "kind")
    if not 1 <= size <= MAX_SIZE:
        raise Invalid(f"Such a batch has 1 to {MAX_SIZE} reports.", "size")
    members = members_holding(study, Role.ANNOTATOR)
    readers = [member.user for member in members if not allowed_readers or member.user_id in allowed_readers]
    if not readers:
        raise Invalid("The study has no annotator yet. Add its readers first.", "allowed_readers")
    from_pool = from_pool and kind == Batch.Kind.CALIBRATION
    state = Report.State.POOL if from_pool else Report.State.FINAL
    repeats = kind == Batch.Kind.REPEAT
    # Choosing goes through the whole study, so it holds no lock. Only what was chosen is looked at again.
    if repeats:
        to_repeat = {reader.pk: _choose_repeats(study, reader, size) for reader in readers}
    else:
        shared = _choose_shared(study, readers, state, size)
    upcoming = {} if kind == Batch.Kind.CALIBRATION else _upcoming(study, readers, size)
    with transaction.atomic():
        lock(study)
        require_role(actor, study, Role.LEAD)
        batch = create_batch(
            actor,
            study,
            name=name or Batch.Kind(kind).label,
            kind=kind,
            method=Batch.Method.CHOSEN,
            frame={"size": size, "from_pool": from_pool},
            readers=1,
            allowed_readers=list(allowed_readers),
        )
        if repeats:
            report_ids = _open_repeats(study, batch, to_repeat, upcoming)
        else:
            chosen = Report.objects.filter(pk__in=among(shared), state=state)
            report_ids = _open_shared(study, batch, chosen, readers, upcoming)
        if not report_ids:
            raise Invalid(_NONE_TO_REPEAT if repeats else _NONE_IN_THE_POOL if from_pool else _NONE_LABELLED)
        BatchItem.objects.bulk_create(BatchItem(batch=batch, report_id=pk) for pk in report_ids)
        settle(study, report_ids, revised=False)
        audit.record(actor, "batch.created", study, batch=batch.pk, kind=kind, reports=len(report_ids))
    return batch


def _met(reports: QuerySet[Report], readers: list[User]) -> set[tuple[int, int]]:
    """Each report and reader, by id, where the reader has had a seat on it or has seen its answers."""
    seats = Assignment.objects.filter(round__report__in=reports).values_list("round__report", "annotator")
    seen = Exposure.objects.filter(report__in=reports).values_list("report", "user")
    ids = {reader.pk for reader in readers}
    return {pair for pair in chain(seats.iterator(), seen.iterator()) if pair[1] in ids}


def _choose_shared(study: Study, readers: list[User], state: str, size: int) -> list[int]:
    """At random among the reports that are new to the most readers."""
    candidates = study.reports.filter(state=state)
    met_by: dict[int, int] = {}
    if study.second_reader_since:  # People are not judged against labels that rest on a model.
        candidates = candidates.exclude(rounds__with_model=True)
    for chunk in chunked(list(candidates.order_by("pk").values_list("pk", flat=True)), _SCANNED_AT_ONCE):
        met = Counter(pk for pk, _ in _met(Report.objects.filter(pk__in=among(chunk)), readers))
        met_by |= {pk: met[pk] for pk in chunk if met[pk] < len(readers)}
    return heapq.nsmallest(size, met_by, key=lambda pk: (met_by[pk], random.random()))


def _open_shared(
    study: Study, batch: Batch, chosen: QuerySet[Report], readers: list[User], upcoming: Upcoming
) -> set[int]:
    met, ids = _met(chosen, readers), sorted(chosen.values_list("pk", flat=True))
    places = {reader.pk: _places(batch, upcoming.get(reader.pk, []), len(ids)) for reader in readers}
    plans = [
        RoundPlan(pk, batch.kind, list(study.scheme), personal=seats)
        for pk in ids
        if (seats := {user: free.pop() for user, free in places.items() if (pk, user) not in met})
    ]
    open_rounds(study, batch, plans)
    return {plan.report_id for plan in plans}


def _repeatable(readings: QuerySet[Annotation], reader_id: int) -> QuerySet[Annotation]:
    repeats = Assignment.objects.filter(round__kind=Round.Kind.REPEAT, annotator=reader_id)
    return (
        readings.filter(
            report__excluded=False, report__hidden=False, answers__current=True, answers__retired=""
        )
        .exclude(Exists(repeats.filter(round__report=OuterRef("report"))))
        .exclude(Exists(Exposure.objects.filter(user=reader_id, report=OuterRef("report"))))
        .order_by("pk")
    )


def _choose_repeats(study: Study, reader: User, size: int) -> list[int]:
    """The ids of the readings to repeat: of each report, the latest."""
    own = reader.annotations.filter(study=study, round__kind__in=Round.DECIDING)
    recent = list(own.order_by("-pk").values_list("pk", flat=True)[:_TOO_RECENT])
    latest = dict(_repeatable(own.exclude(pk__in=recent), reader.pk).values_list("report", "pk"))
    return [latest[pk] for pk in random.sample(sorted(latest), min(size, len(latest)))]


def _open_repeats(study: Study, batch: Batch, chosen: dict[int, list[int]], upcoming: Upcoming) -> set[int]:
    report_ids: set[int] = set()
    for reader_id, ids in chosen.items():
        readings = _repeatable(Annotation.objects.filter(pk__in=among(ids)), reader_id)
        tasks = dict(readings.values_list("report", "assignment__tasks"))
        places = _places(batch, upcoming[reader_id], len(tasks))
        plans = [
            RoundPlan(pk, Round.Kind.REPEAT, tasks[pk], personal={reader_id: places.pop()}) for pk in tasks
        ]
        open_rounds(study, batch, plans)
        report_ids.update(tasks)
    return report_ids


def _upcoming(study: Study, readers: list[User], size: int) -> Upcoming:
    most, seats = size * _SPACING, Assignment.objects.filter(state=Assignment.State.OPEN, personal=False)
    positions = seats.order_by("position").values_list("position", flat=True).distinct()
    lanes = [(lane, list(positions.filter(lane=lane)[:most])) for lane in study.lanes.all()]
    return {
        reader.pk: sorted({at for lane, heads in lanes if lane.admits(reader.pk) for at in heads})[:most]
        for reader in readers
    }


def _places(batch: Batch, upcoming: list[int], count: int) -> list[int]:
    """Positions in the queue: among the reader's next reports, or else where the batch itself belongs."""
    near = upcoming[: count * _SPACING]
    return random.choices(near, k=count) if near else [queue_position(batch) for _ in range(count)]
