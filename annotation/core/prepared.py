"""Queries that are compiled once. Next and submit would otherwise spend most of their time writing SQL."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


@dataclass(frozen=True)
class _Slot:
    argument: int


def prepared(build: "Callable[Arguments, QuerySet[Any, Row]]") -> Callable[Arguments, list[Row]]:
    """Turns a function that builds a query into one that gives its rows.

    The function may use its arguments only as the values of look-ups, and must build the same query whatever
    they are. Each is a number, a string, a time, or a list of those for `__in`.
    """
    untyped: Callable[..., QuerySet[Any, Row]] = build

    @cache
    def compiled(count: int) -> "_Compiled":
        return _Compiled(untyped(*(RawSQL("%s", [_Slot(index)]) for index in range(count))))

    @wraps(build)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        if named or not all(map(_fits_a_slot, arguments)):
            return list(build(*arguments, **named))
        return compiled(len(arguments)).rows([v[0] if isinstance(v, list) else v for v in arguments])

    return run


def _fits_a_slot(value: object) -> bool:
    """A longer list needs other SQL, and a number from a URL may be past what SQLite can be given."""
    if isinstance(value, list):
        return len(value) == 1 and _fits_a_slot(value[0])
    return not isinstance(value, int) or value.bit_length() < 64


class _Compiled:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.queryset = queryset
        self.compiler: Any = queryset.query.get_compiler(queryset.db)
        self.sql, self.parameters = self.compiler.as_sql()
        columns = [column for column, *_ in self.compiler.select[: self.compiler.col_count]]
        converters = self.compiler.get_converters(columns)
        self.compiler.get_converters = lambda _: converters

    def rows(self, values: Sequence[object]) -> list[Any]:
        connection = connections[self.compiler.using]
        parameters = tuple(
            connection.ops.adapt_unknown_value(values[value.argument]) if isinstance(value, _Slot) else value
            for value in self.parameters
        )
        # Django still runs the statement and builds the rows, on this thread's connection.
        compiler = copy.copy(self.compiler)
        compiler.connection, compiler.as_sql = connection, lambda: (self.sql, parameters)
        queryset: Any = self.queryset.all()
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None
