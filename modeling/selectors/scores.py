from typing import Any

from annotation.models import Split, SuggestionSource
from modeling.models import ModelVersion, Scorecard


def scorecards_of(source: SuggestionSource) -> dict[str, Scorecard]:
    """By split."""
    return {card.split: card for card in source.scorecards.all()}


def headline(version: ModelVersion) -> dict[str, Any]:
    """What `overread train --json` prints. A task has test scores only if somebody asked for them."""
    scores = dict(version.source.scorecards.values_list("split", "scores"))
    return {
        "version": version.number,
        "active": version.source.active,
        "verdict": version.verdict,
        "tasks": {
            key: {
                "model": task["model"],
                **{split: scores[split][key] for split in Split.values if key in scores.get(split, {})},
                "baselines": {} if version.imported else task["others"],
                "notes": [] if version.imported else task["notes"],
            }
            for key, task in version.summary["tasks"].items()
        },
        "skipped": version.summary["skipped"],
    }
