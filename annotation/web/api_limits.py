"""Bounds on the work of validating a body. DRF checks every item of a list, and only then its length."""

from typing import Any

from rest_framework import serializers

from annotation.core.errors import Invalid
from annotation.formats import limits

# For a field that has no `max_length` of its own.
_LIMITS: dict[type, tuple[int, str]] = {
    list: (50_000, "elements"),
    dict: (limits.COLUMNS, "keys"),
    str: (limits.REPORT_CHARACTERS, "characters"),
}


def limit_work(serializer: serializers.BaseSerializer[Any], body: object) -> None:
    """Refuses a list, object or string that is too long, and has validation end at the first bad item."""
    _check_sizes(serializer, body, "")
    _stop_at_first_fault(serializer)


def _check_sizes(field: Any, value: Any, path: str) -> None:
    if type(value) not in _LIMITS:
        return
    most, unit = _LIMITS[type(value)]
    own = getattr(field, "max_length", None) or 0
    # A string's own limit is measured after trimming, so it is left to its field.
    most = max(most, own) if isinstance(value, str) else own or most
    if len(value) > most:
        message = f"Ensure this field has no more than {most} {unit}."
        raise Invalid(f"{path}: {message}" if path else message, path)
    if isinstance(value, str):
        return
    is_shape = isinstance(field, serializers.Serializer)
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        child = field.fields.get(key) if is_shape else getattr(field, "child", None)
        if child is not None:
            _check_sizes(child, inner, f"{path}.{key}" if path else str(key))


def _stop_at_first_fault(field: Any) -> None:
    """Only the first fault is reported, and each one costs far more than a good item does."""
    if isinstance(field, serializers.Serializer):
        for inner in field.fields.values():
            _stop_at_first_fault(inner)
    elif (child := getattr(field, "child", None)) is not None:
        _stop_at_first_fault(child)
        validate = child.run_validation

        def until_a_fault(item: object) -> object:
            try:
                return validate(item)
            except serializers.ValidationError:
                child.run_validation = lambda item: None
                raise

        child.run_validation = until_a_fault
