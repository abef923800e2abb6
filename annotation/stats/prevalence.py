"""A label's prevalence from a probability sample, with or without a model's help.

The estimate is that of PPI++ (Angelopoulos, Duchi and Zrnic, 2023): the mean prediction over the frame, plus
the sample's weighted mean of label minus prediction. The frame's mean is known exactly, so only the sample
adds variance. The usual interval is normal, and fails for a rare label, because a sample that happens to hold
none of the model's misses looks certain. So each bound allows for half a mistake that was not seen, and for
the skew of those that were. With no model and a simple random sample, the upper bound is near Jeffreys's.
"""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from annotation.stats.arrays import Floats, Ints

_Z = NormalDist().inv_cdf(0.975)
_UNSEEN_MISTAKES = 0.5


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Design:
    """For each sampled report: how many of the frame it stands for, and its stratum and patient by number."""

    weights: Floats
    strata: Ints
    patients: Ints

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.weights / self.weights.sum())

    @cached_property
    def _strata(self) -> tuple[Ints, Ints]:
        _, numbers, sizes = np.unique(self.strata, return_inverse=True, return_counts=True)
        return numbers, sizes

    @cached_property
    def _patients(self) -> Ints:
        return np.unique(self.patients, return_inverse=True)[1]

    @cached_property
    def leverage(self) -> Floats:
        """What each report adds to the error. One that stands only for itself adds none."""
        return self.shares * np.sqrt(np.maximum(1 - 1 / self.weights, 0))

    def centred(self, values: Floats) -> Floats:
        """About the stratum's mean. A stratum of one report has no spread, so it takes the whole sample's."""
        numbers, sizes = self._strata
        means = np.bincount(numbers, self.shares * values) / np.bincount(numbers, self.shares)
        means[sizes == 1] = self.shares @ values
        return np.asarray((values - means[numbers]) * np.sqrt(sizes / np.maximum(sizes - 1, 1))[numbers])

    def errors(self, values: Floats) -> Floats:
        """Each patient's part in the error of the weighted mean, since one patient's reports are alike."""
        return np.asarray(np.bincount(self._patients, self.leverage * self.centred(values)), float)


def from_labels(design: Design, labels: Floats) -> Estimate:
    """Estimate prevalence from labels alone: 1 where a sampled report has the label, and otherwise 0."""
    return _estimate(design, labels, np.zeros(len(labels)), 0)


def prediction_powered(design: Design, labels: Floats, predictions: Floats, frame_mean: float) -> Estimate:
    """Estimate prevalence with a model's probabilities on the sample, and their mean over the frame."""
    trust = _trust(design, labels, predictions)
    return _estimate(design, labels, trust * predictions, trust * frame_mean)


def _trust(design: Design, labels: Floats, predictions: Floats) -> float:
    """The weight, from 0 to 1, at which predictions take most from the variance. A useless model gets none.

    An unseen false alarm counts here too, or a stratum with large weights and no alarm yet would be trusted.
    """
    spread = design.errors(predictions)
    variance = spread @ spread + _UNSEEN_MISTAKES * design.shares @ design.leverage**2
    return float(np.clip(spread @ design.errors(labels) / variance, 0, 1)) if variance else 0


def _estimate(design: Design, labels: Floats, predictions: Floats, frame_mean: float) -> Estimate:
    residuals = labels - predictions
    correction = float(design.shares @ residuals)
    value, errors = frame_mean + correction, design.errors(residuals)
    missed, false_alarms = 1 - predictions - correction, predictions + correction
    low = value - _reach(design, -errors, false_alarms)
    high = value + _reach(design, errors, missed)
    return Estimate(*np.clip([value, low, high], 0, 1).tolist())


def _reach(design: Design, errors: Floats, mistakes: Floats) -> float:
    """How far the truth may lie above the estimate. `mistakes` is how far each report could be too low."""
    mistakes = np.maximum(mistakes, 0)
    # The unseen mistake is likeliest among the reports that have most room for it.
    room = design.shares * mistakes
    chances = _UNSEEN_MISTAKES * room / max(room.sum(), 1e-300)
    sizes = design.leverage * mistakes
    variance = errors @ errors + chances @ sizes**2
    if variance < 1e-24:
        return 0
    # The cumulants are those of a sum with gamma weights, as in the Bayesian bootstrap.
    skew = 2 * ((errors**3).sum() + chances @ sizes**3) / variance**1.5
    return float(chances @ sizes + np.sqrt(variance) * _gamma_quantile(skew))


def _gamma_quantile(skew: float) -> float:
    """The 97.5% point of a gamma distribution with mean 0 and variance 1, by Wilson and Hilferty's cube."""
    if abs(skew) < 1e-6:
        return _Z
    return 2 / skew * (max(1 + _Z * skew / 6 - skew**2 / 36, 0) ** 3 - 1)
