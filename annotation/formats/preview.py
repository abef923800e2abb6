"""What a person needs to see of a table to say which column holds what."""

from dataclasses import dataclass, replace
from itertools import islice

from annotation.formats.layouts import Choices, suggest_layout
from annotation.formats.record import Skipped
from annotation.formats.reports import ReportFiles
from annotation.formats.table import Table

_ROWS = 3
_CHARACTERS = 160


@dataclass(frozen=True, repr=False)
class Column:
    key: str
    name: str
    samples: list[str]


@dataclass(frozen=True, repr=False)
class Preview:
    file: str
    layout: str
    columns: list[Column]
    suggested: Choices


def _main_table(files: ReportFiles) -> Table:
    """The first table with text to offer, rather than a workbook's cover sheet."""
    with_text = (table for table in files.tables if suggest_layout(table, files.choices).columns.text)
    return next(with_text, None) or max(files.tables, key=lambda table: len(table.columns))


def needs_mapping(files: ReportFiles) -> bool:
    """False when the layout is a known one, or when names alone account for every column."""
    table = _main_table(files)
    layout = suggest_layout(table, files.choices)
    return not layout.name and not (layout.columns.text and layout.keys() >= table.columns.keys())


def preview_of(files: ReportFiles) -> Preview:
    table = _main_table(files)
    rows = [row[1] for row in islice(table.rows(), 50) if not isinstance(row, Skipped)]
    columns = []
    for key, name in table.columns.items():
        cells = [cell for row in rows if (cell := " ".join(row.get(key, "")[: 4 * _CHARACTERS].split()))][
            :_ROWS
        ]
        columns.append(Column(key, name, [c[:_CHARACTERS] + "…" * (len(c) > _CHARACTERS) for c in cells]))
    layout = suggest_layout(table, files.choices, offer=True)
    suggested = layout.columns
    if layout.closing_text:
        suggested = replace(suggested, text=(*suggested.text, layout.closing_text))
    elif not suggested.text:
        longest = max(columns, key=lambda column: sum(map(len, column.samples)))
        suggested = replace(suggested, text=(longest.key,))
    return Preview(table.name, layout.name, columns, suggested)
