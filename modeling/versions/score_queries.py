from collections import defaultdict
from typing import Any

from annotation.agreement.queries import agreement
from annotation.models import Split, Study, SuggestionSource
from modeling.models import ModelVersion, Scorecard
from modeling.versions.queries import versions_of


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


def registry(study: Study) -> list[dict[str, Any]]:
    """Every version, newest first, and then every outside model, each with its scores by split."""
    scores: defaultdict[int, dict[str, Any]] = defaultdict(dict)
    cards = Scorecard.objects.filter(source__study=study)
    for source_id, split, by_task in cards.values_list("source", "split", "scores"):
        scores[source_id][split] = by_task
    outside = study.suggestion_sources.filter(outside=True).order_by("-pk")
    sources = [*(version.source for version in versions_of(study)), *outside]
    return [{"source": source, "scores": scores[source.pk]} for source in sources]


def readers_agreement(study: Study) -> dict[str, Any]:
    """By task key, the agreement figures of the tasks that two readers have answered."""
    return {key: task for key, task in agreement(study)["tasks"].items() if task["n"]}
