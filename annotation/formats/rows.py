"""A table's rows as records."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from annotation.formats.dates import Ambiguous, DateOrder, infer_order, minute_of, parse_date
from annotation.formats.errors import AmbiguousDates, BadValue
from annotation.formats.layouts import Layout
from annotation.formats.markup import plain_text
from annotation.formats.record import SPLITS, UNKNOWN_SPLIT, Record, Retraction, Skipped
from annotation.formats.table import Row, Table, value_of
from annotation.formats.understanding import Understanding

_SPLIT_NAMES = {"training": "train", "val": "dev", "valid": "dev", "validation": "dev", "testing": "test"}
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
# R writes 100000 as 1e+05, and does so only where no digit is lost.
_ROUND_NUMBER_FROM_R = re.compile(r"[1-9]e\+0[5-9]")
_ICD_SEPARATOR = re.compile(r"""[\s,;|\[\]"']+""")
# What a spreadsheet leaves of a cell that it took for a formula, in any language, or that was too narrow.
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[A-ZÄÖÜ/0_]{2,12}[!?]|#N/[AD]|#NV|#{4,}|Err:\d{3}")
_NO_TEXT = {"NULL", "\\N", "NA", "<NA>", "NaN", "nan", "null"}
# Taken for an id, any of these would make one patient of many.
_NO_PATIENT = {"unknown", "unk", "missing", "-", "--", "?", "."}
_MARKUP_STARTS = ("{\\rtf", "<!doctype html", "<html", "<body", "<div", "<p>", "<p ")
_ESCAPED_LINE_END = re.compile(r"(?:\\r)?\\n")
# In a Windows path or in RTF, a backslash before an "n" is no line break.
_PATH_OR_MARKUP = re.compile(r"\\[^\Wnrt\d]\w\w|\b[C-H]:\\[a-z]")


def _identifier_in(cell: str, what: str) -> str:
    value = value_of(cell)
    if "+" in value and _ROUNDED_NUMBER.fullmatch(value):
        if _ROUND_NUMBER_FROM_R.fullmatch(value):
            return str(int(float(value)))
        raise BadValue(f"a spreadsheet rounded its {what} to the form 1.2E+11; export the column as text")
    return "" if value.startswith(("#", "Err:")) and _SPREADSHEET_ERROR.fullmatch(value) else value


def id_in(cell: str) -> str:
    if value := _identifier_in(cell, "id"):
        return value
    raise BadValue("its id is empty")


def split_in(cell: str) -> str:
    split = value_of(cell).lower()
    split = _SPLIT_NAMES.get(split, split)
    if split and split not in SPLITS:
        raise BadValue(UNKNOWN_SPLIT)
    return split


class RowReader:
    def __init__(self, table: Table, layout: Layout, understood: Understanding) -> None:
        self.table, self.layout, self.columns, self.understood = table, layout, layout.columns, understood
        # A header may end in a delimiter that its rows lack. A JSON object may lack any key.
        named = [place for place, name in enumerate(table.columns.values(), 1) if name != f"Column {place}"]
        self._width = max(named, default=0) if table.header_row else 0
        self._has_short_rows = False

    def rows(self) -> Iterator[Row | Skipped]:
        """The table's rows, with a warning if a text seems to have broken out of its cell."""
        for row in self.table.rows():
            if not self._has_short_rows and not isinstance(row, Skipped) and len(row[1]) < self._width:
                self._has_short_rows = True
                self.understood.note(
                    f"{self.table.name}, row {row[0]} is short: it has fewer cells than the header. If a "
                    "text has a line break and no quotes, the report there or in the row above is cut. Check "
                    "the file for more such rows."
                )
            yield row

    def __iter__(self) -> Iterator[Record | Skipped]:
        if self.layout.repeats.keys() and self.columns.id:
            return self._redcap_records()
        return (row if isinstance(row, Skipped) else self.record(*row) for row in self.rows())

    def _redcap_records(self) -> Iterator[Record | Skipped]:
        """Records from a REDCap export: a report for each event and instance, the first under the record's
        id.
        """
        repeats, columns = self.layout.repeats, self.columns
        is_record_id = columns.id == next(iter(self.table.columns))
        first_rows: dict[int, int] = {}
        record_id = ""
        shared: dict[str, str] = {}
        for row in self.rows():
            if isinstance(row, Skipped):
                yield row
                continue
            number, cells = row
            # The patient's name and number stand once, in the row of the forms that do not repeat.
            if (this_id := next(iter(cells.values()))) != record_id:
                record_id, shared = this_id, {}
            shared |= {key: cells[key] for key in (columns.patient, *columns.identifying) if cells.get(key)}
            record = self.record(
                number, cells | {key: cell for key, cell in shared.items() if key != columns.id}
            )
            if is_record_id and isinstance(record, Record) and record.text.strip():
                row_id = repeats.row_id(record.source_id, cells)
                later = repeats.is_later_instance(cells)
                if later or first_rows.setdefault(hash(record.source_id), hash(row_id)) != hash(row_id):
                    record = replace(record, source_id=row_id)
            yield record

    def _is_broken_off(self, cells: dict[str, str]) -> bool:
        """Whether a short row is the rest of the text above it."""
        lacks_text = self.columns.text and not any(key in cells for key in self.columns.text)
        return bool(lacks_text) or " " in cells.get(self.columns.id, " ").strip()

    def _patient(self, cell: str) -> str:
        patient = _identifier_in(cell, "patient id")
        if patient and patient.lower() not in _NO_PATIENT:
            return patient
        self.understood.leave_out("patient ids that are empty or unknown")
        return ""

    def record(self, number: int, cells: dict[str, str]) -> Record | Skipped:
        columns, name = self.columns, self.table.name
        try:
            if len(cells) < self._width and self._is_broken_off(cells):
                raise BadValue(
                    "it is short, with fewer cells than the header; the report above it may be cut at a line "
                    "break that lacks its quotes"
                )
            source_id = id_in(cells.get(columns.id, "")) if columns.id else ""
            patient = self._patient(cells.get(columns.patient, "")) if columns.patient else ""
            if self.layout.retracted and value_of(cells.get(self.layout.retracted, "")) == "1":
                return Retraction(name, number, "the source marks it as entered in error", source_id, patient)
            codes = (
                code for key in columns.icd for code in _ICD_SEPARATOR.split(value_of(cells.get(key, "")))
            )
            return Record(
                source_id,
                self._text(cells),
                patient,
                split_in(cells.get(columns.split, "")) if columns.split else "",
                self._date(number, cells) if columns.date else None,
                tuple(dict.fromkeys(code.upper() for code in codes if code)),
                {
                    self.table.columns[key].removeprefix("metadata."): value
                    for key in columns.metadata
                    if (value := cells.get(key, "").strip())
                },
                tuple(
                    (kind, value)
                    for key, kind in columns.identifying.items()
                    if (value := value_of(cells.get(key, "")))
                ),
                name,
                number,
                minute=minute_of(value_of(cells.get(columns.date, ""))) if columns.date else None,
            )
        except BadValue as error:
            return Skipped(name, number, str(error))

    def _text_in(self, cell: str) -> str:
        if self.layout.is_own_export:
            return cell
        if len(cell) < 20:
            if _SPREADSHEET_ERROR.fullmatch(cell.strip()):
                raise BadValue(
                    "a spreadsheet replaced its text with an error, such as #NAME?; export it again"
                )
            # A line of a split note may be any few letters.
            if cell in ({"NULL", "\\N"} if self.layout.line else _NO_TEXT):
                return ""
        if not self.layout.line and cell[:100].lstrip().lower().startswith(_MARKUP_STARTS):
            self.understood.note(f"{self.table.name}: texts in HTML or RTF were made plain.")
            return plain_text(cell)
        # This is how a workbook spells a carriage return, and scripts copy it into CSV files.
        if "_x000D_" in cell:
            cell = cell.replace("_x000D_\n", "\n").replace("_x000D_", "\n")
        if "\\n" in cell and "\n" not in cell.strip() and not _PATH_OR_MARKUP.search(cell):
            self.understood.note(f"{self.table.name}: line breaks written as \\n were read as line breaks.")
            return _ESCAPED_LINE_END.sub("\n", cell).replace("\\t", "\t")
        return cell

    def _headed(self, key: str, text: str) -> str:
        """Put a column's name before its text as a heading, so that the section can be found again."""
        title = self.table.columns[key].replace("_", " ")
        return text if text.lower().startswith(f"{title.lower()}:") else f"{title.upper()}:\n{text}"

    def _text(self, cells: dict[str, str]) -> str:
        parts = {key: self._text_in(cells.get(key, "")) for key in self.columns.text}
        if len(parts) == 1:
            text = "".join(parts.values())
        else:
            text = "\n\n".join(self._headed(key, part.strip()) for key, part in parts.items() if part.strip())
        for key in self.columns.more_text:
            more = self._text_in(cells.get(key, "")).strip()
            if " ".join(more.split()) not in " ".join(text.split()):
                text = f"{text.rstrip()}\n\n{self._headed(key, more)}".lstrip()
        return text

    @cached_property
    def _date_order(self) -> DateOrder:
        rows = (row[1] for row in self.table.rows() if not isinstance(row, Skipped))
        return self.columns.date_order or infer_order(cells.get(self.columns.date, "") for cells in rows)

    def _date(self, number: int, cells: dict[str, str]) -> datetime.date | None:
        value = value_of(cells.get(self.columns.date, ""))
        if not value:
            return None
        try:
            with suppress(Ambiguous):
                return parse_date(value, self.columns.date_order)
            if self._date_order:
                return parse_date(value, self._date_order)
        except BadValue:
            self.understood.leave_out("dates that could not be read, whose reports were kept")
            return None
        cause = (
            f'the dates in "{self.table.columns[self.columns.date]}" are ambiguous: the day or the month '
            "could come first. Say which (--date-order day-first or month-first)"
        )
        raise AmbiguousDates(self.table.name, cause, number)
