"""Settles which row speaks for a report that an import holds more than once.

Only the standing version is passed on. Were they all stored in turn, importing the same files again would
walk each report back through its history.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotation.formats.record import Record, Retraction, Skipped, Stage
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
    FROM versions WHERE report IN (SELECT report FROM versions GROUP BY report HAVING count(*) > 1)
    WINDOW best AS (PARTITION BY report ORDER BY settled DESC, issued DESC, stage DESC, position DESC)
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
            if isinstance(item, Retraction):
                stage, content, codes = Stage.CORRECTED, None, None
            elif isinstance(item, Record) and not item.is_addendum:
                stage, content = item.stage, hash(item.text)
                codes = self.scratch.seal(item.icd_codes) if item.icd_codes else None
            else:
                self._has_addenda |= isinstance(item, Record)
                continue
            report = self.scratch.digest(item.source_id or _id_from_content(item), item.source_patient)
            file = self._files.setdefault(item.file, len(self._files))
            settled = stage != Stage.PRELIMINARY
            yield self.count, report, settled, item.issued, int(stage), content, codes, file, item.row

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
        columns = "position INTEGER PRIMARY KEY, report, settled, issued, stage, content, codes, file, row"
        database.execute(f"CREATE TABLE versions ({columns})")
        database.executemany("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", self._rows(progress))
        database.execute(_REPEATS)
        database.execute("CREATE INDEX repeats_with_codes ON repeats (report) WHERE codes IS NOT NULL")

    def __iter__(self) -> Iterator[Item]:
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
            if isinstance(item, Record) and not item.source_id:
                item = replace(item, source_id=f"{_id_from_content(item)}-{occurrence}")
            if not _is_addendum(item):
                yield item
        # An addendum needs its report to be there, wherever in the files that stood.
        if self._has_addenda:
            yield from filter(_is_addendum, self._again())

    def _all_codes(self, report: bytes) -> tuple[str, ...]:
        """A join with the diagnoses repeats a report once per code."""
        query = "SELECT codes FROM repeats WHERE report = ? AND codes IS NOT NULL ORDER BY position"
        rows = self.scratch.database.execute(query, [report])
        return tuple(dict.fromkeys(code for (sealed,) in rows for code in self.scratch.unseal(sealed)))


def _is_addendum(item: Item) -> bool:
    return isinstance(item, Record) and item.is_addendum


def _id_from_content(item: Record | Retraction) -> str:
    """Stands in for a missing id, so that the same file gives the same ids again."""
    content = f"{item.source_patient}\0{item.text}" if isinstance(item, Record) else ""
    return hashlib.sha256(content.encode()).hexdigest()[:20]
