"""Scores with intervals, for a model of ours and for the stored suggestions of an outside one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from django.db.models import Q

from annotation.core.chunks import chunked
from annotation.jobs.running import JobRun
from annotation.models import Report, Split, Study, SuggestionSource
from annotation.reading.suggestions import unpack
from annotation.stats.wording import plural
from modeling.core.errors import as_user_errors
from modeling.core.examples import examples_to_score, tasks_of
from modeling.ml.arrays import Floats
from modeling.ml.data import Example, Task
from modeling.ml.dataset import check_labels
from modeling.ml.evaluation import Evaluation, evaluate_task
from modeling.ml.model import Model
from modeling.ml.presets import PHRASES
from modeling.study_report.subgroups import groups_of, score_subgroups
from modeling.versions.queries import load
from modeling.versions.score_queries import unseen_tasks
from modeling.versions.scores import keep_scores


@as_user_errors()
def score_source(run: JobRun) -> None:
    study, split = run.study, run.arguments["split"]
    source = study.suggestion_sources.get(pk=run.arguments["source"])
    unseen = unseen_tasks(study, source)
    if source.outside:
        fields = _score_outside(study, source, split, unseen)
    else:
        fields = score_model(study, load(source.version), split, unseen)
    if split == Split.DEV and unseen:
        _warn_of_anchoring(source, fields["evaluations"], unseen)
    with run.publishing():
        keep_scores(run.actor, source, split, fields)
        run.finish({"scores": fields["scores"]})


def score_model(study: Study, model: Model, split: str, unseen: Collection[str] = ()) -> dict[str, Any]:
    """The fields of a `Scorecard`. On dev, the `unseen` tasks are scored on train labels too."""
    examples = list(examples_to_score(study, split, unseen).values())
    check_labels(model.tasks, examples)
    predicted = {name: model.probabilities(examples, model=name) for name in model.names}
    groups, baselines = groups_of(examples), (*model.summary.settings.get("baselines", ()), PHRASES)
    served, others, subgroups = {}, {}, {}
    for key, head in model.heads.items():
        by_name = {name: by_task[key] for name, by_task in predicted.items() if key in by_task}
        found = {
            name: evaluate_task(head.task, examples, rows, labels_only=model.labels_only(key, name))
            for name, rows in by_name.items()
        }
        served[key] = found.pop(head.served)
        others[key] = {name: {**evaluation, "errors": []} for name, evaluation in found.items()}
        rivals = {name: found[name]["macro_f1"]["value"] or 0 for name in baselines if name in found}
        best = max(rivals, key=rivals.__getitem__, default=None)
        baseline = (best, by_name[best]) if best else None
        subgroups[key] = score_subgroups(head.task, examples, groups, by_name[head.served], baseline)
    return _fields(split, served, unseen) | {"others": others, "subgroups": subgroups}


def stored_answers(source: SuggestionSource, text_ids: Iterable[int]) -> dict[int, dict[str, dict[str, Any]]]:
    """An outside model's suggestions, by text version id and task key."""
    return {
        suggestion.text_version_id: unpack(suggestion)
        for chunk in chunked(text_ids)
        for suggestion in source.suggestions.filter(text_version__in=chunk)
    }


def _warn_of_anchoring(
    source: SuggestionSource, evaluations: Mapping[str, Any], unseen: Collection[str]
) -> None:
    """Readers tend to follow a suggestion, so the labels that they gave beside it flatter its source."""
    same = Q(suggestion__source=source)
    if not source.outside and source.version.is_rules:
        same = Q(suggestion__source__version__origin=source.version.origin)
    readings = source.study.annotations.filter(same, report__state=Report.State.FINAL)
    if count := readings.values("report").distinct().count():
        for key in evaluations.keys() & unseen:
            evaluations[key]["warnings"].append(
                f"A reader saw its suggestion on {plural(count, 'labelled train report')}, "
                "which may flatter these scores. Readers never see suggestions on test reports."
            )


def _score_outside(
    study: Study, source: SuggestionSource, split: str, unseen: Collection[str]
) -> dict[str, Any]:
    """Each task is scored on the labelled reports for which the source has a suggestion."""
    examples = examples_to_score(study, split, unseen)
    suggested = stored_answers(source, examples)
    evaluations, subgroups = {}, {}
    for task in tasks_of(study):
        labelled = [text_id for text_id, example in examples.items() if task.key in example.labels]
        answers = {pk: suggested[pk][task.key] for pk in labelled if task.key in suggested.get(pk, {})}
        if not answers:
            continue
        answered = [examples[pk] for pk in answers]
        evaluation = _evaluate_answers(task, answered, list(answers.values()))
        subgroups[task.key] = score_subgroups(
            task, answered, groups_of(answered), _chosen(task, answers.values())
        )
        if missing := len(labelled) - len(answers):
            evaluation["warnings"].append(
                f"It has no suggestion for {missing:,} of the {len(labelled):,} labelled reports. "
                "They are left out, so these scores cannot be set directly beside another model's."
            )
        evaluations[task.key] = evaluation
    return _fields(split, evaluations, unseen) | {"subgroups": subgroups}


def _chosen(task: Task, answers: Iterable[Mapping[str, Any]]) -> Floats:
    return np.array([[answer["label"] == label for label in task.labels] for answer in answers], float)


def _evaluate_answers(
    task: Task, examples: Sequence[Example], answers: Sequence[Mapping[str, Any]]
) -> Evaluation:
    """An outside model's label need not be its likeliest. Only AUC and calibration use its probabilities."""
    evaluation = evaluate_task(task, examples, _chosen(task, answers), labels_only=True)
    rows = [[answer.get("probabilities", {}).get(label, 0) for label in task.labels] for answer in answers]
    if any(0 < probability < 1 for row in rows for probability in row):
        given = {example.id: row for example, row in zip(examples, rows, strict=True)}
        for error in evaluation["errors"]:
            error["probability"] = given[error["id"]][task.labels.index(error["predicted"])]
        ranked = evaluate_task(task, examples, np.array(rows, float))
        evaluation["calibration"] = ranked["calibration"]
        for label, scores in evaluation["labels"].items():
            scores["auc"] = ranked["labels"][label]["auc"]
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
