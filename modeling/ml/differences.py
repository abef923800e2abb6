"""The paired difference between two models' scores on the same reports."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Example, Task
from modeling.ml.dataset import UNLABELLED, label_numbers
from modeling.ml.evaluation import across_labels, few_cases
from modeling.ml.folds import linked_groups
from modeling.ml.intervals import Bootstrap, Resampled, Statistic, paired_bounds


class LabelDifference(TypedDict):
    sensitivity: Statistic
    specificity: Statistic
    ppv: Statistic
    npv: Statistic
    f1: Statistic


class Difference(TypedDict):
    """Each figure is the first model's score less the second's."""

    n: int
    only_first_right: int
    only_second_right: int
    accuracy: Statistic
    macro_f1: Statistic
    kappa: Statistic
    labels: dict[str, LabelDifference]
    warnings: list[str]


def paired_difference(task: Task, examples: Sequence[Example], first: Floats, second: Floats) -> Difference:
    """Compare two models' probabilities, each given as `evaluate_task` takes them.

    Both are scored on the same resamples of patients, so the luck of the sample mostly cancels.
    """
    truth = label_numbers(task, examples)
    rows = np.flatnonzero(truth != UNLABELLED).tolist()
    truth, patients = truth[rows], linked_groups([examples[row] for row in rows])
    ours, theirs = (Bootstrap(truth, scores[rows], patients) for scores in (first, second))
    answers = np.stack([ours.scores.argmax(axis=1), theirs.scores.argmax(axis=1)])
    gained, lost = _only_one(answers == truth)

    labels: dict[str, LabelDifference] = {}
    for number, label in enumerate(task.labels):
        given, has = answers == number, truth == number
        labels[label] = {
            "sensitivity": _widened(ours.recall(number) - theirs.recall(number), given[:, has]).statistic(),
            "specificity": _widened(
                ours.specificity(number) - theirs.specificity(number), ~given[:, ~has]
            ).statistic(),
            "ppv": across_labels(ours.precision(number) - theirs.precision(number), truth),
            "npv": across_labels(ours.npv(number) - theirs.npv(number), truth),
            "f1": across_labels(ours.f1(number) - theirs.f1(number), truth),
        }
    return {
        "n": len(rows),
        "only_first_right": gained,
        "only_second_right": lost,
        "accuracy": across_labels(_widened(ours.accuracy() - theirs.accuracy(), answers == truth), truth),
        "macro_f1": across_labels(ours.macro_f1() - theirs.macro_f1(), truth),
        "kappa": across_labels(ours.kappa() - theirs.kappa(), truth),
        "labels": labels,
        "warnings": few_cases({label: int((truth == n).sum()) for n, label in enumerate(task.labels)}),
    }


def _only_one(right: Integers) -> tuple[int, int]:
    """How many reports only the first model got right, and only the second. Each model has a row."""
    return int((right[0] > right[1]).sum()), int((right[1] > right[0]).sum())


def _widened(difference: Resampled, right: Integers) -> Resampled:
    """Widen an interval of zero width: two models that agree on a few reports are not thereby equal."""
    return replace(difference, at_least=paired_bounds(*_only_one(right), right.shape[1]))
