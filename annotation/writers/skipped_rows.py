"""The list of an import's skipped rows, for a spreadsheet."""

from collections.abc import Iterable, Iterator

from annotation.core.chunks import chunked
from annotation.formats.record import Skipped
from annotation.writers.delimited import csv_text


def as_csv(rows: Iterable[Skipped]) -> Iterator[str]:
    yield "\ufeff" + csv_text([("file", "row", "reason")])
    yield from map(csv_text, chunked((row.file, row.row, row.reason) for row in rows))
