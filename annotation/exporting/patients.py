"""A report's place in its patient's order, and final labels rolled up to the patient."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Min, QuerySet

from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.exporting.lines import CHUNK, lines_of
from annotation.models import Report, Study
from annotation.questions import Question, Value
from annotation.writers.shapes import Contents, Line


class PlacedLine(NamedTuple):
    line: Line
    report_id: int
    patient_id: int
    # Since the patient's first report that is not excluded. None for a report with no date.
    days: int | None
    minute: int | None
    # Whether every question that applies has a final label.
    complete: bool


def placed_lines(study: Study, report_ids: list[int], contents: Contents) -> list[PlacedLine]:
    lines = lines_of(study, report_ids, contents)
    reports = Report.objects.filter(pk__in=among(lines)).order_by("pk")
    places = list(reports.values_list("pk", "patient", "day", "minute", "state"))
    kept = Report.objects.filter(patient__in=among({row[1] for row in places}), excluded=False)
    first = dict(kept.values_list("patient").annotate(Min("day")))
    return [
        PlacedLine(
            lines[pk],
            pk,
            patient,
            None if day is None or first.get(patient) is None else day - first[patient],
            minute,
            state == Report.State.FINAL,
        )
        for pk, patient, day, minute, state in places
    ]


def lines_by_patient(
    study: Study, reports: QuerySet[Report], patient_ids: Collection[int], contents: Contents
) -> dict[int, list[PlacedLine]]:
    """Those of the reports that are these patients'."""
    theirs = Report.objects.filter(patient__in=among(patient_ids)).values("pk")
    by_patient = defaultdict(list)
    for ids in chunked(list(reports.filter(pk__in=theirs).values_list("pk", flat=True)), CHUNK):
        for placed in placed_lines(study, ids, contents):
            by_patient[placed.patient_id].append(placed)
    return dict(by_patient)


def roll_up(questions: Iterable[Question], reports: Sequence[PlacedLine]) -> dict[str, dict[str, Value]]:
    """By task key, the patient's `first` label and the question's summaries. What is unknown is left out."""
    firsts = _possibly_first(reports)
    rolled: dict[str, dict[str, Value]] = {}
    for question in questions:
        key = question.key
        if values := [each.line["labels"][key] for each in reports if key in each.line["labels"]]:
            rolled[key] = {name: summary.of(values) for name, summary in question.summaries().items()}
            labels = [each.line["labels"] for each in firsts]
            if all(key in each and each[key] == labels[0][key] for each in labels):
                rolled[key]["first"] = labels[0][key]
    return rolled


def _possibly_first(reports: Sequence[PlacedLine]) -> list[PlacedLine]:
    """There are several where a date or a time is missing."""
    day = min((each.days for each in reports if each.days is not None), default=None)
    minute = min(
        (each.minute for each in reports if each.days == day and each.minute is not None), default=None
    )
    return [
        each for each in reports if each.days is None or (each.days == day and each.minute in (None, minute))
    ]
