"""Fleiss' kappa (1971), in Gwet's form for reports with unequal numbers of readings."""

from annotation.stats.arrays import Floats, ratio
from annotation.stats.intervals import NO_DOUBLE_READS, ONE_LABEL, coefficient
from annotation.stats.percent import observed_agreement
from annotation.stats.ratings import Profiles
from annotation.stats.shapes import Statistic


def fleiss_kappa(profiles: Profiles) -> Statistic:
    by_chance = 1 - (label_shares(profiles) ** 2).sum(axis=1)
    kappa = 1 - ratio(1 - observed_agreement(profiles), by_chance)
    return coefficient(
        profiles.tally.estimates(kappa, profiles.compared)[0],
        by_chance=by_chance[0],
        lopsided=profiles.labels_agreed_on < 2,
        reason=ONE_LABEL if profiles.n else NO_DOUBLE_READS,
    )


def label_shares(profiles: Profiles) -> Floats:
    """How common each label is. Every report weighs the same, and those read once count too."""
    sums = profiles.tally.sums(profiles.votes / profiles.readings[:, None])
    return ratio(sums, sums.sum(axis=1, keepdims=True))
