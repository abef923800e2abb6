"""SQL written by hand, for the few statements that every reading runs. Everything else uses the ORM.

The ORM takes longer to write one of these than the database takes to run it, and PostgreSQL takes longer to
plan it. Here the text is made once, PostgreSQL keeps the plan, and writes travel together.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.utils import CursorWrapper
from django.db.models import Model
from django.db.models.base import ModelState

from annotation.core.chunks import chunked

POSTGRESQL = connection.vendor == "postgresql"
# A statement with more values is bulk work. Its plan is not kept, and it travels alone.
MOST_VALUES = 1000
_ROWS_AN_INSERT = 50
_PARAMETER = re.compile(r"(?<![:\w]):(\w+)")
_ALL_COLUMNS = re.compile(r"\b(\w+)\.\*")


class Statement(NamedTuple):
    text: str
    values: Sequence[Any]


class Template:
    """SQL with parameters such as `:study`. A list stands for its items, as in `IN (:reports)`."""

    def __init__(self, text: str) -> None:
        self._source = text

    @cached_property
    def _parts(self) -> list[str]:
        return _PARAMETER.split(" ".join(self._text().split()))

    def _text(self) -> str:
        return self._source

    def bind(self, **given: Any) -> Statement:
        parts, values = self._parts.copy(), []
        for place in range(1, len(parts), 2):
            value = given[parts[place]]
            if isinstance(value, datetime):
                value = connection.ops.adapt_datetimefield_value(value)
            items = value if isinstance(value, list) else [value]
            parts[place] = ", ".join(["%s"] * len(items)) or "NULL"
            values += items
        return Statement("".join(parts), values)


class Query(Template):
    """A SELECT. Each `alias.*` at the start of its list gives one model instance, or None from an outer join.

    The instances of a row are joined to each other, as by `select_related`, and shared between rows.
    Columns named in `defer`, such as "text.spans", are loaded only if they are used. Other values come as
    the database gives them.
    """

    def __init__(self, text: str, defer: str = "") -> None:
        super().__init__(text)
        self._deferred = defer.split()

    @cached_property
    def _tables(self) -> dict[str, "_Table"]:
        models = {model._meta.db_table: model for model in apps.get_models()}
        named = re.findall(r"(?:FROM|JOIN) (\w+) (\w+)", self._source)
        by_alias = {alias: models[table] for table, alias in named}
        return {
            alias: _Table(by_alias[alias], alias, self._deferred)
            for alias in _ALL_COLUMNS.findall(self._source)
        }

    @cached_property
    def _joins(self) -> list[tuple[int, Any, int]]:
        tables = list(enumerate(self._tables.values()))
        return [
            (child, field, parent)
            for child, table in tables
            for field in table.fields
            for parent, other in tables
            if field.related_model is other.model
        ]

    def _text(self) -> str:
        return _ALL_COLUMNS.sub(lambda match: self._tables[match[1]].columns, self._source)

    def all(self, **given: Any) -> list[list[Any]]:
        with executed(self.bind(**given)) as cursor:
            known: dict[tuple[str, object], Any] = {}
            return [self._built(row, known, cursor.db) for row in cursor.fetchall()]

    def first(self, **given: Any) -> list[Any] | None:
        return next(iter(self.all(**given)), None)

    def column(self, **given: Any) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in self.all(**given)]

    def value(self, **given: Any) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(**given)), None)

    def _built(self, row: Sequence[Any], known: dict[tuple[str, object], Any], database: Any) -> list[Any]:
        built, start = [], 0
        for alias, table in self._tables.items():
            values = row[start : (start := start + len(table.fields))]
            if (key := (alias, values[table.key])) not in known:
                known[key] = table.instance(list(values), database)
            built.append(known[key])
        for child, field, parent in self._joins:
            if built[child] and built[parent] and getattr(built[child], field.attname) == built[parent].pk:
                field.set_cached_value(built[child], built[parent])
        return [*built, *row[start:]]


class _Table:
    def __init__(self, model: type[Model], alias: str, deferred: Collection[str]) -> None:
        self.model = model
        self.fields: list[Any] = [
            f for f in model._meta.concrete_fields if f"{alias}.{f.name}" not in deferred
        ]
        self.columns = ", ".join(f'{alias}."{field.column}"' for field in self.fields)
        self._names = [field.attname for field in self.fields]
        self.key = self.fields.index(model._meta.pk)
        self._converters = [
            (place, convert, column)
            for place, column in enumerate(field.get_col(alias) for field in self.fields)
            for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
        ]

    def instance(self, values: list[Any], database: Any) -> Any:
        if values[self.key] is None:
            return None
        for place, convert, column in self._converters:
            values[place] = convert(values[place], column, database)
        # As unpickling does. `Model.__init__` takes several times as long, and sets nothing more.
        instance, state = object.__new__(self.model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        vars(instance).update(zip(self._names, values, strict=True), _state=state)
        return instance


@contextmanager
def executed(statement: Statement) -> Iterator[CursorWrapper]:
    with connection.cursor() as cursor:
        if POSTGRESQL and len(statement.values) <= MOST_VALUES:
            import psycopg

            # Django's own cursor writes the values into the text, so that no two statements are alike.
            cursor.cursor = psycopg.Cursor(cursor.connection)
        cursor.execute(*statement)
        yield cursor


def write(statements: Sequence[Statement]) -> None:
    """Run writes as one statement where the database can.

    None may rest on another's result or change the same row. Foreign keys are checked only at the commit.
    """
    values = [value for statement in statements for value in statement.values]
    if POSTGRESQL and len(statements) > 1 and len(values) <= MOST_VALUES:
        steps = ", ".join(f"step{number} AS ({text})" for number, (text, _) in enumerate(statements[:-1]))
        statements = [Statement(f"WITH {steps} {statements[-1].text}", values)]
    for statement in statements:
        with executed(statement):
            pass


def inserts(objects: Iterable[Model]) -> list[Statement]:
    """For new rows of one table, whose ids are not needed."""
    database, statements = connections[DEFAULT_DB_ALIAS], []
    for chunk in chunked(objects, _ROWS_AN_INSERT):
        table = chunk[0]._meta
        fields = [field for field in table.concrete_fields if chunk[0].pk or not field.primary_key]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(chunk))
        values = [f.get_db_prep_save(getattr(each, f.attname), database) for each in chunk for f in fields]
        statements.append(Statement(f'INSERT INTO "{table.db_table}" ({columns}) VALUES {rows}', values))
    return statements


def save(instance: Model, *names: str) -> Statement:
    """Like `instance.save(update_fields=names)`."""
    fields: list[Any] = [instance._meta.get_field(name) for name in names]
    return update(type(instance), [instance.pk], **{f.attname: getattr(instance, f.attname) for f in fields})


def create(instance: Model) -> None:
    """Insert one row now, and give the instance its id."""
    [(text, values)] = inserts([instance])
    with executed(Statement(f"{text} RETURNING id" if POSTGRESQL else text, values)) as cursor:
        instance.pk = cursor.fetchone()[0] if POSTGRESQL else cursor.lastrowid
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


def update(
    model: type[Model], ids: Sequence[int], add: dict[str, int] | None = None, **new: Any
) -> Statement:
    """Set the `new` fields of these rows, and raise those in `add`."""
    database, table = connections[DEFAULT_DB_ALIAS], model._meta
    fields: list[Any] = [table.get_field(name) for name in new]
    changes = [f'"{field.column}" = %s' for field in fields] + [f'"{n}" = "{n}" + %s' for n in add or ()]
    values = [f.get_db_prep_save(value, database) for f, value in zip(fields, new.values(), strict=True)]
    slots = ", ".join(["%s"] * len(ids))
    return Statement(
        f'UPDATE "{table.db_table}" SET {", ".join(changes)} WHERE id IN ({slots})',
        [*values, *(add or {}).values(), *ids],
    )
