"""Sending reports that have been read back to the readers, for some of their tasks."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import Max

from annotation.core import hooks
from annotation.core.chunks import chunked
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor
from annotation.models import Batch, BatchItem, Round, Study
from annotation.reading.new_batches import create_batch
from annotation.reading.seats import RoundPlan, open_rounds


@needs_lock
def open_further_rounds(actor: Actor, study: Study, tasks: Mapping[int, list[str]], kind: str) -> None:
    """Have reports read again, for `tasks` by report id, in the same batch and by as many readers.

    The caller then calls `settle`.
    """
    batches = {batch.pk: batch for batch in study.batches.all()}
    never_queued: Batch | None = None
    for chunk in chunked(tasks):
        earlier = Round.objects.filter(report__in=chunk, kind__in=Round.DECIDING)
        earlier = earlier.exclude(Round.CANCELLED).order_by("number")
        latest = {
            report_id: (batches[batch_id], seats)
            for report_id, batch_id, _, seats in earlier.values_list("report", "batch", "number").annotate(
                Max("assignments__seat")
            )
        }
        plans = defaultdict(list)
        for report_id in chunk:
            if report_id not in latest:
                never_queued = never_queued or create_batch(
                    actor, study, name="Reopened reports", method=Batch.Method.CHOSEN
                )
                BatchItem.objects.create(batch=never_queued, report_id=report_id)
                latest[report_id] = (never_queued, study.readers)
            batch, seats = latest[report_id]
            # Imported readings and replacements add seats, which are not wanted again.
            seats = min(seats, max(batch.readers, study.readers))
            plans[batch].append(RoundPlan(report_id, kind, tasks[report_id], seats=seats))
        for batch, batch_plans in plans.items():
            open_rounds(study, batch, batch_plans)
    if tasks:
        hooks.listener.reports_queued(study)
