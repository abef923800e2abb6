"""Settles which row speaks for a report that an import holds more than once.

Only the standing version is passed on. Were they all stored in turn, importing the same files again would
walk each report back through its history.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from annotation.formats.record import FHIR_ID, Record, Retraction, Skipped, Stage
from annotation.formats.scratch import Scratch

Item = Record | Skipped

# An import that fits in this much memory is not parsed a second time.
KEPT_BYTES = 48 * 1024 * 1024
_RECORD_BYTES = 1000

_REPEATS = """
    CREATE TABLE repeats AS
    SELECT position, content, codes, report,
           row_number() OVER (PARTITION BY report ORDER BY position) AS occurrence,
           first_value(position) OVER best AS standing
    FROM versions JOIN (
        SELECT report, min(issued) > '' AS all_timed FROM versions GROUP BY report HAVING count(*) > 1
    ) USING (report)
    WINDOW best AS (
        PARTITION BY report
        ORDER BY settled DESC, generation DESC, CASE WHEN all_timed THEN issued END DESC,
                 CASE WHEN NOT all_timed THEN content IS NULL END DESC, stage DESC, position DESC
    )
"""
_WITHDRAWN = """
    CREATE TABLE withdrawn AS
    SELECT versions.report FROM versions LEFT JOIN repeats USING (position)
    WHERE versions.content IS NULL AND coalesce(standing, position) = position
"""


class Versions:
    def __init__(self, items: Callable[[], Iterable[Item]], scratch: Scratch) -> None:
        self.items, self.scratch = items, scratch
        self.count = 0
        self._has_addenda = False
        self._kept: list[Item] | None = []
        self._kept_size = 0
        self._files: dict[str, int] = {}

    def _rows(self, progress: Callable[[int], None]) -> Iterator[tuple[Any, ...]]:
        for item in self.items():
            self.count += 1
            self._keep(item)
            if self.count % 1000 == 0:
                progress(self.count)
            self._has_addenda |= _is_addendum(item)
            if isinstance(item, Retraction):
                stage, content, codes = Stage.CORRECTED, None, None
            elif isinstance(item, Record) and (item.lineage or not item.is_addendum):
                # Two documents may say the same, and the later one's id must still be known.
                stage, content = item.stage, hash((item.text, item.lineage))
                codes = self.scratch.seal(item.icd_codes) if item.icd_codes else None
            else:
                continue
            report = self.scratch.digest(*_identity(item))
            file = self._files.setdefault(item.file, len(self._files))
            rank = stage != Stage.PRELIMINARY, len(item.lineage), item.issued, int(stage)
            yield self.count, report, *rank, content, codes, file, item.row

    def _keep(self, item: Item) -> None:
        self._kept_size += _RECORD_BYTES + (sys.getsizeof(item.text) if isinstance(item, Record) else 0)
        if self._kept is None or self._kept_size > KEPT_BYTES:
            self._kept = None
        else:
            self._kept.append(item)

    def _again(self) -> Iterable[Item]:
        return self.items() if self._kept is None else self._kept

    def survey(self, progress: Callable[[int], None]) -> None:
        database = self.scratch.database
        columns = "report, settled, generation, issued, stage, content, codes, file, row"
        database.execute(f"CREATE TABLE versions (position INTEGER PRIMARY KEY, {columns})")
        database.executemany(f"INSERT INTO versions VALUES (?{', ?' * 9})", self._rows(progress))
        database.execute(_REPEATS)
        if self._has_addenda:
            database.execute(_WITHDRAWN)
            database.execute("CREATE INDEX withdrawn_reports ON withdrawn (report)")
        database.execute("CREATE INDEX repeats_with_codes ON repeats (report) WHERE codes IS NOT NULL")

    def __iter__(self) -> Iterator[Item]:
        yield from filterfalse(_is_addendum, self._settled())
        # An addendum needs its report to be there, wherever in the files that stood.
        if self._has_addenda:
            yield from filter(_is_addendum, self._settled())

    def _settled(self) -> Iterator[Item]:
        """Every item, with those that another version outranks turned into skipped rows."""
        files = list(self._files)
        repeats = self.scratch.database.execute(
            """SELECT repeats.position, repeats.report, occurrence, repeats.content IS best.content,
                      best.content IS NULL, best.file, best.row
               FROM repeats JOIN versions AS best ON best.position = standing ORDER BY 1"""
        )
        repeat = next(repeats, None)
        for position, item in enumerate(self._again(), 1):
            occurrence = 1
            if repeat and repeat[0] == position:
                _, report, occurrence, is_standing, withdrawn, file, row = repeat
                repeat = next(repeats, None)
                if not is_standing and isinstance(item, Record | Retraction) and item.source_id:
                    where = f"row {row}" if files[file] == item.file else f"{files[file]}, row {row},"
                    fate = "withdraws it" if withdrawn else "holds a later version with the same id"
                    item = Skipped(item.file, item.row, f"{where} {fate}")
                elif isinstance(item, Record) and item.source_id and occurrence == 1:
                    item = replace(item, icd_codes=self._all_codes(report))
            if isinstance(item, Record) and item.is_addendum and self._is_withdrawn(item):
                item = Skipped(item.file, item.row, "it is an addendum to a report that the source withdrew")
            if isinstance(item, Record) and not item.source_id:
                item = replace(item, source_id=f"{_id_from_content(item)}-{occurrence}")
            yield item

    def _is_withdrawn(self, addendum: Record) -> bool:
        report = self.scratch.digest(*_identity(replace(addendum, is_addendum=False)))
        return bool(
            self.scratch.database.execute("SELECT 1 FROM withdrawn WHERE report = ?", [report]).fetchone()
        )

    def _all_codes(self, report: bytes) -> tuple[str, ...]:
        """Collect each report's diagnosis codes, since a database join repeats the report once per code."""
        query = "SELECT codes FROM repeats WHERE report = ? AND codes IS NOT NULL ORDER BY position"
        rows = self.scratch.database.execute(query, [report])
        return tuple(dict.fromkeys(code for (sealed,) in rows for code in self.scratch.unseal(sealed)))


def _is_addendum(item: Item) -> bool:
    return isinstance(item, Record | Retraction) and item.is_addendum


def _identity(item: Record | Retraction) -> tuple[str, ...]:
    """What the versions of one report, or of one addendum, have in common."""
    authority = item.patient_numbers[0].authority.partition("&")[0] if item.patient_numbers else ""
    addendum = item.lineage[0] if item.is_addendum else ""
    patient = item.source_patient, "" if authority == FHIR_ID else authority
    return item.source_id or _id_from_content(item), addendum, *patient


def _id_from_content(item: Record | Retraction) -> str:
    """An id derived from the text, for a report with none, so that the same file gives the same ids."""
    content = f"{item.source_patient}\0{item.text}" if isinstance(item, Record) else ""
    return hashlib.sha256(content.encode()).hexdigest()[:20]
