"""Tables of a document that is read on paper, in a terminal or in a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.writers import shapes
from annotation.writers.delimited import write_csv


class IntervalCell(NamedTuple):
    """A figure with its 95% interval: one cell on paper, and three columns in CSV."""

    value: float | None
    low: float | None = None
    high: float | None = None
    percent: bool = False

    def __str__(self) -> str:
        if self.value is None:
            return "–"
        if self.low is None or self.high is None:
            return self._number(self.value)
        return f"{self._number(self.value)} ({self._number(self.low)} to {self._number(self.high)})"

    def _number(self, value: float) -> str:
        """Format a figure. A value short of 1 never prints as 1, which would claim perfection."""
        if value < 1:
            value = min(value, 0.999 if self.percent else 0.99)
        return f"{value:z.1%}" if self.percent else f"{value:z.2f}"


Cell = str | int | IntervalCell | None


def shown(cell: Cell) -> str:
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)


@dataclass
class PrintedTable:
    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # How many columns, from the left, hold words. The rest hold figures.
    words: int = 1
    notes: list[str] = field(default_factory=list)
    # Said in place of a table with no rows. Without it, such a table is left out.
    empty: str = ""

    @property
    def cells(self) -> list[list[str]]:
        """As printed: a first column that repeats the row above is left blank."""
        rows = [[shown(cell) for cell in row] for row in self.rows]
        return [
            ["" if self.words > 1 and above[:1] == row[:1] else row[0], *row[1:]]
            for above, row in zip([[], *rows], rows, strict=False)
        ]

    def as_text(self) -> str:
        if not self.rows:
            return f"{self.title}\n  {self.empty}" if self.empty else ""
        lines = [list(self.columns), *self.cells]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = [f"  {'  '.join(map(str.ljust, line, widths))}".rstrip() for line in lines]
        return "\n".join([self.title, *body, *(f"  {note}" for note in self.notes)])

    def flat(self) -> tuple[list[str], list[list[shapes.Cell]]]:
        """Columns and rows of plain values, each estimate spread over three columns."""
        spread = [
            any(isinstance(row[i], IntervalCell) for row in self.rows) for i in range(len(self.columns))
        ]
        columns = [
            name
            for column, wide in zip(self.columns, spread, strict=True)
            for name in ((column, f"{column}, low", f"{column}, high") if wide else (column,))
        ]
        rows = [
            [value for cell, wide in zip(row, spread, strict=True) for value in _values(cell, wide)]
            for row in self.rows
        ]
        return columns, rows

    def as_csv(self) -> bytes:
        columns, rows = self.flat()
        return b"".join(write_csv(shapes.FlatTable(dict.fromkeys(columns, str), [rows])))


def _values(cell: Cell, wide: bool) -> list[shapes.Cell]:
    if isinstance(cell, IntervalCell):
        return [None if value is None else round(value, 4) for value in (cell.value, cell.low, cell.high)]
    return [cell, None, None] if wide else [cell]
