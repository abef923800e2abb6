"""How routes are described in the OpenAPI document."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter


class RouteSchema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        if not getattr(self.view, "takes_key", lambda method: False)(self.method):
            return []
        description = "A repeat with the same key, within a day, gets the first reply and changes nothing."
        return [OpenApiParameter("Idempotency-Key", str, "header", description=description)]

    def get_operation_id(self) -> str:
        """Generated clients name their functions by this: a page ends in `list`, and a file in its format."""
        name, replies = super().get_operation_id(), self.get_response_serializers()
        if "." in name:
            return name.removesuffix("_retrieve").replace("_.", "_table.").replace(".", "_")
        shape = replies.get(200) if isinstance(replies, dict) else None
        paged = self.method == "GET" and "results" in getattr(shape, "_declared_fields", {})
        return f"{name.removesuffix('retrieve')}list" if paged else name
