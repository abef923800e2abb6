"""What the routes of exports, releases and withdrawals share."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from annotation.exporting.analysis import ROWS
from annotation.search.serializers import FilterSerializer
from annotation.web.api import Serializer, replies
from annotation.web.serializers import strings_field


def file_replies(content_type: str, *errors: int) -> Mapping[Any, Any]:
    # A generated client decodes a reply of any text type, and then fails if it was described as bytes.
    kind = OpenApiTypes.STR if content_type.startswith("text/") else OpenApiTypes.BINARY
    return {(200, content_type.partition(";")[0]): kind} | replies(*errors)


class StrictSerializer(Serializer):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # Passed over, a misspelt `text` would let the text out, and a misspelt `dry_run` would erase it.
        if set(self.initial_data) - set(self.fields):
            raise serializers.ValidationError(f"The only options are: {', '.join(self.fields)}.")
        return attrs


class CorpusChoices(StrictSerializer, FilterSerializer):
    all = serializers.BooleanField(default=False, help_text="Reports without a final label too.")
    complete = serializers.BooleanField(
        default=False, help_text="Only reports with every task's final label."
    )
    text = serializers.BooleanField(default=True, help_text="False gives ids and labels alone.")
    answers = serializers.BooleanField(
        default=None, allow_null=True, help_text="Every reader's answers. Default: in JSON Lines only."
    )
    text_answers = serializers.BooleanField(default=False, help_text="Add the answers to text questions.")
    metadata = strings_field("A metadata column, year or icd_codes.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        if attrs["all"] and attrs["complete"]:
            raise serializers.ValidationError({"complete": "Choose all or complete, not both."})
        return attrs


class ExportQuery(CorpusChoices):
    rows = serializers.ChoiceField(
        ROWS, required=False, help_text="A table for analysis, with a row for each."
    )
    names = serializers.BooleanField(default=False, help_text="A table for analysis, with labels by name.")
    source_ids = serializers.BooleanField(default=False, help_text="Add `source_id`. For leads only.")
    unblind = serializers.BooleanField(
        default=False, help_text="Go on, although you could still read some of these reports blind."
    )
