"""Gathers the addresses that each topic lists beside its own pages and routes."""

from collections.abc import Sequence
from importlib import import_module

from django.urls import URLResolver, include, path


def routes(app: str, *, pages: Sequence[str], api: Sequence[str]) -> list[URLResolver]:
    """A module's `urlpatterns` go under a study, and its `root_urlpatterns` outside any. Order is kept."""
    found = []
    for prefix, names in (("api/v1/", api), ("", pages)):
        modules = [import_module(f"{app}.{name}") for name in names]
        for attribute, place in (("root_urlpatterns", ""), ("urlpatterns", "studies/<slug:study>/")):
            patterns = [pattern for module in modules for pattern in getattr(module, attribute, [])]
            found.append(path(prefix + place, include(patterns)))
    return found
