"""Paging by id, which costs the same on any page of a long list."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)
PAGE_SIZE = 50


@dataclass(frozen=True)
class Page(Generic[M]):
    items: list[M]
    # The `before` parameter of the next page.
    following: int | None
    is_first: bool


def newest_first(request: HttpRequest, rows: QuerySet[M]) -> Page[M]:
    before = request.GET.get("before", "")
    if paged := before.isdecimal() and len(before) < 19:
        rows = rows.filter(pk__lt=int(before))
    items = list(rows.order_by("-pk")[: PAGE_SIZE + 1])
    return Page(items[:PAGE_SIZE], items[PAGE_SIZE - 1].pk if len(items) > PAGE_SIZE else None, not paged)
