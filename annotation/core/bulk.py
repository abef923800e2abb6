"""Statements over many rows, without the ORM's work on each value, which costs more than the database's."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from django.db import connection, models
from django.db.models.expressions import RawSQL

from annotation.core.chunks import chunked

_ROWS_A_STATEMENT = 50


def id_chunks(rows: models.QuerySet[Any], size: int = 500) -> Iterator[list[int]]:
    """The rows' ids, in order and in chunks. No cursor stays open, so a slow consumer holds nothing."""
    ids, last = rows.order_by("pk").values_list("pk", flat=True), 0
    while chunk := list(ids.filter(pk__gt=last)[:size]):
        yield chunk
        last = chunk[-1]


def insert(
    model: type[models.Model], columns: str, rows: Sequence[tuple[Any, ...]], **shared: Any
) -> list[int]:
    """Insert rows in bulk and return their ids in order. Values are in database form (JSON as text).

    Every other field has one value for all the rows: that in `shared`, or its default.
    """
    assert connection.in_atomic_block
    names, template = columns.split(), model(**shared)
    others = {
        str(field.column): value
        for field in model._meta.concrete_fields
        if field.column not in names and not field.primary_key
        if (value := field.get_db_prep_save(getattr(template, field.attname), connection)) is not None
    }
    constants, quote = tuple(others.values()), connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, [*names, *others]))}) VALUES "
    placeholders = f"({', '.join(['%s'] * (len(names) + len(others)))})"
    ids: list[int] = []
    with connection.cursor() as cursor:
        for size, chunks in groupby(chunked(rows, _ROWS_A_STATEMENT), key=len):
            statement = start + ", ".join([placeholders] * size)
            batches = [[value for row in chunk for value in row + constants] for chunk in chunks]
            if connection.vendor == "sqlite":
                # The caller's transaction is the only writer, so its ids follow one another.
                cursor.executemany(statement, batches)
                [last] = cursor.execute("SELECT last_insert_rowid()").fetchone()
                ids += range(last - size * len(batches) + 1, last + 1)
                continue
            for values in batches:
                cursor.execute(f"{statement} RETURNING id", values)
                ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def among(values: Collection[object]) -> RawSQL | list[object]:
    """A long list of values for `field__in=`, passed to the database without conversion."""
    return RawSQL(", ".join(["%s"] * len(values)), list(values)) if values else []


def refresh_statistics() -> None:
    """Run ANALYZE after a bulk write. PostgreSQL would plan for small tables until autovacuum came."""
    if connection.vendor != "postgresql":
        return
    ours = connection.introspection.django_table_names(only_existing=True)
    with connection.cursor() as cursor:
        for table in map(connection.ops.quote_name, ours):
            # A table recorded as empty would be joined row by row while the next import fills it.
            if cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


@contextmanager
def tuned_for_bulk() -> Iterator[None]:
    """Tune this process's connection for writing many rows."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            # Indexes on hashes are written all over, and a chunk's pages overflow the usual 2 MB.
            cursor.execute("PRAGMA cache_size = -64000")
    # Otherwise the collector walks all of Django's objects again every few thousand rows.
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
