"""Shapes that several routes share."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.models import Exclusion
from annotation.web.api import Serializer


@extend_schema_field(
    {
        "anyOf": [
            {"type": "string", "minLength": 1, "nullable": True},
            {"type": "number"},
            {"type": "array", "items": {"type": "string"}},
        ]
    }
)
class AnswerField(serializers.JSONField):
    """One answer of any kind. Its question checks it."""


def answers_field(**options: Any) -> serializers.DictField:
    help_text = (
        "By task key: a label's code, a list of codes, a number or a text. Null is “not stated”. "
        "A task that does not apply is left out."
    )
    return serializers.DictField(child=AnswerField(allow_null=True), help_text=help_text, **options)


def note_field() -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True)


def strings_field(help_text: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), default=list, max_length=100, help_text=help_text
    )


class ReportTextSerializer(Serializer):
    id = serializers.CharField()
    text = serializers.CharField()


class ExclusionSerializer(Serializer):
    reason = serializers.ChoiceField(Exclusion.Reason.values)
    note = note_field()


class MarkSerializer(Serializer):
    task = serializers.CharField()
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)


class HighlightSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    weight = serializers.FloatField()


class SuggestionSerializer(Serializer):
    # Both names are taken by attributes of DRF's own fields.
    source = serializers.CharField()  # type: ignore[assignment]
    label = AnswerField(allow_null=True)  # type: ignore[assignment]
    probabilities = serializers.DictField(child=serializers.FloatField(), required=False)
    by_rules = serializers.BooleanField(
        required=False, help_text="It comes from rules, so `probabilities` only marks the label with a 1."
    )
    unanswered = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="The labels of a `multiple` that it has no view on.",
    )
    unquoted = serializers.BooleanField(
        required=False, help_text="The model quoted words that are not in the report."
    )
    attention = HighlightSerializer(many=True, required=False)
    evidence = HighlightSerializer(many=True, required=False)


def suggestions_field() -> serializers.DictField:
    return serializers.DictField(child=SuggestionSerializer(), allow_null=True, help_text="By task key.")
