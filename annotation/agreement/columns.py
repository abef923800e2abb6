"""Whole columns of integers, from the database straight into arrays.

Fetching a million answers as rows costs seconds. The database joins a column into one string, and NumPy
parses it, several times faster.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from django.db.models import (
    Aggregate,
    BigIntegerField,
    Case,
    Expression,
    Func,
    IntegerField,
    Q,
    QuerySet,
    TextField,
    When,
)

from annotation.stats.arrays import MISSING, Ints

Columns = dict[str, Ints]


class Joined(Aggregate):
    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="STRING_AGG((%(expressions)s)::text, ',')", **context
        )


class UnixTime(Func):
    template = "CAST((JULIANDAY(%(expressions)s) - 2440587.5) * 86400 + 0.5 AS INTEGER)"
    output_field = BigIntegerField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="EXTRACT(EPOCH FROM %(expressions)s)::bigint", **context
        )


def columns(rows: QuerySet[Any], **expressions: str | Expression) -> Columns:
    """Fetch expressions as arrays. None may be NULL, which would be skipped and misalign its column."""
    joined = rows.aggregate(**{f"all_{name}": Joined(value) for name, value in expressions.items()})
    return {name: np.fromstring(joined[f"all_{name}"] or "", np.int64, sep=",") for name in expressions}


def first_true(conditions: Iterable[Q]) -> Case:
    """The place of the first condition that holds, or MISSING."""
    cases = (When(condition, then=place) for place, condition in enumerate(conditions))
    return Case(*cases, default=MISSING, output_field=IntegerField())


def place_among(field: str, values: Iterable[str]) -> Case:
    return first_true(Q((field, value)) for value in values)
