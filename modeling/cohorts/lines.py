"""A cohort as lines and tables. Showing them to anyone needs `disclosure.disclose`.

`labels` holds only what people decided, under the names that `import-labels` reads. Predictions stand apart
under `suggestions`, which it never reads, so one cannot come back in as a final label.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from django.db.models import Count

from annotation.core import keys
from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.exporting.lines import CHUNK, lines_of
from annotation.exporting.patients import lines_by_patient, roll_up
from annotation.exporting.selection import Selection, selected
from annotation.models import FinalLabel, Patient, Study, SuggestionSource
from annotation.writers.shapes import Contents, FlatTable, Row
from modeling.cohorts.blocks import Block
from modeling.cohorts.queries import FINAL, PREDICTED, Census, Filter, sift
from modeling.cohorts.rows import NO_LABEL
from modeling.models import Classification
from modeling.versions.kinds import kind_of

# By report id or patient id, in that order.
Lines = dict[int, dict[str, Any]]


def report_lines(
    classification: Classification, wanted: Filter, contents: Contents, after: int = 0, size: int = CHUNK
) -> Iterator[Lines]:
    for block, passes, *_ in sift(classification, wanted, after):
        for rows in chunked(np.flatnonzero(passes).tolist(), size):
            yield _report_lines(classification.source, block, rows, contents)


def _report_lines(source: SuggestionSource, block: Block, rows: list[int], contents: Contents) -> Lines:
    ids, kind = block.reports[rows].tolist(), kind_of(source)
    has_spread = kind.gives_probabilities
    lines: Lines = {pk: dict(line) for pk, line in lines_of(block.study, ids, contents).items()}
    for line in lines.values():
        line["origins"], line["suggestions"] = dict(line.pop("label_sources")), {}
    for key, task in block.study.targets.items():
        finals = (
            block.final(key)[rows].tolist() if task.tick or task.question.show_if else [NO_LABEL] * len(ids)
        )
        codes, mark = list(task.names), {"by_rules": True} if key in kind.answered_by_rules else {}
        labels, spreads = block.predicted(key)[rows].tolist(), block.probabilities(key)[rows].tolist()
        for pk, final, label, spread in zip(ids, finals, labels, spreads, strict=True):
            if pk not in lines or key in lines[pk]["labels"]:
                continue
            if 0 <= final < len(codes) and task.question.key in lines[pk]["labels"]:
                lines[pk]["labels"][key] = codes[final]
                lines[pk]["origins"][key] = lines[pk]["origins"][task.question.key]
            elif final == NO_LABEL and 0 <= label < len(codes):
                lines[pk]["origins"][key] = PREDICTED
                lines[pk]["suggestions"][key] = {
                    "source": source.name,
                    "label": codes[label],
                    **({"probabilities": dict(zip(codes, spread, strict=True))} if has_spread else {}),
                    **mark,
                }
    return lines


def name_labels(study: Study, lines: Lines) -> None:
    """Put each label's name in place of its code. Probabilities stay under the codes."""
    names = {key: each.names for asked in (study.questions, study.targets) for key, each in asked.items()}

    def named(key: str, label: Any) -> Any:
        if isinstance(label, list):
            return [named(key, code) for code in label]
        # Numbers and texts have no name, nor has a label that was added or removed during the download.
        return names.get(key, {}).get(label, label)

    for line in lines.values():
        line["labels"] = {key: named(key, label) for key, label in line["labels"].items()}
        for key, suggestion in line["suggestions"].items():
            suggestion["label"] = named(key, suggestion["label"])


def report_table(study: Study, chunks: Iterable[Lines], contents: Contents) -> FlatTable:
    names = ["id", *["source_id"] * contents.source_ids, "patient", "split", *["text"] * contents.text]
    columns: dict[str, type] = {**dict.fromkeys(names, str), "text_version": int}
    tasks = {key: list(task.names) for key, task in study.targets.items()}
    for key, codes in tasks.items():
        columns |= {f"origins.{key}": str, f"labels.{key}": str, f"suggestions.{key}.label": str}
        columns |= {f"suggestions.{key}.probabilities.{code}": float for code in codes}
    others = [question for question in contents.asked(study.questions.values()) if not question.categorical]
    columns |= {f"labels.{question.key}": question.cell_type for question in others}
    columns |= {"suggestions.source": str, **{f"metadata.{name}": str for name in contents.metadata}}

    def row(line: dict[str, Any]) -> Row:
        cells, source = [*(line[name] for name in names), line["text_version"]], None
        for key, codes in tasks.items():
            cells += [line["origins"].get(key), line["labels"].get(key)]
            if suggestion := line["suggestions"].get(key):
                given = {} if suggestion.get("by_rules") else suggestion.get("probabilities", {})
                spread = [given.get(code) for code in codes]
                cells += [suggestion["label"], *spread]
                source = suggestion["source"]
            else:
                cells += [None] * (1 + len(codes))
        cells += [
            each.cell(line["labels"][each.key]) if each.key in line["labels"] else None for each in others
        ]
        return [*cells, source, *(line["metadata"][name] for name in contents.metadata)]

    return FlatTable(columns, ([row(line) for line in lines.values()] for lines in chunks))


def patient_lines(census: Census, contents: Contents, after: int = 0, size: int = CHUNK) -> Iterator[Lines]:
    ids = census.patients(after)
    for start in range(0, len(ids), size):
        patients = Patient.objects.filter(pk__in=among(ids[start : start + size].tolist()), withdrawn_at=None)
        lines: Lines = {}
        for pk, public_id, split, sealed in patients.order_by("pk").values_list(
            "pk", "public_id", "split", "sealed_source_id"
        ):
            classified, passing, by_people = census.reports_of(pk)
            lines[pk] = {
                "patient": public_id,
                **(
                    {"source_patient": sealed and keys.decrypt(sealed).decode()}
                    if contents.source_ids
                    else {}
                ),
                "split": split,
                "origin": FINAL if by_people >= census.wanted.min_reports else PREDICTED,
                "reports": classified,
                "matching_final": by_people,
                "matching_predicted": passing - by_people,
                "source": census.classification.source.name if census.classification.pk else "",
            }
        if census.classification.study.second_reader_since:
            labels = FinalLabel.objects.filter(
                report__patient__in=among(list(lines)), current=True, source=FinalLabel.Source.WITH_MODEL
            )
            resting = dict(labels.values_list("report__patient").annotate(Count("report", distinct=True)))
            for pk, line in lines.items():
                line["reports_with_model"] = resting.get(pk, 0)
        yield lines


def roll_up_into(study: Study, lines: Lines, contents: Contents) -> None:
    """Give each patient's line the roll-up of their final labels."""
    theirs = lines_by_patient(study, selected(study, Selection("all")), lines, contents)
    questions = contents.asked(study.questions.values())
    for pk, line in lines.items():
        line["labels"] = roll_up(questions, theirs.get(pk, []))


def patient_table(study: Study, chunks: Iterable[Lines], contents: Contents) -> FlatTable:
    columns: dict[str, type] = {
        **dict.fromkeys(["patient", *["source_patient"] * contents.source_ids, "split", "origin"], str),
        **dict.fromkeys(["reports", "matching_final", "matching_predicted"], int),
        **({"reports_with_model": int} if study.second_reader_since else {}),
        "source": str,
    }
    return FlatTable(
        columns, ([[line[name] for name in columns] for line in lines.values()] for lines in chunks)
    )
