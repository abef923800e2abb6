"""The list of an import's skipped rows, for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from annotation.formats.record import Skipped


def as_csv(rows: Iterable[Skipped]) -> Iterator[str]:
    yield "\ufefffile,row,reason\r\n"
    for row in rows:
        # A file's name is the user's text, and a reason may begin with one. Neither may run as a formula.
        file, reason = (text if text[:1].isalnum() else f"'{text}" for text in (row.file, row.reason))
        line = io.StringIO()
        csv.writer(line).writerow([file, row.row, reason])
        yield line.getvalue()
