"""How routes list a model."""

from typing import Any

from rest_framework import serializers

from annotation.models import SuggestionSource
from annotation.web.api import Serializer
from modeling.versions.kinds import kind_of


class ListedModelSerializer(Serializer):
    id = serializers.CharField(
        help_text="A second name, fit for any URL: v3, rules-2, prompt-1 or outside-7."
    )
    name = serializers.CharField(help_text="For routes and commands, and the `source` of its suggestions.")
    version = serializers.IntegerField(allow_null=True)
    origin = serializers.ChoiceField(["asked", "automatic", "imported", "outside", "rules", "prompt"])
    active = serializers.BooleanField()
    flagged = serializers.BooleanField(
        help_text="It learnt from reports that have since been withdrawn or erased."
    )
    created_at = serializers.DateTimeField()
    scores = serializers.DictField(
        help_text="By split and task key: n, accuracy, macro_f1 and f1 by label. "
        "Under dev, `with_train` says that train labels were used too, since the model never saw them."
    )
    shows = serializers.DictField(
        child=serializers.CharField(),
        help_text="By task key, what readers get from a version: model, rules or nothing.",
    )


def listed(source: SuggestionSource, scores: dict[str, Any]) -> dict[str, Any]:
    kind = kind_of(source)
    version = kind.version
    return {
        "id": source.address,
        "name": source.name,
        "version": version.number if version else None,
        "origin": kind.origin,
        "active": source.active,
        "flagged": bool(version and version.flagged_at),
        "created_at": source.created_at.isoformat(),
        "scores": scores,
        "shows": version.shows if version else {},
    }
