"""Scores with 95% intervals that resample patients, since one patient's reports are alike.

Resampling alone is too sure of a few cases: five right out of five is right in every resample. So an
interval is never narrower than the score interval of as many independent reports.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.scoring import ratio

RESAMPLES = 1000
_Z = 1.959964
_CELLS_AT_ONCE = 2_000_000
_Bounds = tuple[float, float]


class Statistic(TypedDict):
    value: float | None
    low: NotRequired[float]
    high: NotRequired[float]
    reason: NotRequired[str]


@dataclass(frozen=True)
class Resampled:
    """A score's observed value, then its value in each resample; NaN where it is undefined."""

    values: Floats
    at_least: _Bounds | None = None
    reason: str = "There are no such reports."

    def statistic(self) -> Statistic:
        value, resamples = float(self.values[0]), self.values[~np.isnan(self.values)]
        if np.isnan(value):
            return {"value": None, "reason": self.reason}
        bounds = [value, *np.quantile(resamples, [0.025, 0.975]), *(self.at_least or ())]
        return {"value": value, "low": float(min(bounds)), "high": float(max(bounds))}

    def __sub__(self, other: "Resampled") -> "Resampled":
        """The paired difference of two scores over the same patients, which share their resamples."""
        return Resampled(self.values - other.values, reason=self.reason)


def mean_over_labels(scores: list[Resampled]) -> Resampled:
    defined = [score for score in scores if not np.isnan(score.values[0])]
    if not defined:
        return scores[0]
    values = np.stack([score.values for score in defined])
    means = ratio(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))
    # The labels' errors partly cancel in their mean, as they would if they were independent.
    reach = np.array([np.subtract(score.at_least or (0, 0), score.values[0]) for score in defined])
    below, above = np.sqrt((reach**2).sum(axis=0)) / len(defined)
    return Resampled(means, (max(means[0] - below, 0.0), min(means[0] + above, 1.0)))


def wilson(successes: float, trials: float) -> _Bounds | None:
    if not trials:
        return None
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * (successes * (trials - successes) / trials + _Z**2 / 4) ** 0.5 / (trials + _Z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def paired_bounds(gained: int, lost: int, trials: int) -> _Bounds | None:
    """Agresti and Min's interval for the difference of two shares of the same reports."""
    if not trials:
        return None
    centre = (gained - lost) / (trials + 2)
    half = _Z * (gained + lost + 1 - (gained - lost) ** 2 / (trials + 2)) ** 0.5 / (trials + 2)
    return max(centre - half, -1.0), min(centre + half, 1.0)


def auc_bounds(auc: float, positives: float, negatives: float) -> _Bounds | None:
    """The AUCs from which this one lies within 1.96 standard errors, by Hanley and McNeil's variance."""
    if not (positives and negatives):
        return None
    true = np.append(np.linspace(0, 1, 10_001), auc)
    others = (positives + negatives) / 2 - 1
    spread = 1 + others * ((1 - true) / (2 - true) + true / (1 + true))
    near = true[(true - auc) ** 2 <= _Z**2 * true * (1 - true) * spread / (positives * negatives)]
    return float(near.min()), float(near.max())


class Bootstrap:
    """The scores of one set of predictions. With `repeats`, each report was predicted that many times."""

    def __init__(self, truth: Integers, scores: Floats, patients: Integers, repeats: int = 1) -> None:
        self.truth, self.scores, self.repeats = truth, scores, repeats
        self.patients = np.unique(patients, return_inverse=True)[1]
        self.labels = labels = scores.shape[1]
        cells = np.eye(labels * labels)[truth * labels + scores.argmax(axis=1)]
        tables = np.concatenate([weights @ cells for weights in self._weights()])
        self.tables = tables.reshape(-1, labels, labels) / repeats

    def _weights(self) -> Iterator[Floats]:
        """How often each report counts: once as observed, then in each resample. The same on every call."""
        yield np.ones((1, len(self.truth)))
        if not len(self.truth):
            return
        random, count = np.random.default_rng(0), self.patients.max() + 1
        at_once = max(1, _CELLS_AT_ONCE // len(self.truth))
        for done in range(0, RESAMPLES, at_once):
            draws = random.integers(count, size=(min(at_once, RESAMPLES - done), count))
            times = np.stack([np.bincount(draw, minlength=count) for draw in draws])
            yield times[:, self.patients].astype(np.float64)

    def _share(self, part: Floats, whole: Floats, reason: str) -> Resampled:
        return Resampled(ratio(part, whole), wilson(min(part[0], whole[0]), whole[0]), reason)

    def accuracy(self) -> Resampled:
        right = self.tables.trace(axis1=1, axis2=2)
        return self._share(right, self.tables.sum(axis=(1, 2)), "No report has a label for this question.")

    def precision(self, label: int) -> Resampled:
        predicted = self.tables[:, :, label].sum(axis=1)
        return self._share(self.tables[:, label, label], predicted, "This label was never predicted.")

    def recall(self, label: int) -> Resampled:
        cases = self.tables[:, label].sum(axis=1)
        return self._share(self.tables[:, label, label], cases, "No report has this label.")

    def _without(self, label: int) -> tuple[Floats, Floats, Floats]:
        """The true negatives, the reports that lack the label, and the reports that were not given it."""
        total = self.tables.sum(axis=(1, 2))
        lacking = total - self.tables[:, label].sum(axis=1)
        not_given = total - self.tables[:, :, label].sum(axis=1)
        return lacking + not_given + self.tables[:, label, label] - total, lacking, not_given

    def specificity(self, label: int) -> Resampled:
        neither, lacking, _ = self._without(label)
        return self._share(neither, lacking, "Every report has this label.")

    def npv(self, label: int) -> Resampled:
        neither, _, not_given = self._without(label)
        return self._share(neither, not_given, "This label was always predicted.")

    def kappa(self) -> Resampled:
        """Cohen's kappa, unweighted, between the predictions and the true labels."""
        accuracy = self.accuracy()
        margins = (self.tables.sum(axis=1) * self.tables.sum(axis=2)).sum(axis=1)
        chance = ratio(margins, self.tables.sum(axis=(1, 2)) ** 2)
        low, high = ratio(np.array(accuracy.at_least or (0, 0)) - chance[0], np.full(2, 1 - chance[0]))
        values = ratio(accuracy.values - chance, 1 - chance)
        return Resampled(values, (max(low, -1.0), high), "Kappa needs at least two labels in use.")

    def f1(self, label: int) -> Resampled:
        """F1 with its interval, derived from the share of hits among reports that have or were given the
        label.
        """
        hits = self.tables[:, label, label]
        either = self.tables[:, label].sum(axis=1) + self.tables[:, :, label].sum(axis=1) - hits
        share = self._share(hits, either, "This label neither occurs nor was predicted.")
        low, high = share.at_least or (0, 0)
        bounds = (2 * low / (1 + low), 2 * high / (1 + high))
        return Resampled(2 * share.values / (1 + share.values), bounds, share.reason)

    def macro_f1(self) -> Resampled:
        return mean_over_labels([self.f1(label) for label in range(self.labels)])

    def auc(self, label: int) -> Resampled:
        """The AUC of one label against the rest. Ties count half."""
        reason = "AUC needs reports with this label and reports without."
        order = np.argsort(self.scores[:, label], kind="stable")
        positive = self.truth[order] == label
        if positive.all() or not positive.any():
            return Resampled(np.array([np.nan]), reason=reason)
        ranked = self.scores[order, label]
        below = np.searchsorted(ranked[~positive], ranked[positive], "left")
        not_above = np.searchsorted(ranked[~positive], ranked[positive], "right")
        parts = []
        for weights in self._weights():
            positives = weights[:, order[positive]]
            negatives = np.pad(weights[:, order[~positive]].cumsum(axis=1), [(0, 0), (1, 0)])
            wins = (positives * (negatives[:, below] + negatives[:, not_above])).sum(axis=1) / 2
            parts.append(ratio(wins, positives.sum(axis=1) * negatives[:, -1]))
        values = np.concatenate(parts)
        bounds = auc_bounds(values[0], positive.sum() / self.repeats, (~positive).sum() / self.repeats)
        return Resampled(values, bounds, reason)
