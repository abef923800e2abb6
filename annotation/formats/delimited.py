"""CSV, TSV and their relatives."""

import csv
import io
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from annotation.formats import limits
from annotation.formats.decoding import TextFile, lines_of
from annotation.formats.errors import FormatError
from annotation.formats.formulas import unguard
from annotation.formats.table import HEADER_SEARCH_ROWS, Table, find_header, grid_table

_DELIMITERS = ",;\t|"
# With one column there is no delimiter, and a comma is part of the text.
_NO_DELIMITER = "\x1f"
# Our own CSV exports have these columns, and guard any cell that could run as a formula.
_OWN_EXPORT = {"id", "patient", "split", "text_version"}

csv.field_size_limit(limits.ROW_CHARACTERS)


@dataclass(frozen=True, repr=False)
class Header:
    delimiter: str
    cells: list[str]
    row: int
    known_columns: int
    share_that_fits: float  # of the rows below, those with as many cells

    @property
    def merit(self) -> tuple[int, bool, float, int]:
        return self.known_columns, len(self.cells) > 1, self.share_that_fits, len(self.cells)


def sniff_header(head: str, expected: Collection[str]) -> Header:
    """The header, under the delimiter that makes the most sense of the file's first rows."""
    headers = []
    for delimiter in _DELIMITERS:
        rows = list(islice(csv.reader(io.StringIO(head), delimiter=delimiter), HEADER_SEARCH_ROWS))
        index, known = find_header(rows, expected)
        widths = [len(row) for row in rows[index + 1 :] if row]
        fit = widths.count(len(rows[index])) / max(1, len(widths))
        headers.append(Header(delimiter, rows[index], index + 1, known, fit))
    return max(headers, key=lambda header: header.merit)


def _has_plain_quotes(file: TextFile, header: Header) -> bool:
    """Whether quotes are ordinary characters, as databases write them between tabs or pipes.

    That is so if the file breaks the rules of quoting, and each of its lines is one whole row.
    """
    delimiter = header.delimiter
    if delimiter not in "\t|" or len(header.cells) < 2:
        return False
    if not any(f'{delimiter}"' in block or '\n"' in f"\n{block}" for block in file.blocks()):
        return False
    first = next(islice(file.lines(), header.row - 1, None), "")
    rows = (line for line in islice(file.lines(), header.row, None) if line.strip())
    if '"' in first or any(line.count(delimiter) != len(header.cells) - 1 for line in rows):
        return False
    try:
        deque(csv.reader(islice(file.lines(), header.row, None), delimiter=delimiter, strict=True), maxlen=0)
    except csv.Error:
        return True
    return False


def _grid(file: TextFile, header: Header, *, padded: bool, plain_quotes: bool) -> Iterator[list[str]]:
    delimiter = header.delimiter if len(header.cells) > 1 else _NO_DELIMITER
    number = length = 0

    def blocks() -> Iterator[str]:
        nonlocal length
        for block in file.blocks():
            if length > limits.ROW_CHARACTERS:
                cause = f"it runs past {limits.ROW_CHARACTERS:,} characters; a quote may be left open"
                raise FormatError(file.name, cause, number + 1)
            length += len(block)
            yield block

    # One iterator feeds both readers. A title may use quotes freely, but below the header a stray quote
    # would swallow the next rows, so there it is an error.
    source = lines_of(blocks())
    above = islice(csv.reader(source, delimiter=header.delimiter), header.row)
    below = csv.reader(
        source,
        delimiter=delimiter,
        skipinitialspace=padded,
        strict=True,
        quoting=csv.QUOTE_NONE if plain_quotes else csv.QUOTE_MINIMAL,
    )
    try:
        for reader in (above, below):
            for cells in reader:
                number, length = number + 1, 0
                yield cells
    except csv.Error:
        cause = 'a quote is left open or stands alone inside a quoted cell, where it must be doubled ("")'
        raise FormatError(file.name, cause, number + 1) from None


def delimited_table(file: TextFile, header: Header) -> Table:
    # Leading spaces are dropped only when the header shows `a, b`: they matter in a note's split lines.
    padded = len(header.cells) > 1 and all(cell[:1] == " " for cell in header.cells[1:])
    padded = padded and not header.cells[0].startswith(" ")
    cells = [cell.strip().strip('"') for cell in header.cells] if padded else header.cells
    grid = partial(_grid, file, header, padded=padded, plain_quotes=_has_plain_quotes(file, header))
    if _OWN_EXPORT.issubset(cells):
        return grid_table(file.name, cells, header.row, lambda: (list(map(unguard, row)) for row in grid()))
    return grid_table(file.name, cells, header.row, grid)
