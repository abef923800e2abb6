"""Putting reports into a batch and before its readers."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from annotation.core import hooks
from annotation.core.bulk import among, insert
from annotation.core.chunks import chunked
from annotation.core.counts import tallied
from annotation.core.locking import needs_lock
from annotation.models import (
    Adjudication,
    Answer,
    Assignment,
    Batch,
    BatchItem,
    Exposure,
    FinalLabel,
    Report,
    Round,
    Study,
    Tally,
    TextVersion,
)
from annotation.reading.finals import settle
from annotation.reading.lanes import Lanes
from annotation.reading.seats import RoundPlan, draw_assisted_seat, open_rounds, queue_position


@needs_lock
def queue_reports(
    study: Study,
    batch: Batch,
    report_ids: Sequence[int],
    *,
    new: bool = False,
    draws: Mapping[int, tuple[str, float]] | None = None,
) -> None:
    """Add pool reports to a batch. `draws` gives each one's stratum and probability.

    `new` promises that the reports have no history yet, which spares looking for one.
    """
    everything = ("", 1.0 if batch.method == Batch.Method.IMPORT else None)
    doubled = _double_read(batch, report_ids)
    for chunk in chunked(report_ids):
        items = [(pk, *(draws[pk] if draws else everything)) for pk in chunk]
        insert(BatchItem, "report_id stratum probability", items, batch=batch)
        known = set() if new else _with_history(chunk)
        if fresh := [pk for pk in chunk if pk not in known]:
            _open_first(study, batch, fresh, doubled)
        if known:
            _open(study, batch, [pk for pk in chunk if pk in known], doubled)
    if report_ids and not new:
        # It raises the study's revision, as it would for any other change of state.
        settle(study, [])
    if report_ids:
        hooks.listener.reports_queued(study)


def _with_history(report_ids: list[int]) -> set[int]:
    found = set(
        Report.objects.filter(pk__in=among(report_ids))
        .exclude(state=Report.State.POOL)
        .values_list("pk", flat=True)
    )
    for model in (Round, Adjudication, Exposure):
        found.update(model.objects.filter(report__in=among(report_ids)).values_list("report", flat=True))
    return found


def _double_read(batch: Batch, report_ids: Sequence[int]) -> Collection[int]:
    """Choose an exact share of reports to be read twice, even when the batch arrives in chunks."""
    share = batch.double_read_percent / 100
    if share == 1:
        return set(report_ids)
    before = tallied(Tally.Kind.ITEMS, batch.pk).total()
    return set(random.sample(report_ids, round((before + len(report_ids)) * share) - round(before * share)))


def _open_first(study: Study, batch: Batch, report_ids: list[int], doubled: Collection[int]) -> None:
    """Open first rounds in bulk. It does what `_open` would for new reports, fast enough for an import."""
    texts = dict(
        TextVersion.objects.filter(report__in=among(report_ids), current=True).values_list("report", "pk")
    )
    tasks, kind = list(study.scheme), Round.Kind.FIRST
    plans = [RoundPlan(pk, kind, tasks, seats=batch.readers if pk in doubled else 1) for pk in report_ids]
    rounds = [(plan.report_id, texts[plan.report_id], draw_assisted_seat(study, plan)) for plan in plans]
    columns = "report_id text_version_id assisted_seat"
    round_ids = insert(
        Round, columns, rounds, number=1, kind=kind, batch=batch, tasks=tasks, open_tasks=tasks
    )
    places = [(pk, plan.seats, queue_position(batch)) for pk, plan in zip(round_ids, plans, strict=True)]
    seats = [(pk, seat, position) for pk, count, position in places for seat in range(1, count + 1)]
    lane = Lanes(study).get(batch.allowed_readers)
    insert(Assignment, "round_id seat position", seats, study=study, lane_id=lane)
    Report.objects.filter(pk__in=among(report_ids)).update(state=Report.State.READING)


def _open(study: Study, batch: Batch, report_ids: list[int], doubled: Collection[int]) -> None:
    final: defaultdict[int, set[str]] = defaultdict(set)
    labels = FinalLabel.objects.filter(report__in=report_ids, current=True)
    for report_id, key in labels.values_list("report", "task__key"):
        final[report_id].add(key)
    tasks = {pk: [key for key in study.scheme if key not in final[pk]] for pk in report_ids}
    kinds = round_kinds(tasks)
    plans = [
        RoundPlan(pk, kinds[pk], tasks[pk], seats=batch.readers if pk in doubled else 1)
        for pk in report_ids
        if tasks[pk]
    ]
    open_rounds(study, batch, plans)
    settle(study, report_ids, revised=False)


def round_kinds(tasks: Mapping[int, Collection[str]]) -> dict[int, Round.Kind]:
    """For each report id: a re-read if one of those tasks has been answered before, else a first round."""
    answers = Answer.objects.filter(annotation__report__in=tasks, annotation__round__kind__in=Round.DECIDING)
    answered = set(answers.values_list("annotation__report", "task__key"))
    return {
        pk: Round.Kind.REREAD if any((pk, key) in answered for key in keys) else Round.Kind.FIRST
        for pk, keys in tasks.items()
    }
