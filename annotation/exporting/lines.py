"""Reports as export lines, a chunk at a time. Showing them to anyone needs `disclosure.disclose`.

Rows are read as plain tuples, and the database packs a report's final labels, or a reading's answers, into
one string. Most reports are labelled alike, so few of those strings need unpacking.
"""

import json
from collections import defaultdict
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Func, OuterRef, QuerySet, Subquery, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from annotation.core import keys
from annotation.models import Answer, FinalLabel, Report, Revision, Study, TextVersion
from annotation.questions import Value
from annotation.writers.shapes import Contents, ExportedReading, Line

CHUNK = 500


class _Unpacker:
    """Turns packed rows into answers by task key, in the scheme's order, and does each string once."""

    def __init__(self, study: Study, contents: Contents) -> None:
        asked = contents.asked(study.questions.values())
        self._questions = [(study.scheme[question.key].pk, question) for question in asked]
        self.finals, self.answers = cache(self._finals), cache(self._answers)

    def _finals(self, packed: str) -> tuple[dict[str, Value], dict[str, str]]:
        """The final labels, and their sources."""
        by_task = {task_id: (label, source) for task_id, label, source in json.loads(packed)}
        found = [(question, *by_task[task_id]) for task_id, question in self._questions if task_id in by_task]
        return {q.key: q.decode(label) for q, label, _ in found}, {q.key: source for q, _, source in found}

    def _answers(self, packed: str) -> tuple[dict[str, Value], dict[str, Value], list[str]]:
        """The latest answers, the last that were given blind, and the tasks whose answers are retired."""
        by_task = defaultdict(list)
        for task_id, *answer in json.loads(packed):
            by_task[task_id].append(answer)
        latest, blind, retired = {}, {}, []
        for task_id, question in self._questions:
            for label, current, independent, retirement in by_task[task_id]:
                if independent:
                    blind[question.key] = question.decode(label)
                if current:
                    latest[question.key] = question.decode(label)
                    retired += [question.key] * bool(retirement)
        return latest, blind, retired


def lines_of(study: Study, report_ids: list[int], contents: Contents) -> dict[int, Line]:
    """The export lines of these reports, by id and in that order. A hidden report's text is left out."""
    # Given a list, Django would prepare each number anew for each query, at a quarter of the whole cost.
    ids = RawSQL(",".join(f"{pk:d}" for pk in report_ids) or "NULL", ())
    unpack = _Unpacker(study, contents)
    # Final labels are read before the readings, so that none appears without the readings that it rests on.
    lines = _reports(ids, unpack, contents)
    if contents.source_ids:
        for line in lines.values():
            line["source_id"] = keys.decrypt(line["source_id"]).decode()
    if contents.metadata:
        metadata = _metadata(ids)
        for pk, line in lines.items():
            line["metadata"] = {name: metadata.get(pk, {}).get(name) for name in contents.metadata}
    if contents.answers:
        readings = _readings(ids, unpack)
        for pk, line in lines.items():
            line["annotations"] = readings[pk]
    return lines


def _packed(rows: QuerySet[Any], *columns: str) -> Subquery:
    """The rows as the text of a JSON array of arrays."""
    template = (
        "json_group_array(json_array(%(expressions)s))"
        if connection.vendor == "sqlite"
        else "COALESCE(json_agg(json_build_array(%(expressions)s))::text, '[]')"
    )
    return Subquery(rows.values(packed=Func(*columns, template=template, output_field=TextField())))


def _reports(ids: RawSQL, unpack: _Unpacker, contents: Contents) -> dict[int, Any]:
    fields = {
        "id": "report__public_id",
        **({"source_id": "report__sealed_source_id"} if contents.source_ids else {}),
        "patient": "report__patient__public_id",
        "split": "report__patient__split",
        **({"text": "text"} if contents.text else {}),
        "text_version": "number",
    }
    texts = TextVersion.objects.filter(report__in=ids, current=True).order_by("report_id")
    if contents.text:
        texts = texts.filter(report__hidden=False)
    finals = FinalLabel.objects.filter(report=OuterRef("report"), current=True)
    lines = {}
    for pk, packed, *values in texts.values_list(
        "report", _packed(finals, "task", "label", "source"), *fields.values()
    ):
        labels, sources = unpack.finals(packed)
        lines[pk] = dict(zip(fields, values, strict=True), labels=labels.copy(), label_sources=sources.copy())
    return lines


def _metadata(ids: RawSQL) -> dict[int, dict[str, Any]]:
    described = Report.objects.filter(pk__in=ids).values_list("pk", "year", "icd_codes", "metadata")
    return {
        pk: {"year": year and str(year), "icd_codes": " ".join(codes) or None, **metadata}
        for pk, year, codes, metadata in described
    }


def _readings(ids: RawSQL, unpack: _Unpacker) -> defaultdict[int, list[ExportedReading]]:
    revisions = Revision.objects.filter(annotation__report__in=ids, current=True)
    answers = Answer.objects.filter(annotation=OuterRef("annotation"))
    rows = revisions.order_by("annotation_id").values_list(
        "annotation__report",
        "annotation__annotator__username",
        _packed(answers, "task", "label", "current", "independent", "retired"),
        "annotation__assisted",
        "annotation__round__number",
        "annotation__round__kind",
        "text_version__number",
        "guideline__version",
        "unsure",
        "annotation__seconds",
        # Nearly always empty, and not worth decoding then.
        Cast("marks", TextField()),
        "annotation__assignment__earlier_shown",
    )
    readings = defaultdict(list)
    for *row, marks, earlier in rows:
        report_id, annotator, packed, assisted, number, kind, text, guideline, unsure, seconds = row
        latest, blind, retired = unpack.answers(packed)
        reading: ExportedReading = {
            "annotator": annotator,
            "answers": latest.copy(),
            "assisted": assisted,
            "round": number,
            "round_kind": kind,
            "text_version": text,
            "guideline_version": guideline,
            "unsure": unsure,
            "seconds": seconds,
        }
        if marks != "[]":
            reading["marks"] = json.loads(marks)
        if earlier:
            reading["earlier_reports"] = earlier
        if retired:
            reading["retired"] = retired.copy()
        if blind != latest:
            reading["blind_answers"] = blind.copy()
        readings[report_id].append(reading)
    return readings
