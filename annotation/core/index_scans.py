"""Reading the start of a long run of rows from the index that holds them in order."""

from typing import Any

from django.db import connection
from django.db.models import QuerySet


def along_index(rows: QuerySet[Any], key: str, value: object, order: str) -> QuerySet[Any]:
    """The values of the column `order`, in that order, where `key` is `value`. An index must end in the two.

    Given an equality and a limit, PostgreSQL may follow another index in the hope of early matches, and walk
    the whole table when there are none. A range of one value leaves it only the index that is meant.
    """
    lookups = ("gte", "lte") if connection.vendor == "postgresql" else ("exact",)
    column = order.removeprefix("-")
    rows = rows.filter(**{f"{key}__{lookup}": value for lookup in lookups})
    return rows.order_by(order.replace(column, key), order).values_list(column, flat=True)
