"""Reports spread over many rows, in any order and perhaps in several files, as Epic Clarity gives them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from annotation.formats import limits
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.record import Record, Skipped
from annotation.formats.rows import RowReader, id_in
from annotation.formats.scratch import Scratch
from annotation.formats.table import REPEATS_HEADER, value_of

_BODY, _CLOSING = 0, 1


def _number(cell: str) -> float | None:
    try:
        number = float(value_of(cell).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class SplitLines:
    """Sorts the rows of all such tables once, then yields one record per report, at its first row."""

    def __init__(self, readers: Sequence[RowReader], scratch: Scratch) -> None:
        self.readers, self.scratch = readers, scratch
        self.rows_joined = 0
        self._sorted = False

    def _lines(self) -> Iterator[tuple[Any, ...]]:
        for table, reader in enumerate(self.readers):
            layout, keys = reader.layout, reader.layout.keys()
            for row in reader.rows():
                if isinstance(row, Skipped) and row.reason != REPEATS_HEADER:
                    raise FormatError(row.file, f"{row.reason}. A report would lose this line", row.row)
                if isinstance(row, Skipped):
                    yield self._unusable(table, row.row, row.reason)
                    continue
                number, cells = row
                try:
                    source_id = id_in(cells.get(layout.columns.id, ""))
                except BadValue as error:
                    yield self._unusable(table, number, str(error))
                    continue
                line = _number(cells.get(layout.line, ""))
                revision = _number(cells.get(layout.contact, "")) if layout.contact else 0
                if line is None or revision is None:
                    # Sorts first, and so costs the whole report: it must not be stored with a line missing.
                    line, revision = 0, math.inf
                self.rows_joined += 1
                sealed = self.scratch.seal({key: cells.get(key, "") for key in keys})
                yield self.scratch.digest(layout.name, source_id), revision, line, table, number, sealed

    def _unusable(self, table: int, number: int, reason: str) -> tuple[Any, ...]:
        return None, 0, 0, table, number, reason

    def _sort(self) -> None:
        database = self.scratch.database
        database.execute("CREATE TABLE lines (report, revision, line, source, number, content)")
        database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?)", self._lines())
        database.execute("CREATE INDEX lines_in_order ON lines (report, revision DESC, line)")
        self._sorted = True

    def __iter__(self) -> Iterator[Record | Skipped]:
        if not self._sorted:
            self._sort()
        database = self.scratch.database
        for table, number, reason in database.execute(
            "SELECT source, number, content FROM lines WHERE report IS NULL"
        ):
            yield Skipped(self.readers[table].table.name, number, reason)
        reports = """SELECT report, min(rowid), source, number FROM lines
                     WHERE report IS NOT NULL GROUP BY 1 ORDER BY 2"""
        for report, _, table, number in database.execute(reports):
            name = self.readers[table].table.name
            try:
                yield replace(self._join(report), file=name, row=number)
            except BadValue as error:
                yield Skipped(name, number, str(error))

    def _join(self, report: bytes) -> Record:
        rows = self.scratch.database.execute(
            "SELECT revision, line, source, number, content FROM lines WHERE report = ? ORDER BY 1 DESC, 2",
            [report],
        )
        revision, latest = next(groupby(rows, key=lambda row: row[0]))
        if revision == math.inf:
            raise BadValue(f"row {next(latest)[3]} of its report has no line number or contact date")
        parts: dict[int, dict[float, str]] = {_BODY: {}, _CLOSING: {}}
        codes: dict[str, None] = {}
        identifiers: dict[tuple[str, str], None] = {}
        records: list[Record] = []
        length, has_body_table = 0, False
        for _, line, table, number, sealed in latest:
            reader, cells = self.readers[table], self.scratch.unseal(sealed)
            record = reader.record(number, cells)
            if isinstance(record, Skipped):
                raise BadValue(record.reason)
            if not records or (record.source_patient and not records[0].source_patient):
                records = [record]
            # A join with the diagnoses repeats each line once per code.
            codes |= dict.fromkeys(record.icd_codes)
            identifiers |= dict.fromkeys(record.identifiers)
            texts = {_BODY: record.text} if reader.columns.text else {}
            has_body_table |= bool(texts)
            if key := reader.layout.closing_text:
                texts[_CLOSING] = "" if cells[key] == "NULL" else cells[key]
            for part, text in texts.items():
                length += 0 if line in parts[part] else len(text)
                if parts[part].setdefault(line, text) != text:
                    raise BadValue(f"its line {line:g} appears twice, with different text")
            if length > limits.REPORT_CHARACTERS:
                raise BadValue(f"its text is longer than {limits.REPORT_CHARACTERS:,} characters")
        for lines in parts.values():
            for expected, line in enumerate(lines, 1):
                if line != expected:
                    raise BadValue(f"its line {expected} is missing")
        return replace(
            records[0],
            text=reader.layout.joiner.join(
                text for lines in parts.values() for text in lines.values() if text
            ),
            icd_codes=tuple(codes),
            identifiers=tuple(identifiers),
            # An impression imported alone must not take the place of a narrative imported before.
            is_addendum=not has_body_table,
        )
