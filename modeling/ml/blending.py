"""Weighing the fitted models, and the rules, into the candidates that a task chooses from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from modeling.ml.arrays import Floats, Integers, log_softmax
from modeling.ml.calibration import calibrate
from modeling.ml.dataset import class_weights
from modeling.ml.presets import PHRASES


@dataclass(frozen=True)
class Blend:
    """A candidate's logits are the weighted sum of some models' logits, plus a bias for each label."""

    weights: dict[str, float]
    bias: tuple[float, ...] = ()

    def logits(self, by_model: Mapping[str, Floats]) -> Floats:
        total = sum(weight * by_model[name].astype(np.float64) for name, weight in self.weights.items())
        return np.asarray(total + np.array(self.bias or 0))

    def scaled(self, scale: float) -> Self:
        weights = {name: weight * scale for name, weight in self.weights.items()}
        return type(self)(weights, tuple(scale * bias for bias in self.bias))

    def calibrated(self, by_model: Mapping[str, Floats], truth: Integers) -> Self:
        return self.scaled(calibrate(self.logits(by_model), truth).scale) if len(truth) else self

    def with_rules(self, by_model: Mapping[str, Floats], truth: Integers) -> Self:
        """Add the rules' label as a vote, weighed against the models by a small logistic regression.

        Both start with a weight of 1, and a penalty keeps a few reports from moving them far.
        """
        votes = np.stack([by_model[PHRASES], self.logits(by_model)], axis=2)
        labels = votes.shape[1]
        targets, weights = np.eye(labels)[truth], class_weights(np.bincount(truth, minlength=labels))[truth]
        start, firmness = np.array([1, 1, *[0.0] * labels]), np.array([1, 1, *[0.5] * labels])

        def loss(values: Floats) -> tuple[float, Floats]:
            logs, moved = log_softmax(votes @ values[:2] + values[2:]), values - start
            errors = (np.exp(logs) - targets) * weights[:, None]
            slope = np.concatenate([np.einsum("ij,ijk->k", errors, votes), errors.sum(axis=0)])
            return float(
                firmness @ moved**2 / 2 - weights @ (targets * logs).sum(axis=1)
            ), slope + firmness * moved

        bounds = [(0, None)] * 2 + [(None, None)] * labels
        rules, models, *bias = minimize(loss, start, jac=True, bounds=bounds).x.tolist()
        blend = type(self)({**self.scaled(models).weights, PHRASES: rules}, tuple(bias))
        return blend.calibrated(by_model, truth)
