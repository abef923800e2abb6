"""Every refusal has one shape: `{"detail", "code"}`, with `"field"` where one is at fault."""

from copy import deepcopy
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from annotation.core.errors import Invalid, UserError, WouldUnblind


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="A sentence that names the cause.")
    code = serializers.CharField()
    field = serializers.CharField(required=False, help_text="A dotted path, such as answers.bleed.")


def document_common_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """For the OpenAPI document: load or an outage anywhere, a closed study for a change, a body's type."""
    for path in result["paths"].values():
        for method, operation in path.items():
            responses = operation["responses"]
            if "400" in responses:
                for status in ("429", "503"):
                    responses.setdefault(status, deepcopy(responses["400"]))
            if method != "get" and "400" in responses:
                for status in ("409", "415") if "requestBody" in operation else ("409",):
                    responses.setdefault(status, deepcopy(responses["400"]))
    return result


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError):
        field, message = _first_fault(error.detail)
        error = Invalid(f"{field}: {message}" if field else message, field)
    if isinstance(error, UserError):
        body = {"detail": str(error), "code": error.code}
        if isinstance(error, Invalid) and error.field:
            body["field"] = error.field
        if isinstance(error, WouldUnblind):
            body["detail"] += " To go on, repeat the request with unblind=true in the query."
        return Response(body, status=error.status)
    response = exception_handler(error, context)
    if response is not None:
        response.data["code"] = error.default_code if isinstance(error, APIException) else "not_found"
    return response


def _first_fault(detail: Any, path: tuple[str, ...] = ()) -> tuple[str, str]:
    if isinstance(detail, dict):
        key, inner = next(iter(detail.items()))
        return _first_fault(inner, path if key == api_settings.NON_FIELD_ERRORS_KEY else (*path, str(key)))
    if isinstance(detail, list):
        index, inner = next((index, inner) for index, inner in enumerate(detail) if inner)
        return _first_fault(inner, path if isinstance(inner, str) else (*path, str(index)))
    return ".".join(path), str(detail)
