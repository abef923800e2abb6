"""Shapes that several routes share."""

from typing import Any

from rest_framework import serializers

from annotation.api.base import Shape
from annotation.models import Exclusion


def answers_field(**options: Any) -> serializers.DictField:
    return serializers.DictField(
        child=serializers.CharField(), help_text="Task key to label code.", **options
    )


def note_field() -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True)


class ReportTextSerializer(Shape):
    id = serializers.CharField()
    text = serializers.CharField()


class ExclusionSerializer(Shape):
    reason = serializers.ChoiceField(Exclusion.Reason.values)
    note = note_field()


class MarkSerializer(Shape):
    task = serializers.CharField()
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)


class HighlightSerializer(Shape):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    weight = serializers.FloatField()


class SuggestionSerializer(Shape):
    # Both names are taken by attributes of DRF's own fields.
    source = serializers.CharField()  # type: ignore[assignment]
    label = serializers.CharField()  # type: ignore[assignment]
    probabilities = serializers.DictField(child=serializers.FloatField(), required=False)
    attention = HighlightSerializer(many=True, required=False)
    evidence = HighlightSerializer(many=True, required=False)


def suggestions_field() -> serializers.DictField:
    return serializers.DictField(child=SuggestionSerializer(), allow_null=True, help_text="By task key.")
