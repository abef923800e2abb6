"""Reports as export lines, a chunk at a time. Showing them to anyone needs `services.exposures`.

Rows are read as plain tuples: building model instances would cost several times as much.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from annotation import keys
from annotation.models import Answer, FinalLabel, Report, Revision, Study, TextVersion
from annotation.writers.shapes import Contents, Line, Reading

CHUNK = 400


def id_chunks(reports: QuerySet[Report]) -> Iterator[list[int]]:
    """No cursor stays open between chunks, so a slow download holds nothing in the database."""
    ids, last = reports.order_by("pk").values_list("pk", flat=True), 0
    while chunk := list(ids.filter(pk__gt=last)[:CHUNK]):
        yield chunk
        last = chunk[-1]


def lines_of(study: Study, report_ids: list[int], contents: Contents) -> dict[int, Line]:
    """By report id, in that order. The text of a hidden report is never given."""
    lines = _reports(report_ids, contents)
    tasks = {task.pk: key for key, task in study.scheme.items()}
    # Final labels are read before the readings, so that none appears without the readings that it rests on.
    finals = FinalLabel.objects.filter(report__in=list(lines), current=True).order_by("report_id", "task_id")
    for report_id, task_id, label, source in finals.values_list("report", "task", "label", "source"):
        if key := tasks.get(task_id):
            line = lines[report_id]
            line["labels"][key], line["label_sources"][key] = label, source
    if contents.answers:
        readings = _readings(list(lines), tasks)
        for report_id, line in lines.items():
            line["annotations"] = readings[report_id]
    return lines


def _reports(report_ids: list[int], contents: Contents) -> dict[int, Line]:
    fields = {
        "id": "report__public_id",
        **({"source_id": "report__sealed_source_id"} if contents.source_ids else {}),
        "patient": "report__patient__public_id",
        "split": "report__patient__split",
        **({"text": "text"} if contents.text else {}),
        "text_version": "number",
    }
    texts = TextVersion.objects.filter(report__in=report_ids, current=True).order_by("report_id")
    if contents.text:
        texts = texts.filter(report__hidden=False)
    lines: dict[int, Any] = {
        pk: dict(zip(fields, values, strict=True), labels={}, label_sources={})
        for pk, *values in texts.values_list("report", *fields.values())
    }
    if contents.source_ids:
        for line in lines.values():
            line["source_id"] = keys.decrypt(line["source_id"]).decode()
    if contents.metadata:
        described = Report.objects.filter(pk__in=list(lines))
        found = {
            pk: {"year": year and str(year), "icd_codes": " ".join(codes) or None, **metadata}
            for pk, year, codes, metadata in described.values_list("pk", "year", "icd_codes", "metadata")
        }
        for pk, line in lines.items():
            line["metadata"] = {name: found.get(pk, {}).get(name) for name in contents.metadata}
    return lines


def _readings(report_ids: list[int], tasks: dict[int, str]) -> defaultdict[int, list[Reading]]:
    revisions = Revision.objects.filter(annotation__report__in=report_ids, current=True)
    by_report: defaultdict[int, list[Reading]] = defaultdict(list)
    readings: dict[int, Reading] = {}
    for (
        pk,
        report_id,
        annotator,
        assisted,
        number,
        kind,
        text,
        guideline,
        unsure,
        seconds,
        marks,
    ) in revisions.order_by("annotation_id").values_list(
        "annotation",
        "annotation__report",
        "annotation__annotator__username",
        "annotation__assisted",
        "annotation__round__number",
        "annotation__round__kind",
        "text_version__number",
        "guideline__version",
        "unsure",
        "annotation__seconds",
        "marks",
    ):
        reading = readings[pk] = {
            "annotator": annotator,
            "answers": {},
            "assisted": assisted,
            "round": number,
            "round_kind": kind,
            "text_version": text,
            "guideline_version": guideline,
            "unsure": unsure,
            "seconds": seconds,
        }
        if marks:
            reading["marks"] = marks
        by_report[report_id].append(reading)
    _add_answers(readings, Answer.objects.filter(annotation__report__in=report_ids), tasks)
    return by_report


def _add_answers(readings: dict[int, Reading], answers: QuerySet[Answer], tasks: dict[int, str]) -> None:
    """Whatever was given, or asked, since the readings and the scheme were read is passed over."""
    rows = answers.order_by("annotation_id", "task_id").values_list("annotation", "task", "label")
    for pk, task_id, label in rows.filter(current=True):
        if pk in readings and task_id in tasks:
            readings[pk]["answers"][tasks[task_id]] = label

    unusual = answers.exclude(current=True, independent=True, retired="").order_by("task_id")
    for pk, task_id, label, current, independent, retired in unusual.values_list(
        "annotation", "task", "label", "current", "independent", "retired"
    ):
        if pk in readings and task_id in tasks:
            reading, key = readings[pk], tasks[task_id]
            if current and retired:
                reading.setdefault("retired", []).append(key)
            if independent and reading["answers"].get(key) != label:
                reading.setdefault("blind_answers", dict(reading["answers"]))[key] = label
