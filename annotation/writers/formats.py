from collections.abc import Callable, Iterator
from typing import NamedTuple

from annotation.writers.delimited import write_csv
from annotation.writers.json_lines import write_json_lines
from annotation.writers.parquet import write_parquet
from annotation.writers.shapes import FlatTable
from annotation.writers.workbook import write_workbook


class Format(NamedTuple):
    title: str
    content_type: str
    write: Callable[[FlatTable], Iterator[bytes]]
    binary: bool = False


# By file suffix.
FORMATS = {
    "jsonl": Format("JSON Lines", "application/x-ndjson", write_json_lines),
    "csv": Format("CSV", "text/csv; charset=utf-8", write_csv),
    "xlsx": Format(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_workbook, True
    ),
    "parquet": Format("Parquet", "application/vnd.apache.parquet", write_parquet, True),
}
