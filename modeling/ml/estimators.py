"""Bag-of-words models without a linear head. scikit-learn runs them and skops stores them."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix

from modeling.ml.archive import MAX_BYTES
from modeling.ml.arrays import Floats
from modeling.ml.data import Task
from modeling.ml.features import Features
from modeling.ml.scorers import PlainReading, Reading, Scorer, Stored
from modeling.ml.vocabulary import Encoded

UNSEEN_LOGIT = -10.0  # for a label that a fold's training reports happened to lack
_SMOOTHING = 1e-3  # trees give probabilities of exactly zero
_TRUSTED = [
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
    "scipy.sparse._csr.csr_array",
    "scipy.sparse._csr.csr_matrix",
]


class EstimatorScorer(Scorer):
    kind = "estimator"

    def __init__(self, features: Features, estimators: dict[Task, Any]) -> None:
        self.features, self.estimators, self.tasks = features, estimators, tuple(estimators)

    def read(self, reports: Encoded) -> Reading:
        matrix = self.features.bag(reports).matrix
        by_task: dict[str, Floats] = {}
        for task, estimator in self.estimators.items():
            by_task[task.key] = np.full((len(reports), len(task.labels)), UNSEEN_LOGIT)
            if len(reports):
                by_task[task.key][:, estimator.classes_] = _logits(estimator, matrix)
        return PlainReading(by_task)

    def store(self) -> Stored:
        import skops.io

        return replace(self.features.store(), estimators=skops.io.dumps(list(self.estimators.values())))

    @classmethod
    def restore(cls, tasks: Sequence[Task], stored: Stored) -> Self:
        import skops.io

        with zipfile.ZipFile(io.BytesIO(stored.estimators)) as packed:
            if sum(entry.file_size for entry in packed.infolist()) > MAX_BYTES:
                raise ValueError("the estimators are too large")
        features = Features.restore(stored)
        estimators = skops.io.loads(stored.estimators, trusted=_TRUSTED)
        for estimator in estimators:
            _check(estimator, len(features.idf))
        return cls(features, dict(zip(tasks, estimators, strict=True)))


def _logits(estimator: Any, matrix: csr_matrix) -> Floats:
    if hasattr(estimator, "predict_proba"):
        return np.asarray(np.log(estimator.predict_proba(matrix) + _SMOOTHING))
    margins = estimator.decision_function(matrix)
    return np.asarray(np.outer(margins, [-0.5, 0.5]) if margins.ndim == 1 else margins)


def _check(estimator: Any, features: int) -> None:
    """Validate a loaded tree's or SVM's indices, which compiled code follows unchecked."""
    match type(estimator).__name__:
        case "RandomForestClassifier":
            sound = all(_sound_tree(tree, features) for tree in estimator.estimators_)
        case "DecisionTreeClassifier":
            sound = _sound_tree(estimator, features)
        case "SVC":
            sound = _sound_svm(estimator, features)
        case other:
            sound = other == "MLPClassifier"
    if not sound:
        raise ValueError("the estimator is malformed")


def _sound_tree(estimator: Any, features: int) -> bool:
    tree = estimator.tree_
    if type(estimator).__name__ != "DecisionTreeClassifier" or not 0 < tree.node_count == tree.capacity:
        return False
    forks = np.flatnonzero(tree.children_left != -1)
    children, asked = np.stack([tree.children_left, tree.children_right])[:, forks], tree.feature[forks]
    return bool(((children > forks) & (children < tree.node_count) & (asked >= 0) & (asked < features)).all())


def _sound_svm(svm: Any, features: int) -> bool:
    vectors, labels = svm.support_vectors_, len(svm._n_support)
    vectors.check_format(full_check=True)
    return bool(
        svm.kernel == "rbf"
        and labels == len(svm.classes_)
        and (svm._n_support >= 0).all()
        and vectors.shape == (svm._n_support.sum(), features)
        and svm._dual_coef_.data.size == (labels - 1) * vectors.shape[0]
        and svm._intercept_.size == labels * (labels - 1) // 2
    )
