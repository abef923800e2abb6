"""Scoring two models on the very same reports."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from annotation.core.errors import Conflict
from annotation.jobs.running import JobRun
from annotation.models import Split
from modeling.core.errors import as_user_errors
from modeling.core.examples import examples_to_score, tasks_of
from modeling.ml.data import Example, Task
from modeling.ml.differences import paired_difference
from modeling.ml.evaluation import evaluate_task
from modeling.versions.comparisons import Contender, contender_named, unseen_by_both
from modeling.versions.kinds import kind_of
from modeling.versions.scores import count_look

_SIDES = ("first", "second")
_KEPT = ("accuracy", "macro_f1", "kappa", "labels")
# By task key, and then by text version id.
_Labels = dict[str, dict[int, str | None]]


@as_user_errors()
def compare_models(run: JobRun) -> None:
    study, split = run.study, run.arguments["split"]
    first, second = (contender_named(study, run.arguments[side]) for side in _SIDES)
    unseen = unseen_by_both(study, first, second)
    examples = examples_to_score(study, split, unseen)
    answers = [_answers(contender, examples) for contender in (first, second)]
    tasks = {
        task.key: {**found, "with_train": split == Split.DEV and task.key in unseen}
        for task in tasks_of(study)
        if (found := _compare(task, examples, [each.get(task.key, {}) for each in answers]))
    }
    if not tasks:
        raise Conflict("There is no labelled report on which both models answer the same question.")
    with run.publishing():
        if split == Split.TEST:
            count_look(run.actor, study, source=first.source)
        run.finish({**run.arguments, "titles": [first.title, second.title], "tasks": tasks})


def _answers(contender: Contender, examples: Mapping[int, Example]) -> _Labels:
    choices = kind_of(contender.source).predictor().choices(examples.values(), model=contender.member or None)
    return {key: dict(zip(examples, found.labels, strict=True)) for key, found in choices.items()}


def _compare(
    task: Task, examples: Mapping[int, Example], answers: list[dict[int, str | None]]
) -> dict[str, Any]:
    """Compare two models on the labelled reports that both answer. Empty if there are none."""
    labelled = [text_id for text_id, example in examples.items() if task.key in example.labels]
    shared = [text_id for text_id in labelled if all(each.get(text_id) in task.labels for each in answers)]
    if not shared:
        return {}
    reports = [examples[text_id] for text_id in shared]
    rows = [
        np.array([[each[text_id] == label for label in task.labels] for text_id in shared], float)
        for each in answers
    ]
    difference = paired_difference(task, reports, rows[0], rows[1])
    if missing := len(labelled) - len(shared):
        difference["warnings"].append(
            f"{missing:,} of the {len(labelled):,} labelled reports lack a model's answer, and are left out."
        )
    scores: list[Mapping[str, Any]] = [evaluate_task(task, reports, each, labels_only=True) for each in rows]
    sides = {side: {name: found[name] for name in _KEPT} for side, found in zip(_SIDES, scores, strict=True)}
    return {**sides, "difference": difference}
