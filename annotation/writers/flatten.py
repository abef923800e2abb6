"""Export lines as a table, laid out so that `import` and `import-labels` read it back."""

from collections.abc import Iterable, Iterator, Sequence

from annotation.questions import Question, Values
from annotation.writers.codebook import codebook_of_questions
from annotation.writers.shapes import Cell, Contents, FlatTable, Line, Row

FINAL = "final"
_READING_COLUMNS: dict[str, type] = {
    "round": int,
    "round_kind": str,
    "assisted": bool,
    "unsure": bool,
    "seconds": float,
    "guideline_version": int,
    "retired": str,
}


def flatten(chunks: Iterable[Sequence[Line]], questions: Iterable[Question], contents: Contents) -> FlatTable:
    """A row per report or, with answers, a row per reading and then one for the report's final labels."""
    tasks = {question.key: question for question in contents.asked(questions)}
    names = ["id", *["source_id"] * contents.source_ids, "patient", "split", *["text"] * contents.text]
    columns: dict[str, type] = {
        **dict.fromkeys(names, str),
        "text_version": int,
        **({"annotator": str} if contents.answers else {}),
        **{key: question.cell_type for key, question in tasks.items()},
        **{f"label_sources.{key}": str for key in tasks},
        **(_READING_COLUMNS if contents.answers else {}),
        **{f"metadata.{name}": str for name in contents.metadata},
    }
    no_sources, no_reading = [None] * len(tasks), [None] * len(_READING_COLUMNS)

    def cells(answers: Values) -> list[Cell]:
        return [question.cell(answers[key]) if key in answers else None for key, question in tasks.items()]

    def rows(line: Line) -> Iterator[Row]:
        report: list[Cell] = [line[name] for name in names]  # type: ignore[literal-required]
        finals = [*cells(line["labels"]), *map(line["label_sources"].get, tasks)]
        metadata = [line["metadata"][name] for name in contents.metadata]
        if not contents.answers:
            yield [*report, line["text_version"], *finals, *metadata]
            return
        for reading in line["annotations"]:
            yield [
                *report,
                reading["text_version"],
                reading["annotator"],
                *cells(reading["answers"]),
                *no_sources,
                reading["round"],
                reading["round_kind"],
                reading["assisted"],
                reading["unsure"],
                reading["seconds"],
                reading["guideline_version"],
                " ".join(reading.get("retired", ())) or None,
                *metadata,
            ]
        yield [*report, line["text_version"], FINAL, *finals, *no_reading, *metadata]

    return FlatTable(
        columns,
        ([row for line in chunk for row in rows(line)] for chunk in chunks),
        codebook_of_questions(tasks.values()),
    )
