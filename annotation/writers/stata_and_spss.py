"""Stata and SPSS files with value labels, by pyreadstat, which is an optional extra."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from annotation.core.errors import Invalid
from annotation.writers.analysis import AnalysisTable, DescribedTable, described
from annotation.writers.shapes import blocks

# The library takes a whole table at once, so these bound its memory.
MAX_ROWS = 250_000
MAX_TEXT_BYTES = 500 * 2**20
_LONGEST_SPSS_TEXT = 32_767


def write_stata(table: AnalysisTable) -> Iterator[bytes]:
    import pyreadstat

    return _write(pyreadstat.write_dta, described(table, numbers=True), title_bytes=80, label_bytes=32_000)


def write_spss(table: AnalysisTable) -> Iterator[bytes]:
    import pyreadstat

    found = described(table, numbers=True)
    measures = {
        each.name: "ordinal" if each.ordered else "nominal" if each.labels or each.type is str else "scale"
        for each in found.variables
    }
    formats = {each.name: "F8.0" for each in found.variables if each.type is int}
    options = {"variable_measure": measures, "variable_format": formats, "row_compress": True}
    return _write(pyreadstat.write_sav, found, 255, 120, _LONGEST_SPSS_TEXT, **options)


def _write(
    write: Callable[..., None],
    table: DescribedTable,
    title_bytes: int,
    label_bytes: int,
    text_bytes: int = MAX_TEXT_BYTES,
    **options: Any,
) -> Iterator[bytes]:
    """The table is read here and now, so that a refusal comes before the first byte."""
    frame = _frame(table, text_bytes)
    titles = {each.name: _cut(each.caption, title_bytes) for each in table.variables}
    labels = {
        each.name: {int(code): _cut(name, label_bytes) for code, name in each.labels.items()}
        for each in table.variables
        if each.labels
    }

    def written() -> Iterator[bytes]:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "table")
            write(frame, str(path), column_labels=titles, variable_value_labels=labels, **options)
            with path.open("rb") as file:
                yield from blocks(file)

    return written()


def _frame(table: DescribedTable, text_bytes: int) -> Any:
    import pandas

    columns: list[list[Any]] = [[] for _ in table.variables]
    widths = [0] * len(columns)
    for number, row in enumerate(chain.from_iterable(table.chunks), 1):
        for place, cell in enumerate(row):
            columns[place].append(cell)
            if isinstance(cell, str):
                widths[place] = max(widths[place], len(cell.encode()))
        # Every cell of a column is stored as wide as its widest.
        if max(widths) > text_bytes or number * sum(widths) > MAX_TEXT_BYTES:
            raise Invalid("The texts are too long for this format. Leave the text out.", "format")
    types = {int: "Int32", float: "float64"}
    return pandas.DataFrame(
        {
            each.name: pandas.Series([cell or "" for cell in cells], dtype="string")
            if each.type is str
            else pandas.Series(cells, dtype=types[each.type])
            for each, cells in zip(table.variables, columns, strict=True)
        }
    )


def _cut(words: str, most: int) -> str:
    """The middle goes, since the end tells one column of a question from the next."""
    data = words.encode()
    if len(data) <= most:
        return words
    half = (most - 3) // 2
    return (data[:half] + b"..." + data[-half:]).decode(errors="ignore")
