"""Krippendorff's alpha, nominal and ordinal. Reports that were read once play no part."""

import numpy as np

from annotation.stats.arrays import Floats, ratio
from annotation.stats.intervals import NO_DOUBLE_READS, ONE_LABEL, coefficient
from annotation.stats.ratings import Profiles
from annotation.stats.shapes import Statistic


def nominal_alpha(profiles: Profiles) -> Statistic:
    totals = _label_totals(profiles)
    clashes = profiles.readings**2 - (profiles.votes**2).sum(axis=1)
    observed = profiles.tally.sums(clashes / np.maximum(profiles.readings - 1, 1))
    return _alpha(profiles, totals, observed, totals.sum(axis=1) ** 2 - (totals**2).sum(axis=1))


def ordinal_alpha(profiles: Profiles) -> Statistic:
    """Krippendorff's ordinal alpha. A distance is the squared gap between two labels' mid-ranks."""
    totals = _label_totals(profiles)
    middles = totals.cumsum(axis=1) - totals / 2
    ranks = ratio(middles, middles[:, -1:] - middles[:, :1])  # so that the widest gap is 1
    scaled_votes = profiles.votes / np.maximum(profiles.readings - 1, 1)[:, None]
    observed, by_chance = np.zeros(len(totals)), np.zeros(len(totals))
    for label in range(totals.shape[1]):
        distance = (ranks - ranks[:, [label]]) ** 2
        coincidences = profiles.tally.sums(scaled_votes * profiles.votes[:, [label]])
        observed += (distance * coincidences).sum(axis=1)
        by_chance += (distance * totals).sum(axis=1) * totals[:, label]
    return _alpha(profiles, totals, observed, by_chance)


def _label_totals(profiles: Profiles) -> Floats:
    return profiles.tally.sums(profiles.votes * profiles.compared[:, None])


def _alpha(profiles: Profiles, totals: Floats, observed: Floats, by_chance: Floats) -> Statistic:
    answers = totals.sum(axis=1)
    by_chance = ratio(by_chance, answers * (answers - 1))
    alpha = 1 - ratio(ratio(observed, answers), by_chance)
    return coefficient(
        profiles.tally.estimates(alpha, profiles.compared)[0],
        by_chance=by_chance[0],
        lopsided=profiles.labels_agreed_on < 2,
        reason=ONE_LABEL if profiles.n else NO_DOUBLE_READS,
    )
