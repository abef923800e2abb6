"""CSV: UTF-8, commas, and no cell that a spreadsheet would run."""

import csv
import io
from collections.abc import Iterable, Iterator

from annotation.formats.formulas import guard
from annotation.writers.shapes import Row, Table


def write_csv(table: Table) -> Iterator[bytes]:
    yield _encode([list(table.columns)])
    yield from map(_encode, table.chunks)


def _encode(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()
