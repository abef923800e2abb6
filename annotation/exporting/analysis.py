"""The rows of the table for analysis: one for each report, each reading or each patient."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, QuerySet

from annotation.core import keys
from annotation.core.bulk import among, id_chunks
from annotation.exporting.patients import PlacedLine, lines_by_patient, placed_lines, roll_up
from annotation.models import FinalLabel, Patient, Report, Round, Split
from annotation.questions import Question
from annotation.questions.variables import Variable, no_or_yes
from annotation.reading.disclosure import Disclosure
from annotation.writers.analysis import UNANSWERED, AnalysisTable
from annotation.writers.shapes import Contents

REPORT, READING, PATIENT = ROWS = ("report", "reading", "patient")
_PATIENTS_A_CHUNK = 200

_PATIENT = Variable("patient", "Patient's id in this study")
_SPLIT = Variable("split", "Patient's split", labels={split: split for split in Split.values})
_DAYS = Variable("days_since_first", "Days since the patient's first report", int, note="Blank with no date.")
_SOURCES = {source: source for source in FinalLabel.Source.values}
_READING = [
    Variable("annotator", "Reader"),
    Variable("round", "Round", int),
    Variable("round_kind", "Kind of round", labels={kind: kind for kind in Round.Kind.values}),
    no_or_yes("assisted", "The reader saw a suggestion"),
    no_or_yes("unsure", "The reader was unsure"),
    Variable("seconds", "Seconds spent", float),
    Variable("guideline_version", "Version of the guideline", int),
]


@dataclass(frozen=True)
class Layout:
    """Either choice asks for the table for analysis, in place of the table that can be imported again."""

    rows: str = ""
    # Whether a label is given by its name, and not its code.
    names: bool = False


def layout_from(options: Mapping[str, Any]) -> Layout:
    return Layout(options.get("rows") or "", options.get("names", False))


def patients_of(reports: QuerySet[Report], study_id: int) -> QuerySet[Patient]:
    # The sum keeps SQLite from sorting all of the study's patients anew for each chunk.
    patients = Patient.objects.alias(owner=F("study_id") + 0).filter(owner=study_id)
    return patients.filter(Exists(reports.filter(patient=OuterRef("pk"))))


def analysis_table(
    disclosure: Disclosure, reports: QuerySet[Report], contents: Contents, rows: str
) -> AnalysisTable:
    questions = contents.asked(disclosure.study.questions.values())
    build = {REPORT: _by_report, READING: _by_reading, PATIENT: _by_patient}[rows]
    return build(disclosure, reports, contents, questions)


def _chunks(
    disclosure: Disclosure, reports: QuerySet[Report], contents: Contents
) -> Iterator[list[PlacedLine]]:
    for ids in id_chunks(reports):
        lines = placed_lines(disclosure.study, ids, contents)
        disclosure.extend(ids)
        yield lines


def _report_fields(contents: Contents) -> list[Variable]:
    return [
        Variable("id", "Report's id in this study"),
        *[Variable("source_id", "Report's id in its source", identifies=True)] * contents.source_ids,
        _PATIENT,
        _SPLIT,
        _DAYS,
        *(Variable(f"metadata_{name}", name) for name in contents.metadata),
        *[Variable("text", "Report's text")] * contents.text,
    ]


def _report_cells(placed: PlacedLine) -> list[Any]:
    line = placed.line
    return [
        line["id"],
        *([line["source_id"]] if "source_id" in line else []),
        line["patient"],
        line["split"],
        placed.days,
        *line.get("metadata", {}).values(),
        *([line["text"]] if "text" in line else []),
    ]


def _answers(questions: Sequence[Question], given: Mapping[str, Any]) -> list[Any]:
    return [given.get(question.key, UNANSWERED) for question in questions]


def _by_report(
    disclosure: Disclosure, reports: QuerySet[Report], contents: Contents, questions: list[Question]
) -> AnalysisTable:
    sources = [
        Variable(f"{q.key}_source", f"{q.title}: how it was decided", labels=_SOURCES) for q in questions
    ]
    complete = no_or_yes("complete", "Every question that applies has a final label")

    def row(placed: PlacedLine) -> list[Any]:
        labels, decided = placed.line["labels"], placed.line["label_sources"]
        return [
            *_report_cells(placed),
            *_answers(questions, labels),
            *_answers(questions, decided),
            placed.complete,
        ]

    chunks = (list(map(row, lines)) for lines in _chunks(disclosure, reports, contents))
    return AnalysisTable([*_report_fields(contents), *questions, *sources, complete], chunks)


def _by_reading(
    disclosure: Disclosure, reports: QuerySet[Report], contents: Contents, questions: list[Question]
) -> AnalysisTable:
    fields: list[Variable | Question] = [
        Variable("reading", "Reading's id: its report, round and place in the round"),
        *_report_fields(contents),
        *_READING,
        no_or_yes("revised_unblinded", "The reader changed an answer after seeing the others"),
        Variable("retired", "Questions whose answers no longer count"),
        *questions,
        no_or_yes("complete", "The report has a final label for every question that applies"),
    ]

    def rows(placed: PlacedLine) -> Iterator[list[Any]]:
        rounds: list[int] = []
        for reading in placed.line["annotations"]:
            rounds.append(reading["round"])
            yield [
                f"{placed.line['id']}-{reading['round']}-{rounds.count(reading['round'])}",
                *_report_cells(placed),
                *(reading.get(variable.name) for variable in _READING),
                "blind_answers" in reading,
                " ".join(reading.get("retired", ())) or None,
                *_answers(questions, reading["answers"]),
                placed.complete,
            ]

    chunks = _chunks(disclosure, reports, contents)
    return AnalysisTable(fields, ([row for placed in lines for row in rows(placed)] for lines in chunks))


def _by_patient(
    disclosure: Disclosure, reports: QuerySet[Report], contents: Contents, questions: list[Question]
) -> AnalysisTable:
    study = disclosure.study
    parts = [
        (
            question.key,
            name,
            replace(shape, key=f"{question.key}_{name}", title=f"{question.title}, {name}", show_if=None),
        )
        for question in questions
        for name, shape in {
            "first": question,
            **{n: s.shape for n, s in question.summaries().items()},
        }.items()
    ]
    fields: list[Variable | Question] = [
        _PATIENT,
        *[Variable("source_patient", "Patient's id in the source", identifies=True)] * contents.source_ids,
        _SPLIT,
        Variable("reports", "Reports that this row sums up", int),
        Variable("first_day", "Days from the patient's first report to the earliest of these", int),
        Variable("last_day", "Days from the patient's first report to the latest of these", int),
        *(shape for *_, shape in parts),
        no_or_yes("complete", "These are all of the patient's reports, and all are fully labelled"),
    ]

    def row(lines: list[PlacedLine], sealed: bytes | memoryview | None, in_all: int) -> list[Any]:
        rolled, days = roll_up(questions, lines), [each.days for each in lines if each.days is not None]
        return [
            lines[0].line["patient"],
            *([sealed and keys.decrypt(sealed).decode()] if contents.source_ids else []),
            lines[0].line["split"],
            len(lines),
            min(days, default=None),
            max(days, default=None),
            *(rolled.get(key, {}).get(name, UNANSWERED) for key, name, _ in parts),
            in_all == sum(each.complete for each in lines),
        ]

    def chunks() -> Iterator[list[list[Any]]]:
        patients, last = patients_of(reports, study.pk).order_by("pk"), 0
        while sealed := dict(
            patients.filter(pk__gt=last).values_list("pk", "sealed_source_id")[:_PATIENTS_A_CHUNK]
        ):
            found = lines_by_patient(study, reports, sealed, replace(contents, source_ids=False))
            kept = Report.objects.filter(patient__in=among(sealed), excluded=False)
            in_all = dict(kept.values_list("patient").annotate(Count("pk")))
            disclosure.extend([each.report_id for lines in found.values() for each in lines])
            yield [row(found[pk], sealed[pk], in_all.get(pk, 0)) for pk in sealed if pk in found]
            last = max(sealed)

    return AnalysisTable(fields, chunks())
