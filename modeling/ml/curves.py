"""The learning curve: whether more labels still help."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import UNLABELLED, check_labels, distinct, label_numbers, trainable
from modeling.ml.embeddings import Embeddings
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import FEW_CASES
from modeling.ml.fitting import prepare
from modeling.ml.folds import linked_groups, share_of_patients
from modeling.ml.intervals import Bootstrap, Resampled, Statistic
from modeling.ml.selection import select
from modeling.ml.settings import Settings
from modeling.ml.training import model_names, ready_tasks

SHARES = (0.125, 0.25, 0.5, 1.0)
# Of macro F1. Doubling the labels for less than this is not worth the readers' time.
SMALL_GAIN = 0.02
Outlook = Literal["climbing", "level", "unclear"]


class CurvePoint(TypedDict):
    reports: int  # distinct train texts with a label for the task
    accuracy: Statistic
    macro_f1: Statistic
    # Against the point before, on the same dev reports. The first point has neither.
    gain: NotRequired[Statistic]
    outlook: NotRequired[Outlook]


def learning_curve(
    tasks: Sequence[Task],
    train_examples: Sequence[Example],
    dev_examples: Sequence[Example],
    corpus: Iterable[Document] | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    embeddings: Embeddings | None = None,
) -> dict[str, list[CurvePoint]]:
    """By task key, the dev scores of models trained on a growing share of the train patients."""
    settings = settings or Settings()
    check_labels(tasks, [*train_examples, *dev_examples])
    training = distinct(train_examples)
    dev = distinct(dev_examples, without=training)
    keys = [task.key for task in ready_tasks(tasks, training, settings)[0]]
    if not dev:
        raise ModelError(
            "A learning curve is measured on validation reports, and none has a final label yet."
        )
    labelled, names = [*training, *dev], model_names(replace(settings, baselines=()), training)
    documents = labelled if corpus is None else corpus
    fitter = prepare(documents, names, settings, embeddings, portion(progress, 0, 0.1), labelled).fitter

    curves: dict[str, list[CurvePoint]] = {key: [] for key in keys}
    before: dict[str, Resampled] = {}
    edges = 0.1 + 0.9 * np.cumsum([0, *SHARES]) / sum(SHARES)
    for number, share in enumerate(SHARES):
        subset = share_of_patients(training, share, settings.seed)
        ready = trainable([task for task in tasks if task.key in keys], subset)[0]
        if not ready:
            continue
        step = portion(progress, edges[number], edges[number + 1])
        fresh = replace(fitter, epochs={})
        classifier = select(fresh, names, tasks, ready, subset, dev, step, allow_folds=False).classifier
        for key, probabilities in classifier.probabilities(dev_examples).items():
            bootstrap = _on_dev(classifier.heads[key].task, dev_examples, probabilities)
            score = bootstrap.macro_f1()
            point: CurvePoint = {
                "reports": sum(key in example.labels for example in subset),
                "accuracy": bootstrap.accuracy().statistic(),
                "macro_f1": score.statistic(),
            }
            if key in before:
                point["gain"] = (score - before[key]).statistic()
                point["outlook"] = outlook(point["gain"], bootstrap.tables[0].sum(axis=1))
            curves[key].append(point)
            before[key] = score
    return curves


def outlook(gain: Statistic, dev_cases: Floats) -> Outlook:
    """Whether the last doubling of the labels helped. A few dev cases cannot show that it did not."""
    if gain["value"] is None:
        return "unclear"
    if gain["low"] > 0:
        return "climbing"
    enough = dev_cases[dev_cases > 0].min() >= FEW_CASES and np.count_nonzero(dev_cases) > 1
    return "level" if enough and gain["high"] < SMALL_GAIN else "unclear"


def _on_dev(task: Task, examples: Sequence[Example], probabilities: Floats) -> Bootstrap:
    truth = label_numbers(task, examples)
    rows = np.flatnonzero(truth != UNLABELLED)
    return Bootstrap(truth[rows], probabilities[rows], linked_groups([examples[int(row)] for row in rows]))
