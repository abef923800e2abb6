"""Inserting many rows at a tenth of the cost of `bulk_create`, which prepares every value of every row."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models

from annotation.chunks import chunked


def insert(
    model: type[models.Model], columns: str, rows: Sequence[tuple[Any, ...]], **shared: Any
) -> list[int]:
    """Returns the new ids in order. `rows` give the named columns as the database takes them (JSON as text).

    Every other field has one value for all the rows: that in `shared`, or its default.
    """
    names, template = columns.split(), model(**shared)
    others = [f for f in model._meta.concrete_fields if f.column not in names and not f.primary_key]
    constants = tuple(
        field.get_db_prep_save(getattr(template, field.attname), connection) for field in others
    )
    quote = connection.ops.quote_name
    listed = ", ".join(map(quote, [*names, *(str(field.column) for field in others)]))
    start = f"INSERT INTO {quote(model._meta.db_table)} ({listed}) VALUES "
    placeholders = f"({', '.join(['%s'] * (len(names) + len(others)))})"
    ids: list[int] = []
    with connection.cursor() as cursor:
        for chunk in chunked(rows, 250):
            values = [value for row in chunk for value in row + constants]
            cursor.execute(f"{start}{', '.join([placeholders] * len(chunk))} RETURNING id", values)
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids
