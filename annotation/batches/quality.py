"""Batches that test the readers rather than label reports: calibration, hidden gold and hidden repeats."""

import random
from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotation import audit
from annotation.core.errors import Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, members_holding, require_role
from annotation.models import Assignment, Batch, BatchItem, Exposure, Report, Role, Round, Study, User
from annotation.reading import blindness
from annotation.reading.finals import settle
from annotation.reading.new_batches import create_batch
from annotation.reading.seats import RoundPlan, open_rounds, queue_position

MAX_SIZE = 500
# Hidden reports come about one in this many, where the queue is long enough.
_SPACING = 10
# A reader would remember the reports that they have only just read.
_TOO_RECENT = 10


@transaction.atomic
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
    lock(study)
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
    if kind == Batch.Kind.REPEAT:
        report_ids = _open_repeats(study, batch, readers, size)
    else:
        report_ids = _open_shared(study, batch, readers, size, from_pool)
    BatchItem.objects.bulk_create(BatchItem(batch=batch, report_id=pk) for pk in report_ids)
    settle(study, report_ids, revised=False)
    audit.record(actor, "batch.created", study, batch=batch.pk, kind=kind, reports=len(report_ids))
    return batch


def _open_shared(study: Study, batch: Batch, readers: list[User], size: int, from_pool: bool) -> set[int]:
    candidates = study.reports.filter(state=Report.State.POOL if from_pool else Report.State.FINAL)
    new_to = defaultdict(list)
    for reader in readers:
        met = Exists(Assignment.objects.filter(round__report=OuterRef("pk"), annotator=reader))
        seen = Exists(Exposure.objects.filter(report=OuterRef("pk"), user=reader))
        for report_id in candidates.filter(~met, ~seen).values_list("pk", flat=True):
            new_to[report_id].append(reader.pk)
    if not new_to:
        raise Invalid(
            "The pool has no report that is new to these readers."
            if from_pool
            else "No report with final labels is new to these readers. Import an expert's labels for some "
            "reports of the pool, or calibrate on unlabelled reports."
        )
    chosen = sorted(new_to, key=lambda pk: (-len(new_to[pk]), random.random()))[:size]
    places = {reader.pk: _places(study, batch, reader, len(chosen)) for reader in readers}
    plans = [
        RoundPlan(
            pk, batch.kind, list(study.scheme), personal={user: places[user].pop() for user in new_to[pk]}
        )
        for pk in chosen
    ]
    open_rounds(study, batch, plans)
    return set(chosen)


def _open_repeats(study: Study, batch: Batch, readers: list[User], size: int) -> set[int]:
    report_ids: set[int] = set()
    for reader in readers:
        own = reader.annotations.filter(study=study, round__kind__in=Round.DECIDING)
        recent = list(own.order_by("-pk").values_list("pk", flat=True)[:_TOO_RECENT])
        repeats = Assignment.objects.filter(round__kind=Round.Kind.REPEAT, annotator=reader)
        candidates = (
            own.filter(
                report__excluded=False, report__hidden=False, answers__current=True, answers__retired=""
            )
            .exclude(pk__in=recent)
            .exclude(Exists(repeats.filter(round__report=OuterRef("report"))))
            .exclude(Exists(reader.exposures.filter(report=OuterRef("report"))))
        )
        tasks = dict(candidates.order_by("pk").values_list("report", "assignment__tasks"))
        chosen = random.sample(sorted(tasks), min(size, len(tasks)))
        places = _places(study, batch, reader, len(chosen))
        plans = [
            RoundPlan(pk, Round.Kind.REPEAT, tasks[pk], personal={reader.pk: places.pop()}) for pk in chosen
        ]
        open_rounds(study, batch, plans)
        report_ids.update(chosen)
    if not report_ids:
        raise Invalid(f"There is nothing to repeat until a reader has read more than {_TOO_RECENT} reports.")
    return report_ids


def _places(study: Study, batch: Batch, reader: User, count: int) -> list[int]:
    """Positions in the queue: at its head for calibration, and otherwise among this reader's next reports."""
    upcoming: list[int] = []
    if batch.kind != Batch.Kind.CALIBRATION:
        ahead = Assignment.objects.filter(
            state=Assignment.State.OPEN, personal=False, lane__in=blindness.lanes_admitting(reader, study)
        )
        upcoming = list(
            ahead.order_by("position").values_list("position", flat=True).distinct()[: count * _SPACING]
        )
    return random.choices(upcoming, k=count) if upcoming else [queue_position(batch) for _ in range(count)]
