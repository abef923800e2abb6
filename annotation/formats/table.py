"""Rows under a header, whether they come from delimited text, a sheet or JSON objects."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from annotation.formats import limits
from annotation.formats.errors import FormatError
from annotation.formats.record import Skipped

Row = tuple[int, dict[str, str]]
HEADER_SEARCH_ROWS = 50
REPEATS_HEADER = "it repeats the header"
_PUNCTUATION = re.compile(r"[\W_]+")
# How databases, R and pandas write an empty cell.
_NOTHING = {"", "null", "na", "n/a", "#n/a", "nan", "none", "\\n", "<na>", "nat"}


class _Blank(str):
    """A blank cell that can be told from others by `is`."""


# What JSON's null and [] become in a table. To most columns they are blanks, but each can also be an answer.
NULL, EMPTY_LIST = _Blank(), _Blank()


class Structured(str):
    """A JSON list that holds more than strings. As a cell it is its strings, one on each line."""

    items: list[object]


def column_key(name: str) -> str:
    """What a column's name is compared by: `Report Text`, `report_text` and `ReportText` are one."""
    return _PUNCTUATION.sub("", name.casefold())


def value_of(cell: str) -> str:
    """A short cell without padding, the `="007"` that keeps zeros in a spreadsheet, or pandas's `.0`."""
    value = cell.replace("\0", "").strip()
    if value.endswith(".0") and value[:-2].isdigit():
        return value[:-2]
    if value.startswith('="') and value.endswith('"'):
        return value[2:-1]
    return "" if value.lower() in _NOTHING else value


@dataclass(frozen=True, repr=False)
class Table:
    """`rows()` starts from the top each time, and gives each row's number and its cells by column key."""

    name: str
    columns: dict[str, str]  # key to name, in the file's order
    rows: Callable[[], Iterator[Row | Skipped]]
    repeated: frozenset[str] = frozenset()
    header_row: int | None = None
    # The name of its sheet or file. It may be a person's, so messages use `name`.
    title: str = ""

    def sample(self, count: int) -> list[dict[str, str]]:
        return [row[1] for row in islice(self.rows(), count) if not isinstance(row, Skipped)]

    def names(self, keys: Iterable[str]) -> list[str]:
        return [self.columns[key] for key in keys if key in self.columns]


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> tuple[int, int]:
    """The header's index among a table's first rows, and how many of the expected column keys it has."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = [
        len({key for cell in row if len(cell) < 200 and (key := column_key(cell)) in expected})
        for row in rows
    ]
    best = max(range(len(rows)), key=lambda index: (known[index], -index))
    if known[best] > 1:
        return best, known[best]
    # A title or a note above the header is narrower than the rows below.
    widths = Counter(width for width in filled if width)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    first = next(index for index, width in enumerate(filled) if width >= usual)
    # A header may leave some columns unnamed, as pandas does its index.
    has_gaps = len(rows[best]) >= usual and (filled[best] > 1 or not "".join(rows[best][:1]).strip())
    if known[best] and not known[first] and (filled[best] >= usual or has_gaps):
        return best, known[best]
    return first, known[first]


def grid_table(
    name: str, header: Sequence[str], header_row: int, grid: Callable[[], Iterable[list[str]]]
) -> Table:
    """A table over rows of cells. Rows are numbered as a spreadsheet would show them."""
    if len(header) > limits.COLUMNS:
        raise FormatError(name, f"it has more than {limits.COLUMNS:,} columns", header_row)
    columns: dict[str, str] = {}
    repeated = set()
    for position, cell in enumerate(header, 1):
        title = " ".join(cell.split()) if column_key(cell) else f"Column {position}"
        while column_key(title) in columns:
            repeated.add(column_key(title))
            title = f"{title} (column {position})"
        columns[column_key(title)] = title
    keys, width = list(columns), len(columns)

    def rows() -> Iterator[Row | Skipped]:
        for number, cells in enumerate(grid(), 1):
            check_row_count(name, number)
            if number <= header_row or not any(map(str.strip, cells)):
                continue
            if len(cells) > width and any(map(str.strip, cells[width:])):
                yield Skipped(name, number, "it has more cells than the header; a text may lack its quotes")
            elif cells[1:] == header[1:] and column_key(cells[0]) == column_key(header[0]):
                yield Skipped(name, number, REPEATS_HEADER)
            else:
                yield number, dict(zip(keys, cells, strict=False))

    return Table(name, columns, rows, frozenset(repeated), header_row)


def check_row_count(name: str, count: int) -> None:
    if count > limits.ROWS:
        raise FormatError(name, f"it has more than {limits.ROWS:,} rows; split it")
