"""CSV: UTF-8, commas, and no cell that a spreadsheet would run."""

import csv
import io
from collections.abc import Iterable, Iterator

from annotation.formats.formulas import guard
from annotation.writers.shapes import FlatTable, Row


def csv_text(rows: Iterable[Row], line_end: str = "\r\n") -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def write_csv(table: FlatTable) -> Iterator[bytes]:
    yield csv_text([list(table.columns)]).encode()
    for rows in table.chunks:
        yield csv_text(rows).encode()
