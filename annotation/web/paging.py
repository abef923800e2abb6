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


def asked_before(request: HttpRequest) -> int | None:
    before = request.GET.get("before", "")
    return int(before) if before.isdecimal() and len(before) < 19 else None


def newest_first(request: HttpRequest, rows: QuerySet[M], by: str = "pk") -> Page[M]:
    if (before := asked_before(request)) is not None:
        rows = rows.filter(**{f"{by}__lt": before})
    items = list(rows.order_by(f"-{by}")[: PAGE_SIZE + 1])
    following = getattr(items[PAGE_SIZE - 1], by) if len(items) > PAGE_SIZE else None
    return Page(items[:PAGE_SIZE], following, before is None)
