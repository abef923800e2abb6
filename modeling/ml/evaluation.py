"""A model's scores in full, as JSON, and whether a new version may replace the active one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypedDict

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Example, Task
from modeling.ml.dataset import UNLABELLED, check_labels, distinct, label_numbers
from modeling.ml.folds import linked_groups
from modeling.ml.intervals import Bootstrap, Resampled, Statistic, wilson
from modeling.ml.model import Classifier
from modeling.ml.predictor import Choices, Predictor
from modeling.ml.presets import PHRASES
from modeling.ml.scoring import can_score

FEW_CASES = 10
CALIBRATION_BINS = 10
MAX_ERRORS = 200
ONE_LABEL = (
    "Every one of these reports has the same label, so they cannot show whether a model tells labels apart."
)


class LabelScores(TypedDict):
    cases: int
    precision: Statistic
    recall: Statistic
    f1: Statistic
    auc: Statistic
    # The label against all others. Sensitivity is recall, and PPV is precision, in a clinician's words.
    sensitivity: Statistic
    specificity: Statistic
    ppv: Statistic
    npv: Statistic


class Bin(TypedDict):
    n: int
    confidence: float
    accuracy: Statistic


class CalibrationCurve(TypedDict):
    bins: list[Bin]  # by the suggested label's probability; empty bins are left out
    expected_error: float | None
    brier: float | None


class Mistake(TypedDict):
    id: str
    label: str
    predicted: str
    probability: float | None


class Evaluation(TypedDict):
    n: int
    patients: int
    accuracy: Statistic
    macro_f1: Statistic
    kappa: Statistic  # Cohen's, with the final labels
    labels: dict[str, LabelScores]
    confusion: dict[str, dict[str, int]]  # by true label, then by predicted label
    calibration: CalibrationCurve
    errors: list[Mistake]  # the most confident first
    warnings: list[str]


def evaluate(
    classifier: Classifier, examples: Sequence[Example], *, model: str | None = None
) -> dict[str, Evaluation]:
    """Scores by task key. `model` is one of `classifier.names`, to evaluate in place of what is served."""
    check_labels(classifier.tasks, examples)
    return {
        key: evaluate_task(
            classifier.heads[key].task,
            examples,
            probabilities,
            labels_only=classifier.labels_only(key, model),
        )
        for key, probabilities in classifier.probabilities(examples, model=model).items()
    }


def evaluate_task(
    task: Task, examples: Sequence[Example], probabilities: Floats, *, labels_only: bool = False
) -> Evaluation:
    """Score anyone's probabilities: a row for each example and a column for each of the task's labels.

    With `labels_only`, the rows only mark a label, as rules do, so there is no AUC or calibration.
    """
    truth = label_numbers(task, examples)
    rows = np.flatnonzero(truth != UNLABELLED).tolist()
    examples, truth, probabilities = [examples[row] for row in rows], truth[rows], probabilities[rows]
    bootstrap = Bootstrap(truth, probabilities, linked_groups(examples))
    table = bootstrap.tables[0].astype(int).tolist()
    cases = dict(zip(task.labels, map(sum, table), strict=True))
    mistakes = _mistakes(task, examples, truth, probabilities)
    return {
        "n": len(rows),
        "patients": len({example.group for example in examples}),
        "accuracy": across_labels(bootstrap.accuracy(), truth),
        "macro_f1": across_labels(bootstrap.macro_f1(), truth),
        "kappa": across_labels(bootstrap.kappa(), truth),
        "labels": {
            label: _label_scores(bootstrap, number, labels_only) for number, label in enumerate(task.labels)
        },
        "confusion": {
            label: dict(zip(task.labels, row, strict=True))
            for label, row in zip(task.labels, table, strict=True)
        },
        "calibration": (
            _calibration(truth, probabilities)
            if can_score(truth) and not labels_only
            else {"bins": [], "expected_error": None, "brier": None}
        ),
        "errors": [{**mistake, "probability": None} for mistake in mistakes] if labels_only else mistakes,
        "warnings": few_cases(cases),
    }


def few_cases(cases: Mapping[str, int]) -> list[str]:
    return [
        f"Label {label} is on {count} of these reports. Scores need {FEW_CASES} cases to be trusted."
        for label, count in cases.items()
        if count < FEW_CASES
    ]


def across_labels(score: Resampled, truth: Integers) -> Statistic:
    """The statistic of a score that means something only where the reports differ in their labels."""
    return score.statistic() if can_score(truth) or not len(truth) else {"value": None, "reason": ONE_LABEL}


def _label_scores(bootstrap: Bootstrap, label: int, labels_only: bool) -> LabelScores:
    truth = bootstrap.truth
    precision, recall = across_labels(bootstrap.precision(label), truth), bootstrap.recall(label).statistic()
    no_auc: Statistic = {"value": None, "reason": "It gave no probabilities."}
    return {
        "cases": int((truth == label).sum()),
        "precision": precision,
        "recall": recall,
        "f1": across_labels(bootstrap.f1(label), truth),
        "auc": no_auc if labels_only else bootstrap.auc(label).statistic(),
        "sensitivity": recall,
        "specificity": bootstrap.specificity(label).statistic(),
        "ppv": precision,
        "npv": across_labels(bootstrap.npv(label), truth),
    }


def _calibration(truth: Integers, probabilities: Floats) -> CalibrationCurve:
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    places = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    bins: list[Bin] = []
    gap = 0.0
    for place in np.unique(places):
        inside = places == place
        count, hits = int(inside.sum()), int(right[inside].sum())
        low, high = wilson(hits, count) or (0, 1)
        accuracy: Statistic = {"value": hits / count, "low": low, "high": high}
        bins.append({"n": count, "confidence": float(confidence[inside].mean()), "accuracy": accuracy})
        gap += abs(float(confidence[inside].sum()) - hits)
    brier = ((probabilities - np.eye(probabilities.shape[1])[truth]) ** 2).sum(axis=1).mean()
    if probabilities.shape[1] == 2:
        brier /= 2  # With two labels, the convention counts the error of one of them.
    return {"bins": bins, "expected_error": gap / len(truth), "brier": float(brier)}


def _mistakes(
    task: Task, examples: Sequence[Example], truth: Integers, probabilities: Floats
) -> list[Mistake]:
    predicted, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
    wrong = np.flatnonzero(predicted != truth)
    return [
        {
            "id": examples[row].id,
            "label": task.labels[truth[row]],
            "predicted": task.labels[predicted[row]],
            "probability": float(confidence[row]),
        }
        for row in wrong[np.argsort(-confidence[wrong], kind="stable")][:MAX_ERRORS]
    ]


@dataclass(frozen=True)
class Comparison:
    no_worse: bool
    reason: str
    new: dict[str, float]  # macro F1 by task key
    active: dict[str, float]


def compare(new: Predictor, active: Predictor, dev_examples: Sequence[Example]) -> Comparison:
    """Compare two versions by mean macro F1 over the active one's tasks, on the same dev texts.

    Where the active version serves rules and the new one has rules too, its training has compared them
    already, on more reports than dev has.
    """
    keys, answered = [task.key for task in active.tasks], {task.key for task in new.tasks}
    if lost := [key for key in keys if key not in answered]:
        return Comparison(
            False, f"It does not answer {', '.join(lost)}, which the active version does.", {}, {}
        )
    contested = [key for key in keys if active.members(key)[0] != PHRASES or PHRASES not in new.members(key)]
    if not contested:
        return Comparison(
            True, "It keeps the rules for every question on which it does not beat them.", {}, {}
        )
    examples = distinct(dev_examples)
    ours, theirs, scorable = {}, {}, set()
    found, earlier = new.choices(examples), active.choices(examples)
    for key in contested:
        rows = [row for row, example in enumerate(examples) if key in example.labels]
        if truth := [examples[row].labels[key] for row in rows]:
            ours[key] = _macro_f1(truth, found[key], rows)
            theirs[key] = _macro_f1(truth, earlier[key], rows)
            if len(set(truth)) > 1:
                scorable.add(key)
    if not ours:
        return Comparison(
            False, "No validation report has a final label, so the versions cannot be compared.", {}, {}
        )
    after, before = (fmean(scores[key] for key in scorable or ours) for scores in (ours, theirs))
    no_worse = after >= before - 1e-12
    if not scorable:
        mistakes = "no more" if no_worse else "more"
        reason = (
            f"The validation reports have one label and give no score. It makes {mistakes} mistakes on them."
        )
        return Comparison(no_worse, reason, {}, {})
    reason = (
        f"Its average F1 is {after:.4f} against that version's {before:.4f}, "
        f"on the same {len(examples)} validation reports."
    )
    return Comparison(
        no_worse, reason, *({key: each[key] for key in each if key in scorable} for each in (ours, theirs))
    )


def _macro_f1(truth: Sequence[str], choices: Choices, rows: list[int]) -> float:
    """Macro F1 over the labels that occur, by code, so that both versions face the same ones."""
    actual, predicted = np.array(truth), np.array(choices.labels)[rows]
    masks = [(actual == label, predicted == label) for label in np.unique(actual)]
    return float(np.mean([2 * (has & given).sum() / (has.sum() + given.sum()) for has, given in masks]))
