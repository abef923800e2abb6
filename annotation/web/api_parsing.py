"""Reading a request as strictly as the OpenAPI document describes it."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.utils import json as strict_json

from annotation.core.errors import Invalid

# Parsed, a value takes up to 30 times its bytes.
MAX_VALUES = 1_000_000


class TextSafeJSONParser(BaseParser):
    """JSON of bounded size, without the characters that PostgreSQL cannot store."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise ParseError(f"The body is over {limit // 2**20} MB. Send it in parts.")
        if _has_too_many_values(body):
            raise ParseError(f"The body has over {MAX_VALUES:,} values. Send it in parts.")
        try:
            document = strict_json.loads(body)
            storable = json.dumps(document, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        except (ValueError, RecursionError):
            raise ParseError("The body must be JSON in valid Unicode, with finite numbers.") from None
        if rb"\u0000" in storable.replace(rb"\\", b""):
            raise ParseError("The body holds a NUL character, which is not text.")
        return document


def _has_too_many_values(body: bytes) -> bool:
    """Counts the commas and opening brackets that stand outside strings, without parsing."""
    if len(body) <= MAX_VALUES:
        return False
    unescaped = body.replace(rb"\\", b"").replace(rb"\"", b"")
    if unescaped.count(b'"') > 4 * MAX_VALUES:
        return True
    outside = b"".join(unescaped.split(b'"')[::2])
    return sum(map(outside.count, (b",", b"[", b"{"))) > MAX_VALUES


@extend_schema_field({"anyOf": [{"type": "string", "minLength": 1}, {"type": "number"}]})
class Name(serializers.CharField):
    """A field for an outside id, which a script may well send as a number."""


@extend_schema_field({"anyOf": [{"type": "string", "nullable": True}, {"type": "number"}]})
class Cell(serializers.CharField):
    """A `Name` that may be blank."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, **options)

    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation("" if data is None else data)


_KINDS: tuple[tuple[Any, tuple[type, ...], str], ...] = (
    (Name | Cell, (str, int, float), "a string or a number"),
    (serializers.CharField, (str,), "a string"),
    (serializers.BooleanField, (bool,), "true or false"),
    (serializers.IntegerField | serializers.FloatField, (int, float), "a number"),
)


def check_kinds(field: Any, value: Any, path: str = "") -> None:
    """Refuse a value of the wrong JSON type. DRF would take 2 for "2", "no" for false, and "" for null."""
    if isinstance(value, dict | list):
        is_shape = isinstance(field, serializers.Serializer)
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            child = field.fields.get(key) if is_shape else getattr(field, "child", None)
            if child is not None and not child.read_only:
                check_kinds(child, inner, f"{path}.{key}" if path else str(key))
    elif value is not None:
        for fields, kinds, wanted in _KINDS:
            if isinstance(field, fields):
                if type(value) not in kinds:
                    raise Invalid(f"{path}: This must be {wanted}.", path)
                return


def check_not_blank(shape: serializers.Serializer[Any], query: Mapping[str, Any]) -> None:
    """Refuse an empty parameter. DRF would ignore `?task=`, and answer an unset variable with everything."""
    for name, field in shape.fields.items():
        if query.get(name) == "" and not getattr(field, "allow_blank", False):
            raise Invalid(f"{name}: This may not be blank. Leave it out instead.", name)
