"""Excel workbooks (xlsx)."""

import datetime
import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotation.formats import limits
from annotation.formats.errors import FormatError, Unreadable
from annotation.formats.sources import Source, open_zip
from annotation.formats.table import HEADER_SEARCH_ROWS, Table, find_header, grid_table
from annotation.formats.understanding import Understanding
from annotation.formats.workbook_xml import column_number, padded, padded_cells, pieces

_KEPT_ROWS = 600
_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,20}:)?c\s[^<>]{0,200}?\br=["']([A-Z]+)(\d{1,12})["'][^<>]{0,200}(?<!/)>"""
)
_SHARED_TEXT = re.compile(rb"<si>(.*?)(?:</si>|\Z)", re.DOTALL)
_SHARED_CELL = re.compile(rb't="s"[^<>]{0,200}><v>(\d{1,9})</v>')
# The sheet that explains our own exports, and holds no data.
CODEBOOK, CODEBOOK_COLUMNS = "Codebook", ["variable", "meaning", "code", "code_name", "remarks"]


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    too_large = FormatError(
        name,
        f"a workbook may unpack to {limits.in_words(limits.WORKBOOK_BYTES)} and span "
        f"{limits.WORKBOOK_CELLS:,} cells a sheet; save this one as CSV",
    )
    if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
        raise too_large
    lengths = [
        len(text)
        for member in archive.infolist()
        if member.filename.lower().endswith("sharedstrings.xml")
        for piece in pieces(name, archive, member, b"si>")
        for text in _SHARED_TEXT.findall(piece)
    ]
    # The library allocates the whole rectangle, so one stray cell in a far corner would exhaust memory.
    # It also copies a shared text into every cell that uses it.
    for member in archive.infolist():
        height, last_column, text_bytes = 0, b"", 0
        for piece in pieces(name, archive, member, b"row>"):
            if cells := _FILLED_CELL.findall(piece):
                columns, rows = map(set, zip(*cells, strict=True))
                height = max(height, *map(int, rows))
                last_column = max(last_column, *columns, key=lambda letters: (len(letters), letters))
            text_bytes += sum(lengths[n] for n in map(int, _SHARED_CELL.findall(piece)) if n < len(lengths))
        if height * column_number(last_column) > limits.WORKBOOK_CELLS or text_bytes > limits.WORKBOOK_BYTES:
            raise too_large


def _content(source: Source) -> io.BytesIO:
    with source.open() as stream:
        return io.BytesIO(stream.read(limits.WORKBOOK_BYTES))


@contextmanager
def _damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except (FormatError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in the library's Rust code is not an Exception
        raise Unreadable(name, "the workbook is damaged; open it in Excel and save it again") from None


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # Excel keeps 15 digits, so a longer number has lost some and must not pass for an id.
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e15 else f"{cell:.15G}"
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    # Excel's escape for a carriage return stays in a text that openpyxl has read and written again.
    return str(cell).replace("_x000D_", "\r")


def _grid(source: Source, sheet_name: str) -> Iterator[list[str]]:
    with _damage_refused(source.name):
        sheet = CalamineWorkbook.from_filelike(_content(source)).get_sheet_by_name(sheet_name)
        if sheet.start is None:
            return
        formatted = padded_cells(source.name, open_zip(source.name, _content(source)), sheet_name)
        pending = next(formatted, None)
        for index, row in enumerate(sheet.iter_rows()):
            cells = [_as_text(cell) for cell in row]
            while pending and pending[0] <= index:
                # The library gives the empty rows above the table, but not the empty columns beside it.
                column = pending[1] - sheet.start[1]
                is_number = 0 <= column < len(row) and not isinstance(row[column], str)
                if is_number and pending[0] == index and cells[column].isdigit():
                    cells[column] = padded(cells[column], pending[2])
                pending = next(formatted, None)
            yield cells


def _grid_from(first_rows: list[list[str]], source: Source, sheet_name: str) -> Iterator[list[str]]:
    """A sheet's rows, with the first ones cached so that a preview does not parse the sheet again."""
    yield from first_rows
    if len(first_rows) == _KEPT_ROWS:
        yield from islice(_grid(source, sheet_name), _KEPT_ROWS, None)


def workbook_tables(source: Source, expected: Collection[str], understood: Understanding) -> list[Table]:
    """A table for each visible sheet that is not empty."""
    content = _content(source)
    _check_size(source.name, open_zip(source.name, content))
    content.seek(0)
    with _damage_refused(source.name):
        listed = CalamineWorkbook.from_filelike(content).sheets_metadata
        worksheets = [sheet for sheet in listed if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    if hidden := len(worksheets) - len(sheets):
        understood.leave_out("hidden sheets", hidden)
    if CODEBOOK in sheets[1:] and next(_grid(source, CODEBOOK), None) == CODEBOOK_COLUMNS:
        sheets.remove(CODEBOOK)
    tables = []
    for position, sheet_name in enumerate(sheets, 1):
        if rows := list(islice(_grid(source, sheet_name), _KEPT_ROWS)):
            index, _ = find_header(rows[:HEADER_SEARCH_ROWS], expected)
            name = source.name if len(sheets) == 1 else f"{source.name}, sheet {position}"
            table = grid_table(name, rows[index], index + 1, partial(_grid_from, rows, source, sheet_name))
            tables.append(replace(table, title=sheet_name if len(sheets) > 1 else source.stem))
    if not tables:
        raise Unreadable(source.name, "it is empty")
    return tables
