"""Shapes that several routes share."""

from typing import Any

from rest_framework import serializers

from annotation.models import Exclusion
from annotation.web.api import Serializer


def answers_field(**options: Any) -> serializers.DictField:
    return serializers.DictField(
        child=serializers.CharField(), help_text="Task key to label code.", **options
    )


def note_field() -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True)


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
    label = serializers.CharField()  # type: ignore[assignment]
    probabilities = serializers.DictField(child=serializers.FloatField(), required=False)
    by_rules = serializers.BooleanField(
        required=False, help_text="It comes from rules, so `probabilities` only marks the label with a 1."
    )
    attention = HighlightSerializer(many=True, required=False)
    evidence = HighlightSerializer(many=True, required=False)


def suggestions_field() -> serializers.DictField:
    return serializers.DictField(child=SuggestionSerializer(), allow_null=True, help_text="By task key.")
