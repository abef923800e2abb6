"""Excel workbooks (xlsx)."""

import datetime
import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotation.formats import limits
from annotation.formats.errors import FormatError, Unreadable
from annotation.formats.sources import Source, open_member, open_zip
from annotation.formats.table import HEADER_SEARCH_ROWS, Table, find_header, grid_table

_FILLED_CELL = re.compile(
    rb"""<(?:\w{1,20}:)?c\s[^<>]{0,200}?\br=["']([A-Z]+)(\d{1,12})["'][^<>]{0,200}(?<!/)>"""
)
_SHARED_TEXT = re.compile(rb"<si>((?:[^<]++|<(?!/?si>))*+)</si>")
_SHARED_CELL = re.compile(rb't="s"[^<>]{0,200}><v>(\d{1,9})</v>')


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
        for piece in _pieces(name, archive, member, b"si>")
        for text in _SHARED_TEXT.findall(piece)
    ]
    # The library allocates the whole rectangle, so one stray cell in a far corner would exhaust memory.
    # It also copies a shared text into every cell that uses it.
    for member in archive.infolist():
        height, last_column, text_bytes = 0, b"", 0
        for piece in _pieces(name, archive, member, b"row>"):
            if cells := _FILLED_CELL.findall(piece):
                columns, rows = map(set, zip(*cells, strict=True))
                height = max(height, *map(int, rows))
                last_column = max(last_column, *columns, key=lambda letters: (len(letters), letters))
            text_bytes += sum(lengths[n] for n in map(int, _SHARED_CELL.findall(piece)) if n < len(lengths))
        width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last_column[:9])))
        if height * width > limits.WORKBOOK_CELLS or text_bytes > limits.WORKBOOK_BYTES:
            raise too_large


def _pieces(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, tag_end: bytes) -> Iterator[bytes]:
    """A part's XML, a megabyte or so at a time, cut only after a closing tag."""
    rest = b""
    with open_member(name, archive, member) as stream:
        for block in iter(partial(stream.read, limits.MB), b""):
            piece, closing, rest = (rest + block).rpartition(b"</" + tag_end)
            yield piece + closing
            if len(rest) > limits.ROW_CHARACTERS:
                yield rest
                rest = b""
    yield rest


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
    return str(cell)


def _grid(source: Source, sheet_name: str) -> Iterator[list[str]]:
    with _damage_refused(source.name):
        sheet = CalamineWorkbook.from_filelike(_content(source)).get_sheet_by_name(sheet_name)
        if sheet.start is not None:
            for row in sheet.iter_rows():
                yield [_as_text(cell) for cell in row]


def workbook_tables(source: Source, expected: Collection[str]) -> list[Table]:
    """A table for each visible sheet that is not empty."""
    content = _content(source)
    _check_size(source.name, open_zip(source.name, content))
    content.seek(0)
    with _damage_refused(source.name):
        sheets = [
            sheet.name
            for sheet in CalamineWorkbook.from_filelike(content).sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    tables = []
    for position, sheet_name in enumerate(sheets, 1):
        if rows := list(islice(_grid(source, sheet_name), HEADER_SEARCH_ROWS)):
            index, _ = find_header(rows, expected)
            name = source.name if len(sheets) == 1 else f"{source.name}, sheet {position}"
            tables.append(grid_table(name, rows[index], index + 1, partial(_grid, source, sheet_name)))
    if not tables:
        raise Unreadable(source.name, "it is empty")
    return tables
