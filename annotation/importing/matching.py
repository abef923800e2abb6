"""Matching the rows of a file of labels or predictions to a study's reports and tasks."""

from collections.abc import Collection, Iterable

from annotation.core.chunks import chunked
from annotation.formats.answers import Answers, TaskLabels
from annotation.formats.errors import FormatError
from annotation.formats.predictions import Prediction
from annotation.formats.record import Skipped
from annotation.models import Report, Study
from annotation.reports.storing import report_lookup

CHUNK_ROWS = 400
UNKNOWN_REPORT = "the study has no report with its id"


def task_labels(study: Study) -> list[TaskLabels]:
    return [TaskLabels(task.key, task.title, task.names) for task in study.scheme.values()]


def report_ids_by_name(study: Study, given: Collection[str]) -> dict[str, int]:
    """By source id or, failing that, by public id."""
    lookups = {report_lookup(study, name): name for name in given}
    found = {
        lookups[key]: pk for key, pk in study.reports.filter(lookup__in=lookups).values_list("lookup", "pk")
    }
    if others := [name for name in given if name not in found]:
        # Asked with the study, SQLite would walk all of the study's reports.
        rows = Report.objects.filter(public_id__in=others).values_list("public_id", "pk", "study")
        found |= {public_id: pk for public_id, pk, study_id in rows if study_id == study.pk}
    return found


def require_a_match(study: Study, name: str, rows: Iterable[Answers | Prediction | Skipped]) -> None:
    seen = False
    for chunk in chunked(row.report for row in rows if not isinstance(row, Skipped)):
        if report_ids_by_name(study, chunk):
            return
        seen = True
    if seen:
        cause = (
            "none of its ids is a report's in this study. Import the reports first, and check that the ids "
            "have kept their leading zeros"
        )
        raise FormatError(name, cause)
