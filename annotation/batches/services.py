"""Drawing batches from the pool, changing who reads them, and sending them back."""

import secrets
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.batches import sampling
from annotation.batches.queries import drawable, pool, stratifying_columns
from annotation.core import hooks
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.jobs.pacing import Pace
from annotation.models import Assignment, Batch, Report, Role, Round, Study
from annotation.reading import seats
from annotation.reading.finals import settle
from annotation.reading.new_batches import check_batch, create_batch, new_batch
from annotation.reading.queueing import queue_reports
from annotation.search.filters import Filter, resolved
from annotation.search.finding import may_be_told, passing, search

# A draw is one transaction, since half of a sample would carry the wrong probabilities.
MAX_DRAW = 10_000
MAX_CHOSEN = 100_000
SETTINGS = ("name", "readers", "double_read_percent", "allowed_readers", "suggestion_policy")
_BEGUN = (Assignment.State.LEASED, Assignment.State.DONE)
_ALWAYS_USED = ("size", "one_per_patient", "without_duplicates", "with_sections")
_USES: dict[str, tuple[str, ...]] = {
    Batch.Method.STRATIFIED: ("column", "equal_strata"),
    Batch.Method.ENRICHED: ("icd_codes", "keywords"),
}


@dataclass(frozen=True)
class Draw:
    size: int
    method: str = Batch.Method.RANDOM
    column: str = ""
    equal_strata: bool = False
    icd_codes: Sequence[str] = ()
    keywords: Sequence[str] = ()
    one_per_patient: bool = False
    without_duplicates: bool = False
    with_sections: bool = False
    seed: int | None = None
    # Draw as many as the pool allows, rather than refuse a size that is too large.
    or_fewer: bool = False
    where: Filter = field(default_factory=Filter)


def unused_by(method: str) -> set[str]:
    """The fields of a `Draw` that only other methods use."""
    return {name for names in _USES.values() for name in names}.difference(_USES.get(method, ()))


def draw_batch(*, actor: Actor, study: Study, draw: Draw, **settings: Any) -> Batch:
    """Draw a batch of reports. The same seed draws the same reports from the same pool."""
    require_role(actor, study, Role.LEAD)
    if not 1 <= draw.size <= MAX_DRAW:
        raise Invalid(f"Draw from 1 to {MAX_DRAW:,} reports at a time.", "size")
    seed = secrets.randbelow(10**9) if draw.seed is None else draw.seed
    draw = replace(draw, where=resolved(study, draw.where))
    units, allocate = _frame(actor, study, draw)
    sample = sampling.draw(
        units, draw.size, allocate, one_per_patient=draw.one_per_patient, seed=seed, or_fewer=draw.or_fewer
    )
    draw = replace(draw, size=len(sample.drawn))
    frame = {
        **{name: getattr(draw, name) for name in (*_ALWAYS_USED, *_USES.get(draw.method, ()))},
        "seed": seed,
        "pool": len(units),
        "last_report": units[-1].report_id,
        "strata": sample.strata,
        **({"where": draw.where.given} if draw.where.given else {}),
    }
    frame_ids = array("q", (unit.report_id for unit in units))
    with transaction.atomic():
        lock(study)
        if sum(pool(study).filter(pk__in=ids).count() for ids in chunked(sample.drawn)) != draw.size:
            raise Conflict("The unassigned reports changed while the batch was being drawn. Draw it again.")
        batch = create_batch(actor, study, method=draw.method, frame=frame, **settings)
        queue_reports(study, batch, list(sample.drawn), draws=sample.drawn)
        # A sample of some reports must not be taken for one of the cohort, whose prevalence it would bias.
        if not draw.where.given:
            hooks.listener.sample_drawn(batch, frame_ids)
        audit.record(actor, "batch.drawn", study, batch=batch.pk, reports=draw.size)
    return batch


def choose_batch(*, actor: Actor, study: Study, where: Filter, **settings: Any) -> Batch:
    """Queue every report that passes and that nobody has begun. The frame counts the rest as `left_out`.

    Reports leave an import's or a chosen batch for this one, but never a sample, which that would bias.
    """
    require_role(actor, study, Role.LEAD)
    where = resolved(study, where)
    found = search(actor, study, where, count=MAX_CHOSEN + 1).ids
    if len(found) > MAX_CHOSEN:
        raise Invalid(f"Over {MAX_CHOSEN:,} reports pass. Narrow the filter, or draw a sample.", "where")
    batch = new_batch(study, created_by=as_user(actor), **settings)
    unsampled = study.batches.filter(
        kind=Batch.Kind.READING, method__in=(Batch.Method.IMPORT, Batch.Method.CHOSEN)
    )
    earlier, size, pace = list(unsampled), 0, Pace(study)
    for chunk in chunked(found, pace.step_size(500, 100)):
        with pace.step(), transaction.atomic():
            lock(study)
            waiting = Round.objects.filter(report__in=chunk, open=True, report__state=Report.State.READING)
            holding = set(waiting.values_list("batch", flat=True))
            for other in (other for other in earlier if other.pk in holding):
                settle(study, _cancel_unbegun(other, waiting.filter(batch=other)), revised=False)
            states = Report.objects.filter(pk__in=chunk).order_by("pk").values_list("pk", "state")
            if free := [pk for pk, state in states if state == Report.State.POOL]:
                size += len(free)
                batch.frame = {"where": where.given, "size": size, "left_out": len(found) - size}
                batch.save()
                queue_reports(study, batch, free)
                audit.record(actor, "batch.filled", study, batch=batch.pk, reports=len(free))
    if not size:
        raise Conflict(
            f"Each of the {len(found):,} reports that pass has been begun, set aside or sampled."
            if found
            else "No report passes the filter."
        )
    return batch


def _frame(actor: Actor, study: Study, draw: Draw) -> tuple[list[sampling.Unit], sampling.Allocation]:
    reports = drawable(
        study, without_duplicates=draw.without_duplicates, with_sections=draw.with_sections
    ).order_by("pk")
    reports = reports.filter(passing(study, draw.where), may_be_told(actor, study, draw.where))
    if draw.method == Batch.Method.RANDOM:
        return [sampling.Unit(*row) for row in reports.values_list("pk", "patient")], sampling.proportionally
    if draw.method == Batch.Method.STRATIFIED:
        return _by_column(study, reports, draw.column), (
            sampling.equally if draw.equal_strata else sampling.proportionally
        )
    if draw.method == Batch.Method.ENRICHED:
        return _cases_and_controls(
            reports, draw
        ), sampling.up_to_half_and_half if draw.or_fewer else sampling.half_and_half
    raise Invalid("The method must be random, stratified or enriched.", "method")


def _by_column(study: Study, reports: QuerySet[Report], column: str) -> list[sampling.Unit]:
    if column not in (columns := stratifying_columns(study)):
        raise Invalid(f"Choose one of the unassigned reports' columns: {', '.join(columns)}.", "column")
    rows = reports.values_list("pk", "patient", "patient__split", "year", "metadata").iterator()
    return [
        sampling.Unit(
            pk, patient, str({"split": split, "year": year, **metadata}.get(column) or "(blank)")[:200]
        )
        for pk, patient, split, year, metadata in rows
    ]


def _cases_and_controls(reports: QuerySet[Report], draw: Draw) -> list[sampling.Unit]:
    if not draw.icd_codes and not draw.keywords:
        raise Invalid("Give ICD codes, keywords or both, to tell cases from controls.", "icd_codes")
    has_code, has_keyword = sampling.code_matcher(draw.icd_codes), sampling.keyword_matcher(draw.keywords)
    rows = reports.filter(text_versions__current=True).values_list(
        "pk", "patient", "icd_codes", "text_versions__text"
    )
    return [
        sampling.Unit(
            pk, patient, sampling.CASES if has_code(codes) or has_keyword(text) else sampling.CONTROLS
        )
        for pk, patient, codes, text in rows.iterator()
    ]


@transaction.atomic
def update_batch(*, actor: Actor, study: Study, batch: Batch, **settings: Any) -> Batch:
    """Change a batch's settings. A new number of readers applies only to reports not yet started."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    batch.refresh_from_db()
    changed = [name for name in SETTINGS if name in settings and settings[name] != getattr(batch, name)]
    if not changed:
        return batch
    if batch.kind != Batch.Kind.READING and changed != ["name"]:
        raise Invalid("This batch is for named readers, so only its name can change.")
    allowed_before = batch.allowed_readers
    for name in changed:
        setattr(batch, name, settings[name])
    check_batch(study, batch, allowed_before)
    batch.save()
    if {"readers", "double_read_percent"} & set(changed):
        seats.reseat(study, batch, _unread_rounds(batch))
    if "allowed_readers" in changed:
        seats.relane(study, list(batch.rounds.filter(open=True).values_list("pk", flat=True)))
    audit.record(actor, "batch.changed", study, batch=batch.pk, settings=changed)
    return batch


@transaction.atomic
def return_unread(*, actor: Actor, study: Study, batch: Batch) -> int:
    """Return a batch's reports that nobody has started to the pool, and return their number.

    A report that waits for a re-read or for a new task has been begun, so it stays in the queue.
    """
    lock(study)
    require_role(actor, study, Role.LEAD)
    report_ids = _cancel_unbegun(batch, batch.rounds.all())
    # A calibration or gold round stays open for as long as one reader has not come to it.
    personal = Assignment.objects.filter(round__batch=batch, personal=True, state__in=Assignment.UNCLAIMED)
    closed = set(personal.values_list("round__report", flat=True))
    personal.update(state=Assignment.State.CLOSED)
    settle(study, {*report_ids, *closed}, revised=False)
    audit.record(actor, "batch.returned", study, batch=batch.pk, reports=len(report_ids))
    return len(report_ids)


def _cancel_unbegun(batch: Batch, rounds: QuerySet[Round]) -> list[int]:
    """Gives the reports of the rounds that it cancelled, which the caller must settle."""
    begun = Assignment.objects.filter(round__batch=batch, round__report=OuterRef("report"), state__in=_BEGUN)
    unread = dict(rounds.filter(~Exists(begun), open=True).values_list("pk", "report"))
    seats.cancel_rounds(unread)
    report_ids = sorted(set(unread.values()))
    remaining = batch.rounds.filter(report=OuterRef("report")).exclude(Round.CANCELLED)
    for chunk in chunked(report_ids):
        batch.items.filter(~Exists(remaining), report__in=chunk).update(returned_at=timezone.now())
    return report_ids


def _unread_rounds(batch: Batch) -> list[int]:
    begun = Assignment.objects.filter(round=OuterRef("pk"), state__in=_BEGUN)
    return list(batch.rounds.filter(~Exists(begun), open=True).values_list("pk", flat=True))
