"""The table for analysis: one row for each report, reading or patient, and one plain value in each column."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from annotation.questions import Question
from annotation.questions.variables import Variable
from annotation.writers.codebook import codebook, with_conditions
from annotation.writers.shapes import FlatTable, Row

# Stands in a row for a question with no answer. None is an answer: "not stated".
UNANSWERED = object()
# Stata's limit, which is the shortest.
_LONGEST_NAME = 32
_KEPT_END = 14
# What Stata, SPSS or R keeps for itself.
_RESERVED = re.compile(
    "all|and|break|by|byte|double|else|eq|float|for|function|ge|gt|if|in|int|le|long|lt|ne|next|not|or|repeat"
    r"|str\d+|to|using|while|with"
)


@dataclass(frozen=True, repr=False)
class AnalysisTable:
    """A row has a value for each field. The first names the row, and the last says if it is complete."""

    fields: Sequence[Variable | Question]
    chunks: Iterable[Sequence[Sequence[Any]]]


@dataclass(frozen=True, repr=False)
class DescribedTable:
    """`chunks` can be read once."""

    variables: Sequence[Variable]
    chunks: Iterable[Sequence[Row]]

    def flat(self) -> FlatTable:
        columns = {variable.name: variable.type for variable in self.variables}
        return FlatTable(columns, self.chunks, codebook(self.variables))


class Names:
    """Gives out column names that are all different, and that Stata, SPSS, R and REDCap all take."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def give(self, wanted: str) -> str:
        stem = "_".join(re.findall("[a-z0-9]+", wanted.lower()))
        if _RESERVED.fullmatch(stem):
            stem += "_answer"
        if len(stem) > _LONGEST_NAME:
            # The end tells one column of a question from the next.
            stem = f"{stem[: _LONGEST_NAME - _KEPT_END - 1].rstrip('_')}_{stem[-_KEPT_END:].lstrip('_')}"
        suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
        names = (stem[: _LONGEST_NAME - len(suffix)].rstrip("_") + suffix for suffix in suffixes)
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name


def numbers_for(labels: Mapping[str, str]) -> dict[str, int]:
    """By code. Codes that are all whole numbers keep their values, and others are counted from 1."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", code) for code in labels):
        return {code: int(code) for code in labels}
    return {code: number for number, code in enumerate(labels, 1)}


def described(table: AnalysisTable, *, names: bool = False, numbers: bool = False) -> DescribedTable:
    """A label is given by its code, or else by its name or by a number."""
    questions = {field.key: field for field in table.fields if isinstance(field, Question)}
    sources, variables, given = [], [], Names()
    for place, field in enumerate(table.fields):
        spread = (
            [field] if isinstance(field, Variable) else with_conditions(questions, field, field.variables())
        )
        for variable in spread:
            shown = variable.labels if names else numbers_for(variable.labels) if numbers else {}
            sources.append((place, variable.cell, shown))
            variable = replace(variable, name=given.give(variable.name))
            if shown:
                labels = {str(shown[code]): name for code, name in variable.labels.items()}
                variable = replace(variable, labels=labels, type=str if names else int)
            variables.append(variable)

    def cells(row: Sequence[Any]) -> Iterator[Any]:
        for place, cell_of, shown in sources:
            cell = None if row[place] is UNANSWERED else cell_of(row[place])
            yield shown[str(cell)] if shown and cell is not None else cell

    return DescribedTable(variables, ([list(cells(row)) for row in rows] for rows in table.chunks))
