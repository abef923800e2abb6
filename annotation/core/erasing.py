"""Deleting many rows with all that hangs on them.

`QuerySet.delete` builds an object for each row, and visits a table once for every path that leads to it. This
reads only ids, and visits each table once.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.db import connection
from django.db.models import CASCADE, SET_NULL, Model

from annotation.core.bulk import among
from annotation.core.chunks import chunked

_IDS_A_STATEMENT = 10_000


def erase(model: type[Model], ids: Collection[int]) -> Counter[str]:
    """Gives the number of rows deleted from each table, by its label. Call it in a transaction."""
    assert connection.in_atomic_block
    doomed: defaultdict[type[Model], set[int]] = defaultdict(set, {model: set(ids)})
    for table in _parents_first(model):
        for chunk in chunked(doomed[table], _IDS_A_STATEMENT):
            for relation in _relations_to(table):
                name, child = relation.field.name, relation.related_model
                rows = child._base_manager.filter(**{f"{name}__in": among(chunk)}).order_by()
                if relation.on_delete is CASCADE:
                    doomed[child].update(rows.values_list("pk", flat=True))
                elif relation.on_delete is SET_NULL:
                    rows.update(**{name: None})
    erased, quote = Counter[str](), connection.ops.quote_name
    with connection.cursor() as cursor:
        # Children go first, because the triggers that keep counts look up a row's parent.
        for table in reversed(_parents_first(model)):
            start = f"DELETE FROM {quote(table._meta.db_table)} WHERE {quote(str(table._meta.pk.column))} IN"
            for chunk in chunked(sorted(doomed[table]), _IDS_A_STATEMENT):
                cursor.execute(f"{start} ({', '.join(['%s'] * len(chunk))})", chunk)
                erased[table._meta.label] += cursor.rowcount
    return erased


def _relations_to(model: type[Model]) -> list[Any]:
    return [f for f in model._meta.get_fields(include_hidden=True) if f.auto_created and not f.concrete]


@cache
def _parents_first(model: type[Model]) -> list[type[Model]]:
    order: TopologicalSorter[type[Model]] = TopologicalSorter({model: ()})
    found = [model]
    for parent in found:
        for relation in _relations_to(parent):
            if relation.on_delete is CASCADE:
                order.add(relation.related_model, parent)
                found += [relation.related_model] * (relation.related_model not in found)
    return list(order.static_order())
