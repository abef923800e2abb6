"""Gwet's AC1 (2008), whose chance term stays small when one label dominates."""

from annotation.stats.arrays import ratio
from annotation.stats.fleiss import label_shares
from annotation.stats.intervals import NO_DOUBLE_READS, coefficient
from annotation.stats.percent import observed_agreement
from annotation.stats.ratings import Profiles
from annotation.stats.shapes import Statistic


def gwet_ac1(profiles: Profiles) -> Statistic:
    """Gwet's AC1. Its chance term counts every label of the task, used or not."""
    shares = label_shares(profiles)
    by_chance = 1 - ratio((shares * (1 - shares)).sum(axis=1), shares.shape[1] - 1)
    ac1 = 1 - ratio(1 - observed_agreement(profiles), by_chance)
    return coefficient(
        profiles.tally.estimates(ac1, profiles.compared)[0],
        by_chance=by_chance[0],
        lopsided=False,
        reason="The question has only one label." if profiles.n else NO_DOUBLE_READS,
    )
