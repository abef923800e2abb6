"""What a request holds and its route does not take. It is named in a header, or refused in strict mode."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import quote

from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from annotation.core.errors import Invalid

HEADER = "Overread-Ignored"
# As in RFC 7240, and in FHIR.
STRICT = "handling=strict"
_MOST_NAMED, _LONGEST_NAME = 30, 80


class Unused(Invalid):
    code = "ignored"


class _Takes(NamedTuple):
    # For each query parameter, whether it may be repeated.
    query: Mapping[str, bool]
    body: bool


@cache
def _takes(view_class: Any, method: str) -> _Takes:
    """From the route's description, so that whatever the OpenAPI document leaves out counts as ignored."""
    schema = getattr(view_class, method.lower()).kwargs["schema"]()
    schema.view, schema.method = view_class(request=None, kwargs={}), method
    query: dict[str, bool] = {}
    for parameter in schema.get_override_parameters():
        if not isinstance(parameter, OpenApiParameter):
            query |= {n: isinstance(f, serializers.ListField) for n, f in parameter().fields.items()}
        elif parameter.location == OpenApiParameter.QUERY:
            query[parameter.name] = bool(parameter.many)
    return _Takes(query, method in ("POST", "PUT", "PATCH") and schema.get_request_serializer() is not None)


def _outside_form(given: QueryDict, takes_several: Mapping[str, bool]) -> Iterator[str]:
    for name, values in given.lists():
        if name not in takes_several or (len(set(values)) > 1 and not takes_several[name]):
            yield name


def outside_route(view_class: Any, request: Request) -> Iterator[str]:
    """Unknown query parameters, repeats of those that take one value, and a body where none is taken."""
    method = "GET" if request.method == "HEAD" else str(request.method)
    # OPTIONS has no description, and nor have the calls that only the reading page makes.
    if not hasattr(getattr(view_class, method.lower(), None), "kwargs"):
        return
    takes = _takes(view_class, method)
    yield from _outside_form(request.query_params, takes.query)
    if not takes.body and request.stream is not None:
        body: object = None
        with suppress(APIException):
            body = request.data
        yield from body if isinstance(body, dict) else ["body"]


def outside_shape(field: Any, value: Any, path: str = "") -> Iterator[str]:
    """The dotted paths of a body's keys that `field` does not read. `*` stands for any item of a list."""
    if isinstance(value, QueryDict):
        takes_several = {name: isinstance(f, serializers.ListField) for name, f in field.fields.items()}
        yield from _outside_form(value, takes_several)
    elif isinstance(value, list):
        if isinstance(getattr(field, "child", None), serializers.Serializer):
            for item in value:
                yield from outside_shape(field.child, item, f"{path}*.")
    elif isinstance(value, dict):
        is_shape = isinstance(field, serializers.Serializer)
        for key, inner in value.items():
            child = field.fields.get(key) if is_shape else getattr(field, "child", None)
            if is_shape and (child is None or child.read_only):
                yield f"{path}{key}"
            elif isinstance(inner, list | dict):
                yield from outside_shape(child, inner, f"{path}{key}.")


def is_strict(request: Request) -> bool:
    preferences = re.split("[,;]", re.sub(r'[\s"]', "", request.headers.get("Prefer", "").lower()))
    return STRICT in preferences


def listed(names: Iterable[str]) -> str:
    """The names as a header's value: percent-encoded, and cut to a safe length."""
    shown = [quote(name[:_LONGEST_NAME], safe="*[]") or "%20" for name in dict.fromkeys(names)]
    return ", ".join(shown[:_MOST_NAMED] + ["..."] * (len(shown) > _MOST_NAMED))


def refuse_changes(given: Any, fixed: Mapping[str, object]) -> None:
    """For a PATCH: settings that it cannot change may be sent back as they are, but not with other values."""
    for name, value in fixed.items():
        if isinstance(given, dict) and given.get(name, value) != value:
            raise Invalid(f"{name}: This route cannot change it, so nothing was changed.", name)
