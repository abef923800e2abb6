"""Parquet, by pyarrow, which is an optional extra."""

import io
from collections.abc import Iterator, Sequence
from itertools import chain
from math import nan

from annotation.core.chunks import chunked
from annotation.writers.shapes import Cell, FlatTable

_ROWS_PER_GROUP = 5000


def write_parquet(table: FlatTable) -> Iterator[bytes]:
    import pyarrow
    import pyarrow.parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    schema = pyarrow.schema((name, types[kind]) for name, kind in table.columns.items())
    # The writer counts offsets itself, so what it has written can be sent and forgotten.
    pending = io.BytesIO()
    with pyarrow.parquet.ParquetWriter(pending, schema) as writer:
        for rows in chunked(chain.from_iterable(table.chunks), _ROWS_PER_GROUP):
            columns = map(_typed, table.columns.values(), zip(*rows, strict=True))
            writer.write_table(pyarrow.table(list(columns), schema=schema))
            yield pending.getvalue()
            pending.seek(0)
            pending.truncate()
    yield pending.getvalue()


def _typed(kind: type, cells: Sequence[Cell]) -> Sequence[Cell]:
    """A column of numbers cannot hold the words "not stated", so there they are NaN, and a blank is null."""
    return [nan if isinstance(cell, str) else cell for cell in cells] if kind is float else cells
