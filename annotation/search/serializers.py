"""The filter of reports in a route's query or body, and a listed report in its reply."""

from datetime import UTC, datetime
from typing import Any, TypeVar

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers

from annotation.models import Report
from annotation.search.filters import MENTIONS, MOST_VALUES, OPTIONS, Option
from annotation.search.listing import Listed
from annotation.web.api import Serializer

AS_OF_HEADER = OpenApiParameter(
    "Overread-As-Of",
    str,
    OpenApiParameter.HEADER,
    description="As the next `changed_since`, it misses no change. Of a list, keep the first page's.",
    response=[200],
)
Reply = TypeVar("Reply", bound=HttpResponseBase)


def with_as_of(reply: Reply, began: datetime) -> Reply:
    reply[AS_OF_HEADER.name] = f"{began.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
    return reply


def _field(option: Option) -> serializers.Field[Any, Any, Any, Any]:
    shape = f" Write it as {option.value}." if "=" in option.value else ""
    common: dict[str, Any] = {"required": False, "help_text": f"Only reports {option.help}.{shape}"}
    if option.name == "mention":
        return serializers.ChoiceField(MENTIONS, **common)
    if option.repeats:
        # An empty list would select everything, which release 1.0 allowed of these.
        common["allow_empty"] = option.name in ("split", "batch", "label", "label_source")
        return serializers.ListField(
            child=serializers.CharField(max_length=1000), max_length=MOST_VALUES, **common
        )
    return serializers.CharField(max_length=200, **common)


class FilterSerializer(Serializer):
    def get_fields(self) -> dict[str, Any]:
        return {option.name: _field(option) for option in OPTIONS} | super().get_fields()


class MatchSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class ListedReportSerializer(Serializer):
    id = serializers.CharField(source="report.public_id")
    patient = serializers.CharField(source="report.patient.public_id")
    split = serializers.CharField(source="report.patient.split", help_text="train, dev or test.")
    state = serializers.CharField(help_text=f"One of: {', '.join(Report.State.values)}.")
    text = serializers.CharField(allow_null=True, help_text="Null while it is hidden for a reported leak.")
    text_version = serializers.IntegerField()
    excerpt = serializers.CharField(
        allow_null=True, help_text="Around the phrase, or else from the impression."
    )
    match = serializers.SerializerMethodField(help_text="Where `text` first has the phrase.")
    changed_at = serializers.DateTimeField(source="report.changed_at")

    @extend_schema_field(MatchSerializer(allow_null=True))
    def get_match(self, row: Listed) -> dict[str, int] | None:
        return {"start": row.match[0], "end": row.match[1]} if row.match else None
