"""Excel workbooks. Every string is stored as a text cell, which a spreadsheet never runs."""

import tempfile
from collections.abc import Iterator
from itertools import chain
from typing import Any

from annotation.formats.workbook import CODEBOOK
from annotation.writers.shapes import Cell, FlatTable, blocks

MAX_ROWS = 1_048_575
MAX_CELL_CHARACTERS = 32_767


class DoesNotFit(Exception):
    """The table is past one of Excel's limits."""


def write_workbook(table: FlatTable) -> Iterator[bytes]:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as workbook:
            _add_sheet(workbook, "Reports", table)
            if table.codebook:
                _add_sheet(workbook, CODEBOOK, table.codebook)
        file.seek(0)
        yield from blocks(file)


def _add_sheet(workbook: Any, title: str, table: FlatTable) -> None:
    sheet = workbook.add_worksheet(title)
    # The text format keeps a cell text even after someone edits it.
    as_text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
    sheet.freeze_panes(1, 1)
    for column, name in enumerate(table.columns):
        sheet.set_column(
            column, column, 80 if name in ("text", "meaning", "remarks") else max(16, len(name) + 2)
        )
        sheet.write_string(0, column, name, bold)
    for number, row in enumerate(chain.from_iterable(table.chunks), 1):
        for column, cell in enumerate(row):
            if cell is not None and _write(sheet, number, column, cell, as_text):
                raise DoesNotFit


def _write(sheet: Any, row: int, column: int, cell: Cell, as_text: Any) -> Any:
    """Write a cell, and return the library's error number, which is 0 if the whole cell was written."""
    if not isinstance(cell, str):
        return sheet.write(row, column, cell)
    if cell.startswith("<r>") and cell.endswith("</r>"):
        # The library would take this for its own markup and copy it into the XML unescaped.
        return sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:], as_text)
    return sheet.write_string(row, column, cell, as_text)
