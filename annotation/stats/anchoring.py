"""Assisted readings against blind ones: how often each matched the model, and how long each took."""

import numpy as np

from annotation.stats.arrays import MISSING, Floats, Ints, Mask
from annotation.stats.inputs import Conditions
from annotation.stats.intervals import defined, difference, proportion, undefined
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Anchoring, Seconds, Statistic
from annotation.stats.tally import Jackknifed, mean_sign


def anchoring(ratings: Ratings, conditions: Conditions) -> Anchoring:
    """How often assisted and blind answers matched the model, and their difference on the same reports."""
    known, assisted = conditions.suggested != MISSING, conditions.assisted
    matched = ratings.label == conditions.suggested
    first, second = ratings.couples
    mixed = known[first] & known[second] & (assisted[first] != assisted[second])
    first, second = first[mixed], second[mixed]
    gain = (matched[first] * 1 - matched[second]) * np.where(assisted[first], 1, -1)

    def match_rate(chosen: Mask, reason: str) -> Statistic:
        return proportion(mean_sign(matched[chosen] * 1, ratings.patient[chosen])[0], reason)

    return {
        "assisted": match_rate(known & assisted, "No reader has been shown a suggestion."),
        "blind": match_rate(known & ~assisted, "No report was read blind while it had a suggestion."),
        "paired_difference": difference(
            mean_sign(gain, ratings.patient[first])[0], "No report has both an assisted and a blind reading."
        ),
    }


def time_spent(seconds: Floats, patient: Ints, assisted: Mask) -> Seconds:
    """The median time per reading. Seconds of NaN mean that a reading was not timed."""
    timed = ~np.isnan(seconds)
    return {
        "assisted": median(seconds[timed & assisted], patient[timed & assisted]),
        "blind": median(seconds[timed & ~assisted], patient[timed & ~assisted]),
    }


def median(values: Floats, patient: Ints) -> Statistic:
    """Woodruff's interval: the quantiles at the bounds of the share of values below the median."""
    if not len(values):
        return undefined("No reading of this kind was timed.")
    middle = float(np.median(values))
    side = mean_sign(values - middle, patient)[0]
    half = proportion(Jackknifed(0.5, side.variance / 4, side.n, side.patients), "")
    low, high = np.quantile(values, [half["low"] or 0, half["high"] or 1])
    return defined(Jackknifed(middle, np.nan, side.n, side.patients), float(low), float(high), half["method"])
