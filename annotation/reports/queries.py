"""Finding reports."""

import re
import time
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotation.adjudication.queries import read_by
from annotation.core.bulk import among
from annotation.core.counts import COUNTED
from annotation.core.errors import NotFound
from annotation.core.index_scans import along_index
from annotation.core.permissions import Actor, members_holding
from annotation.models import (
    Annotation,
    Assignment,
    Batch,
    BatchItem,
    FinalLabel,
    Report,
    Role,
    Study,
    TextVersion,
)
from annotation.reading import blindness

STRANDED = "stranded"
# How many reports a search looks at in one step.
STEP = 1000


def report_named(study: Study, public_id: str) -> Report:
    report = study.reports.filter(public_id=public_id).select_related("patient").first()
    if report is None:
        raise NotFound("This study has no report with that id.")
    return report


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


@dataclass(frozen=True)
class _Condition:
    """The reports that these rows name in `column`. An index lists those with a `key` and its value."""

    rows: QuerySet[Any]
    column: str = "report_id"
    key: tuple[str, object] | None = None

    def newest(self, before: int | None) -> list[int]:
        assert self.key
        rows = self.rows if before is None else self.rows.filter(**{f"{self.column}__lt": before})
        return list(along_index(rows, *self.key, f"-{self.column}")[:STEP])

    def met_by(self, ids: set[int]) -> set[int]:
        rows = self.rows.filter(**{f"{self.column}__in": among(ids)}, **dict([self.key] if self.key else []))
        return set(rows.values_list(self.column, flat=True))


@dataclass(frozen=True)
class _Among:
    """A few reports that are known outright."""

    ids: set[int]
    key = True

    def newest(self, before: int | None) -> list[int]:
        return sorted((pk for pk in self.ids if before is None or pk < before), reverse=True)[:STEP]

    def met_by(self, ids: set[int]) -> set[int]:
        return ids & self.ids


@dataclass(frozen=True)
class Found:
    ids: list[int]
    # Where time ran out first: the `before` from which to go on.
    stopped_at: int | None = None


def search(
    actor: Actor, study: Study, *, wanted: int, seconds: float, before: int | None = None, **filters: Any
) -> Found:
    """The newest reports that meet the filters, which are those of `_conditions`.

    No index serves a phrase, nor every mix of filters. So it follows the index that has the fewest reports,
    tries the other conditions on them step by step, and stops after `seconds`.
    """
    deadline = time.monotonic() + seconds
    conditions = _conditions(actor, study, **filters)
    steps = [(condition, condition.newest(before)) for condition in conditions if condition.key]
    leading, step = min(steps, key=lambda each: (len(each[1]) == STEP, each[1][-1:]))
    found: list[int] = []
    while True:
        ids = set(step)
        for condition in conditions:
            ids = ids if condition is leading else condition.met_by(ids)
        found += sorted(ids, reverse=True)
        if len(found) >= wanted or len(step) < STEP:
            return Found(found[:wanted])
        if time.monotonic() >= deadline:
            # Rounded, or it would name a report that has the label sought, which its reader must not learn.
            rounding = max(1, STEP // 10)
            return Found(found, min([step[-1] + -step[-1] % rounding, *found[-1:]]))
        step = leading.newest(step[-1])


def share_searched(study: Study, stopped_at: int) -> float:
    """Roughly what share of the study a search has covered, judged by ids."""
    ids = along_index(Report.objects.all(), "study_id", study.pk, "id")
    oldest, newest = ids.first() or 0, ids.last() or 0
    return max(0, newest + 1 - stopped_at) / (newest + 1 - oldest)


def _conditions(
    actor: Actor,
    study: Study,
    *,
    words: str = "",
    state: str = "",
    label: str = "",
    batch: int | None = None,
    reader: int | None = None,
    split: str = "",
) -> list[_Condition | _Among]:
    """`label` is "task:code". `words` is a phrase, or a report's or patient's public id. The cheap first."""
    conditions: list[_Condition | _Among] = []
    if state == STRANDED:
        conditions.append(_Among(set(stranded(study).values_list("pk", flat=True))))
    elif state:
        conditions.append(_Condition(study.reports.all(), "id", ("state", state)))
    else:
        conditions.append(_Condition(Report.objects.all(), "id", ("study_id", study.pk)))
    if label:
        key, _, code = label.partition(":")
        task = study.scheme[key]
        finals = FinalLabel.objects.filter(task=task, current=True)
        if task.question.categorical:
            conditions.append(_Condition(finals, key=("label", code)))
        else:
            conditions.append(_Condition(finals.filter(task.holding([code]))))
    if batch:
        conditions.append(_Condition(BatchItem.objects.filter(returned_at=None), key=("batch_id", batch)))
    if reader:
        conditions.append(_Condition(Annotation.objects.all(), key=("annotator_id", reader)))
    if split:
        conditions.append(_Condition(Report.objects.filter(patient__split=split), "id"))
    if named := _named(study, words):
        conditions.append(_Among(set(named)))
    elif words:
        conditions.append(_Condition(TextVersion.objects.filter(current=True, text__icontains=words)))
        conditions.append(_Condition(Report.objects.filter(hidden=False), "id"))
    if (label or state in (Report.State.FINAL, Report.State.DISPUTED)) and blindness.is_annotator(
        actor, study
    ):
        # Being found by such a filter would give the answer away.
        visible = blindness.visible(actor, study, Report.objects.all())
        conditions.append(_Condition(visible, "id"))
    return conditions


def _named(study: Study, words: str) -> list[int]:
    if not re.fullmatch(r"[pr][a-z2-7]{13}", words):
        return []
    field = "public_id" if words.startswith("r") else "patient__public_id"
    named = Report.objects.filter(**{field: words}).values_list("pk", "study")
    return [pk for pk, study_id in named if study_id == study.pk]
