"""The learning curve: whether more labels still help."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import check_labels, distinct, trainable
from modeling.ml.embeddings import Embeddings
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import evaluate
from modeling.ml.fitting import prepare
from modeling.ml.folds import share_of_patients
from modeling.ml.intervals import Statistic
from modeling.ml.selection import select
from modeling.ml.settings import Settings
from modeling.ml.training import ready_tasks

SHARES = (0.125, 0.25, 0.5, 1.0)


class CurvePoint(TypedDict):
    reports: int  # distinct train texts with a label for the task
    accuracy: Statistic
    macro_f1: Statistic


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
        raise ModelError("A learning curve is measured on dev reports, and none has a final label yet.")
    documents = [*training, *dev] if corpus is None else corpus
    fitter = prepare(documents, settings.members, settings, embeddings, portion(progress, 0, 0.1)).fitter

    curves: dict[str, list[CurvePoint]] = {key: [] for key in keys}
    edges = 0.1 + 0.9 * np.cumsum([0, *SHARES]) / sum(SHARES)
    for number, share in enumerate(SHARES):
        subset = share_of_patients(training, share, settings.seed)
        ready = trainable([task for task in tasks if task.key in keys], subset)[0]
        if not ready:
            continue
        step = portion(progress, edges[number], edges[number + 1])
        fresh = replace(fitter, epochs={})
        classifier = select(
            fresh, settings.members, tasks, ready, subset, dev, step, allow_folds=False
        ).classifier
        for key, found in evaluate(classifier, dev_examples).items():
            reports = sum(key in example.labels for example in subset)
            curves[key].append(
                {"reports": reports, "accuracy": found["accuracy"], "macro_f1": found["macro_f1"]}
            )
    return curves
