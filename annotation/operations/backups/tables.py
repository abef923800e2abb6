"""A table's rows as JSON arrays, one a line, in a form that is the same from SQLite and from PostgreSQL.

Bytes are in base64, times in UTC with no zone, and a JSON column is its text.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from typing import Any

from django.db import connection
from django.db.models import AutoField, Model

from annotation.core.chunks import chunked

_ROWS_AT_ONCE = 100


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime) and value.tzinfo:
        return str(value.astimezone(UTC).replace(tzinfo=None))
    if isinstance(value, date):
        return str(value)
    raise TypeError(f"A backup has no form for {type(value).__name__}.")


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_plain).encode


def column_types(model: type[Model]) -> dict[str, str]:
    return {str(field.column): field.get_internal_type() for field in model._meta.local_concrete_fields}


def _quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def dump(model: type[Model], columns: list[str]) -> Iterator[bytes]:
    # In order of id, so that a restored table lies on the disk as one that grew.
    table, order = _quoted(model._meta.db_table), _quoted(str(model._meta.pk.column))
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {_quoted(*columns)} FROM {table} ORDER BY {order}")
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            yield "".join([f"{_encode(row)}\n" for row in rows]).encode()


def _rows(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    types = column_types(model)
    binary = [place for place, column in enumerate(columns) if types[column] == "BinaryField"]
    for line in lines:
        row = json.loads(line)
        for place in binary:
            if row[place] is not None:
                row[place] = base64.b64decode(row[place])
        yield row


def load(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> None:
    into, rows = f"{_quoted(model._meta.db_table)} ({_quoted(*columns)})", _rows(model, columns, lines)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        for chunk in chunked(rows, _ROWS_AT_ONCE):
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(columns))})", chunk)


def last_id(model: type[Model]) -> int | None:
    """The highest id ever given in a table, since audit events still name the ids of erased rows."""
    table, key = model._meta.db_table, model._meta.pk
    if not isinstance(key, AutoField):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, key.column]
            )
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        return cursor.fetchone()[0] or None


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            arguments = (table, model._meta.pk.column, last)
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", arguments)
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
