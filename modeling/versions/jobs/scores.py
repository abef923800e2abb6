"""Scores with intervals, for any kind of model."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from django.db.models import Q

from annotation.jobs.running import JobRun
from annotation.models import Report, Split, Study, SuggestionSource
from annotation.stats.wording import plural
from modeling.core.errors import as_user_errors
from modeling.core.examples import examples_to_score
from modeling.ml.data import Example
from modeling.ml.dataset import check_labels
from modeling.ml.evaluation import Evaluation, evaluate_task
from modeling.ml.predictor import NO_ANSWER, Choices, Predictor
from modeling.ml.presets import PHRASES
from modeling.ml.settings import Settings
from modeling.study_report.subgroups import groups_of, score_subgroups
from modeling.versions.kinds import kind_of
from modeling.versions.score_queries import unseen_tasks
from modeling.versions.scores import keep_scores

_BASELINES = (*Settings().baselines, PHRASES)


@as_user_errors()
def score_source(run: JobRun) -> None:
    study, split = run.study, run.arguments["split"]
    source = study.suggestion_sources.get(pk=run.arguments["source"])
    unseen = unseen_tasks(study, source)
    fields = score_model(study, kind_of(source).predictor(), split, unseen)
    if split == Split.DEV and unseen:
        _warn_of_anchoring(source, fields["evaluations"], unseen)
    with run.publishing():
        keep_scores(run.actor, source, split, fields)
        run.finish({"scores": fields["scores"]})


def score_model(study: Study, model: Predictor, split: str, unseen: Collection[str] = ()) -> dict[str, Any]:
    """The fields of a `Scorecard`. On dev, the `unseen` tasks are scored on train labels too."""
    examples = list(examples_to_score(study, split, unseen).values())
    check_labels(model.tasks, examples)
    members = {task.key: model.members(task.key) for task in model.tasks}
    predicted = {name: model.choices(examples, model=name) for name in set(chain(*members.values()))}
    groups = groups_of(examples)
    served, subgroups = {}, {}
    others: dict[str, dict[str, Any]] = {}
    for key, (answering, *rivals) in members.items():
        choices = predicted[answering][key]
        if len(examples) and (choices.chosen == NO_ANSWER).all():
            continue
        served[key] = _evaluate(examples, choices)
        others[key] = {name: {**_evaluate(examples, predicted[name][key]), "errors": []} for name in rivals}
        f1 = {name: others[key][name]["macro_f1"]["value"] or 0 for name in _BASELINES if name in rivals}
        best = max(f1, key=f1.__getitem__, default=None)
        baseline = (best, predicted[best][key].marks) if best else None
        subgroups[key] = score_subgroups(
            choices.task, _answered(examples, choices), groups, choices.marks, baseline
        )
    return _fields(split, served, unseen) | {"others": others, "subgroups": subgroups}


def _warn_of_anchoring(
    source: SuggestionSource, evaluations: Mapping[str, Any], unseen: Collection[str]
) -> None:
    """Warn if labels were given beside this model's suggestions, which readers tend to follow."""
    same = Q(suggestion__source=source)
    if not source.outside and source.version.is_rules:
        same = Q(suggestion__source__version__origin=source.version.origin)
    readings = source.study.annotations.filter(same, report__state=Report.State.FINAL)
    if count := readings.values("report").distinct().count():
        for key in evaluations.keys() & unseen:
            evaluations[key]["warnings"].append(
                f"A reader saw its suggestion on {plural(count, 'labelled training report')}, "
                "which may flatter these scores. Readers never see suggestions on test reports."
            )


def _answered(examples: Sequence[Example], choices: Choices) -> list[Example]:
    """The examples, with no labels on those that the model did not answer, so that scoring skips them."""
    return [
        replace(example, labels={}) if place == NO_ANSWER else example
        for example, place in zip(examples, choices.chosen.tolist(), strict=True)
    ]


def _evaluate(examples: Sequence[Example], choices: Choices) -> Evaluation:
    task, answered, probabilities = choices.task, _answered(examples, choices), choices.probabilities
    evaluation = evaluate_task(
        task,
        answered,
        choices.marks if probabilities is None else probabilities,
        labels_only=probabilities is None,
    )
    if probabilities is not None and (choices.marks.argmax(axis=1) != probabilities.argmax(axis=1)).any():
        # An outside model's label need not be its likeliest. Only AUC and calibration use its probabilities.
        ranked, evaluation = evaluation, evaluate_task(task, answered, choices.marks, labels_only=True)
        given = dict(zip((example.id for example in examples), probabilities.tolist(), strict=True))
        for error in evaluation["errors"]:
            error["probability"] = given[error["id"]][task.labels.index(error["predicted"])]
        evaluation["calibration"] = ranked["calibration"]
        for label, scores in evaluation["labels"].items():
            scores["auc"] = ranked["labels"][label]["auc"]
    labelled = sum(task.key in example.labels for example in examples)
    if missing := labelled - evaluation["n"]:
        evaluation["warnings"].append(
            f"It has no suggestion for {missing:,} of the {labelled:,} labelled reports. "
            "They are left out, so these scores cannot be set directly beside another model's."
        )
    return evaluation


def _fields(split: str, evaluations: Mapping[str, Evaluation], unseen: Collection[str]) -> dict[str, Any]:
    marks = {key: {"with_train": True} for key in unseen if split == Split.DEV}
    return {
        "scores": {
            key: {
                "n": found["n"],
                "accuracy": found["accuracy"]["value"],
                "macro_f1": found["macro_f1"]["value"],
                "f1": {label: scores["f1"]["value"] for label, scores in found["labels"].items()},
                **marks.get(key, {}),
            }
            for key, found in evaluations.items()
        },
        "evaluations": {
            key: {**found, **marks.get(key, {})} if split == Split.DEV else {**found, "errors": []}
            for key, found in evaluations.items()
        },
    }
