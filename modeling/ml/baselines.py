"""Fitting the bag-of-words models of both papers, and the linear model that competes in `auto`."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from modeling.ml.arrays import Floats, Integers
from modeling.ml.dataset import Dataset, class_weights
from modeling.ml.estimators import UNSEEN_LOGIT, EstimatorScorer
from modeling.ml.features import Features
from modeling.ml.linear import LinearHead, LinearScorer
from modeling.ml.presets import BagPreset
from modeling.ml.scorers import Scorer
from modeling.ml.settings import Settings
from modeling.ml.vocabulary import Vocabulary

_LINEAR = {"logistic", "weighted-logistic", "svm", "bayes", "lasso"}
_LASSO_STRENGTHS = (0.3, 1, 3, 10, 30, 100)
_LINEAR_STRENGTH = 10  # divided by the terms in an average report, since features are not scaled to length
_POOL_WEIGHT = 10  # in final labels, so that the rules lead at first and then fade


def fit_bag(
    preset: BagPreset, data: Dataset, vocabulary: Vocabulary, settings: Settings, pool: Dataset | None = None
) -> Scorer:
    """`pool` holds machine-labelled reports. Only the linear model of `auto` can learn from them."""
    read_by_people = len(data)
    if pool:
        data = data.joined(pool)
    features = Features.fit(preset, data.reports, vocabulary)
    matrix = features.bag(data.reports).matrix
    fitted = {}
    with warnings.catch_warnings():
        # Each is given its paper's settings and scored as it stands.
        warnings.simplefilter("ignore", ConvergenceWarning)
        for task in data.tasks:
            rows, truth = data.labelled(task)
            if preset.classifier in _LINEAR:
                fitted[task] = _linear_head(
                    preset.classifier, matrix[rows], truth, len(task.labels), settings, rows < read_by_people
                )
            else:
                fitted[task] = _estimator(preset.classifier, matrix[rows], truth, settings.seed)
    return (
        LinearScorer(features, fitted) if preset.classifier in _LINEAR else EstimatorScorer(features, fitted)
    )


def _estimator(classifier: str, matrix: csr_matrix, truth: Integers, seed: int) -> Any:
    if len(np.unique(truth)) < 2:  # a fold may hold a single label, which only a tree accepts
        classifier = "tree"
    estimator = {
        "forest": RandomForestClassifier(),
        "wide-forest": RandomForestClassifier(201, max_features=min(150, matrix.shape[1])),
        "tree": DecisionTreeClassifier(max_depth=20),
        "rbf": SVC(kernel="rbf"),
        "mlp": MLPClassifier((64, 64), batch_size=min(32, len(truth)), tol=1e-3, n_iter_no_change=3),
    }[classifier]
    return estimator.set_params(random_state=seed).fit(matrix, truth)


def _linear_head(
    classifier: str, matrix: csr_matrix, truth: Integers, labels: int, settings: Settings, final: Any
) -> LinearHead:
    weights, bias = np.zeros((matrix.shape[1], labels), np.float32), np.full(labels, UNSEEN_LOGIT)
    seen = np.unique(truth)
    if len(seen) < 2:
        bias[seen] = 0
    elif classifier == "bayes":
        bayes = MultinomialNB(alpha=1, fit_prior=False).fit(matrix, truth)
        weights[:, seen], bias[seen] = (bayes.feature_log_prob_ - bayes.feature_log_prob_.mean(axis=0)).T, 0
    elif len(seen) == 2:
        slope, intercept = _one_against_rest(classifier, matrix, truth == seen[1], settings, final)
        weights[:, seen], bias[seen] = np.outer(slope, [-0.5, 0.5]), intercept * np.array([-0.5, 0.5])
    else:
        for label in seen:
            weights[:, label], bias[label] = _one_against_rest(
                classifier, matrix, truth == label, settings, final
            )
    return LinearHead(weights, bias)


def _one_against_rest(
    classifier: str, matrix: csr_matrix, positive: Any, settings: Settings, final: Any
) -> tuple[Floats, float]:
    seed = settings.seed
    if classifier == "weighted-logistic":
        return _weighted_logistic(matrix, positive, final, settings)
    if classifier == "svm":
        model = LinearSVC(loss="hinge", random_state=seed).fit(matrix, positive)
    elif classifier == "lasso":
        model = _lasso(matrix, positive, seed)
    else:
        model = LogisticRegression(solver="liblinear", random_state=seed).fit(matrix, positive)
    return model.coef_[0], model.intercept_[0]


def _weighted_logistic(
    matrix: csr_matrix, positive: Any, final: Any, settings: Settings
) -> tuple[Floats, float]:
    """Fit a weighted logistic regression. `final` marks rows with final labels; others have the rules'."""
    # Scaling terms by how unevenly they fall between the labels eases the penalty on the telling ones.
    present = matrix > 0
    inside, outside = (
        1 + np.asarray(present[side & final].sum(axis=0)).ravel() for side in (positive, ~positive)
    )
    contrast = np.abs(np.log(inside / inside.sum()) - np.log(outside / outside.sum()))
    sides, weights = positive.astype(int), np.ones(len(positive))
    if settings.weigh_classes:
        for rows in (final, ~final):
            weights[rows] = class_weights(np.bincount(sides[rows], minlength=2))[sides[rows]] ** 2
    weights[~final] *= _POOL_WEIGHT / max(weights[~final].sum(), _POOL_WEIGHT)
    model = LogisticRegression(
        C=_LINEAR_STRENGTH * final.sum() / max(matrix[final].nnz, 1),
        solver="liblinear",
        intercept_scaling=10,
        random_state=settings.seed,
    )
    model.fit(matrix.multiply(contrast).tocsr(), sides, weights)
    return model.coef_[0] * contrast, model.intercept_[0]


def _lasso(matrix: csr_matrix, positive: Any, seed: int) -> Any:
    """Fit a lasso, choosing its penalty by cross-validation as glmnet does, where the cases allow."""
    model = LogisticRegression(C=10, l1_ratio=1, solver="liblinear", tol=1e-3, random_state=seed)
    if np.bincount(positive).min() < 3:
        return model.fit(matrix, positive)
    folds = StratifiedKFold(3, shuffle=True, random_state=seed)
    search = GridSearchCV(model, {"C": _LASSO_STRENGTHS}, scoring="neg_log_loss", cv=folds)
    return search.fit(matrix, positive).best_estimator_
