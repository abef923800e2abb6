"""For REDCap: a zip of a data dictionary, and the records in the form that its import tool takes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotation.questions import Question
from annotation.questions.variables import Variable
from annotation.writers.analysis import UNANSWERED, AnalysisTable, Names
from annotation.writers.delimited import write_csv
from annotation.writers.shapes import Cell, FlatTable, Row
from annotation.writers.zipped import zipped

_FORM = "overread"
_STATUS = f"{_FORM}_complete"
_UNVERIFIED, _COMPLETE = 1, 2
_DICTIONARY = (
    *("Variable / Field Name", "Form Name", "Section Header", "Field Type", "Field Label"),
    *("Choices, Calculations, OR Slider Labels", "Field Note", "Text Validation Type OR Show Slider Number"),
    *("Text Validation Min", "Text Validation Max", "Identifier?", "Branching Logic (Show field only if...)"),
    *("Required Field?", "Custom Alignment", "Question Number (surveys only)", "Matrix Group Name"),
    *("Matrix Ranking?", "Field Annotation"),
)


@dataclass(frozen=True)
class _Field:
    # Where a row has its value.
    place: int
    variable: Variable
    # REDCap's code for each of ours.
    codes: Mapping[str, str]
    has_ticks: bool = False
    logic: str = ""

    def columns(self) -> dict[str, Callable[[Any], Cell]]:
        name, cell = self.variable.name, self.variable.cell
        if self.has_ticks:
            return {f"{name}___{_in_column(theirs)}": _ticked(code) for code, theirs in self.codes.items()}
        return {name: (lambda value: self.codes[str(cell(value))]) if self.codes else cell}

    def test(self, code: str) -> str:
        name, theirs = self.variable.name, self.codes[code]
        return f"[{name}({theirs})] = '1'" if self.has_ticks else f"[{name}] = '{theirs}'"

    def definition(self) -> Row:
        each = self.variable
        plain = "notes" if each.name == "text" else "text"
        kind = "checkbox" if self.has_ticks else "radio" if self.codes else plain
        choices = (
            f"{self.codes[code]}, {_words(name).replace('|', '/')}" for code, name in each.labels.items()
        )
        return [
            *(each.name, _FORM, "", kind, _words(each.title), " | ".join(choices), _words(each.unit)),
            *({int: "integer", float: "number"}.get(each.type, ""), *each.bounds, "y" * each.identifies),
            *(self.logic, *[""] * 6),
        ]


def write_redcap(table: AnalysisTable) -> Iterator[bytes]:
    fields = _fields(table)
    columns = {name: (field.place, cell) for field in fields for name, cell in field.columns().items()}

    def record(row: Sequence[Any]) -> Row:
        cells = [None if row[place] is UNANSWERED else cell(row[place]) for place, cell in columns.values()]
        return [*cells, _COMPLETE if row[-1] else _UNVERIFIED]

    records = (list(map(record, rows)) for rows in table.chunks)
    definitions = [field.definition() for field in fields]
    return zipped(
        {
            "dictionary.csv": _with_mark(FlatTable(dict.fromkeys(_DICTIONARY, str), [definitions])),
            "records.csv": _with_mark(FlatTable(dict.fromkeys([*columns, _STATUS], str), records)),
        }
    )


def _with_mark(table: FlatTable) -> Iterator[bytes]:
    """REDCap's own files start with a byte-order mark, which keeps Excel from spoiling their accents."""
    yield "\ufeff".encode()
    yield from write_csv(table)


def _fields(table: AnalysisTable) -> list[_Field]:
    names, by_key = Names([_STATUS]), {}
    fields: list[_Field] = []
    for place, source in enumerate(table.fields[:-1]):
        has_ticks = isinstance(source, Question) and bool(source.names) and not source.categorical
        if isinstance(source, Variable):
            variables = [source if place else replace(source, name="record_id")]
        else:
            variables = [source.whole()] if has_ticks else source.variables()
            by_key[source.key] = len(fields)
        for each in variables:
            fields.append(_Field(place, replace(each, name=names.give(each.name)), _codes(each), has_ticks))

    def logic(field: _Field) -> str:
        source = table.fields[field.place]
        if not isinstance(source, Question) or source.show_if is None:
            return ""
        return " or ".join(map(fields[by_key[source.show_if.task]].test, source.show_if.labels))

    return [replace(field, logic=logic(field)) for field in fields]


def _codes(variable: Variable) -> dict[str, str]:
    """Our own codes if REDCap takes them all, and otherwise numbers from 1."""
    codes = variable.labels
    if len(set(map(_in_column, codes))) == len(codes) and all(
        re.fullmatch(r"-[1-9][0-9]*|[1-9][0-9]*|0|[A-Za-z][A-Za-z0-9_]*", code) for code in codes
    ):
        return {code: code for code in codes}
    return {code: str(number) for number, code in enumerate(codes, 1)}


def _in_column(code: str) -> str:
    return code.lower().replace("-", "_")


def _ticked(code: str) -> Callable[[Any], Cell]:
    return lambda ticks: int(code in ticks)


def _words(text: str) -> str:
    """On one line, and with nothing that REDCap would take for a tag."""
    return re.sub(r"<(?=[A-Za-z/!?])", "&lt;", " ".join(text.split()))
