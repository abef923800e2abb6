"""What a person needs to see of a table to say which column holds what."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from annotation.formats.errors import FormatError
from annotation.formats.extra_columns import explain_columns
from annotation.formats.layouts import Choices, suggest_layout
from annotation.formats.mapped_table import MappedTable
from annotation.formats.reports import ReportFiles
from annotation.formats.table import Table, value_of

_SAMPLE_ROWS = 50
_SHOWN_ROWS = 3
_CHARACTERS = 160

# Of some cells' values, those that are the id of a withdrawn patient or of one of their reports.
FindWithdrawn = Callable[[Collection[str]], Collection[str]]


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
    # The keys of the columns that a person must decide on.
    unclear: Collection[str]
    # Whether the import could go on with `suggested` left as it is.
    is_ready: bool
    # Whether it stands for every table in the upload.
    is_only_kind: bool


def preview_of(files: ReportFiles, find_withdrawn: FindWithdrawn) -> Preview:
    """Preview the first table that raises a question, or else the first that holds reports."""
    mapped: Sequence[MappedTable] = ()
    with suppress(FormatError):
        mapped = files.mapped_tables
    main = max(mapped, key=lambda each: bool(each.questions)) if mapped else _guessed(files)
    table, layout, suggested = main.table, main.layout, main.layout.columns
    columns = columns_of(table, find_withdrawn, suggested.id)
    if layout.closing_text:
        suggested = replace(suggested, text=(*suggested.text, layout.closing_text))
    return Preview(
        table.name,
        layout.name,
        columns,
        suggested,
        unclear={question.column for question in main.questions},
        is_ready=bool(mapped) and not main.questions,
        is_only_kind=len(mapped) == len(files.tables)
        and all(m.table.columns == table.columns for m in mapped),
    )


def _guessed(files: ReportFiles) -> MappedTable:
    """A fallback for files that need the user's help: the widest table, with its longest column as text."""
    table = max(files.tables, key=lambda table: len(table.columns))
    layout, rows = suggest_layout(table, files.choices), table.sample(_SAMPLE_ROWS)
    if not layout.columns.text and not layout.closing_text:
        longest = max(table.columns, key=lambda key: sum(len(row.get(key, "")) for row in rows))
        layout = replace(layout, columns=replace(layout.columns, text=(longest,)))
    return MappedTable(table, *explain_columns(table, layout, files.study, text_is_chosen=False))


def columns_of(table: Table, find_withdrawn: FindWithdrawn, id_key: str = "") -> list[Column]:
    rows = _rows_to_show(table, id_key, find_withdrawn)
    return [Column(key, name, _samples(rows, key)) for key, name in table.columns.items()]


def _rows_to_show(table: Table, id_key: str, find_withdrawn: FindWithdrawn) -> list[dict[str, str]]:
    """The rows to preview.

    The patient column is not yet known, so a withdrawn id in any column hides a row.
    """
    rows = table.sample(_SAMPLE_ROWS)
    withdrawn = set(find_withdrawn({value_of(cell) for row in rows for cell in row.values()} - {""}))
    hidden = [row for row in rows if not withdrawn.isdisjoint(map(value_of, row.values()))]
    # A record of several rows may name its patient in only one.
    hidden_ids = {row[id_key] for row in hidden if row.get(id_key)}
    return [row for row in rows if row not in hidden and row.get(id_key) not in hidden_ids]


def _samples(rows: Sequence[dict[str, str]], key: str) -> list[str]:
    cells = [cell for row in rows if (cell := " ".join(row.get(key, "")[: 4 * _CHARACTERS].split()))]
    return [cell[:_CHARACTERS] + "…" * (len(cell) > _CHARACTERS) for cell in cells[:_SHOWN_ROWS]]
