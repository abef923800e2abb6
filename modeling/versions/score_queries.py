from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from django.db.models import Q

from annotation.agreement.queries import agreement
from annotation.models import Split, Study, SuggestionSource
from modeling.core.examples import scorable_labels
from modeling.ml.presets import PHRASES
from modeling.models import ModelVersion, Scorecard, Workbench
from modeling.rules.queries import current_rules
from modeling.versions.kinds import kind_of
from modeling.versions.queries import versions_of


def scorecards_of(source: SuggestionSource) -> dict[str, Scorecard]:
    """A source's scorecards, by split."""
    return {card.split: card for card in source.scorecards.all()}


def unseen_tasks(study: Study, source: SuggestionSource) -> set[str]:
    """The tasks whose train labels this model never saw. Those labels score it as fairly as dev does."""
    if source.outside:
        # A prompt takes its examples from train reports, and is revised in sight of them.
        return set() if kind_of(source).tuned_here else set(study.targets)
    summary = source.version.summary
    if source.version.imported:
        return unseen_by_import(study, summary["fingerprint"])
    return unedited_tasks(study) if summary["settings"]["model"] == PHRASES else set()


def unseen_by_import(study: Study, fingerprint: str) -> set[str]:
    """The tasks that an imported model never saw: all, unless this very study trained it."""
    own = versions_of(study).exclude(origin=ModelVersion.Origin.IMPORTED)
    return set() if own.filter(summary__fingerprint=fingerprint).exists() else set(study.targets)


def unedited_tasks(study: Study) -> set[str]:
    """The tasks whose rules cannot have been fitted to the study's train reports."""
    edited = Workbench.of(study).edited_tasks
    return {key for key, target in study.targets.items() if target.question.key not in edited}


def has_labels_to_score(study: Study, split: str, unseen: Collection[str]) -> bool:
    wanted = Q(report__patient__split=split)
    if split == Split.DEV:
        keys = [target.question.key for key, target in study.targets.items() if key in unseen]
        wanted |= Q(report__patient__split=Split.TRAIN, task__key__in=keys)
    return scorable_labels(study).filter(wanted).exists()


def presentable(evaluation: Mapping[str, Any]) -> dict[str, Any]:
    """A stored evaluation with today's measures. Release 1.0 had fewer, and scored splits of one label."""
    if "kappa" in evaluation:
        return dict(evaluation)
    from modeling.ml.evaluation import ONE_LABEL

    absent = {"value": None, "reason": "Score it again to get this."}
    found = {**evaluation, "kappa": absent}
    labels = {
        code: {**scores, "sensitivity": scores["recall"], "ppv": scores["precision"]}
        | dict.fromkeys(("specificity", "npv"), absent)
        for code, scores in evaluation["labels"].items()
    }
    if sum(bool(scores["cases"]) for scores in labels.values()) == 1:
        undefined = {"value": None, "reason": ONE_LABEL}
        found |= dict.fromkeys(("accuracy", "macro_f1", "kappa"), undefined)
        labels = {code: scores | dict.fromkeys(("ppv", "f1"), undefined) for code, scores in labels.items()}
    return found | {"labels": labels}


def macro_f1_of(score: Mapping[str, Any]) -> float | None:
    """From a task's entry in `Scorecard.scores`. Release 1.0 stored 1.0 where only one label occurred."""
    defined = [value for value in score.get("f1", {}).values() if value is not None]
    return None if len(defined) == 1 else score.get("macro_f1")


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
                "shows": version.shows[key],
                "reason": task.get("reason", ""),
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


def rules_entry(study: Study) -> dict[str, Any] | None:
    """The current rules, in the shape of an entry of the `registry`."""
    if (rules := current_rules(study)) is None:
        return None
    return {"source": rules.source, "scores": dict(rules.source.scorecards.values_list("split", "scores"))}


def readers_agreement(study: Study) -> dict[str, Any]:
    """By target key, the agreement figures of those that two readers have answered."""
    tasks, found = agreement(study)["tasks"], {}
    for key, target in study.targets.items():
        if (task := tasks[target.question.key])["n"]:
            ticks = {label["code"]: {"n": task["n"], **label} for label in task["labels"]}
            found[key] = ticks[target.tick] if target.tick else dict(task)
    return found
