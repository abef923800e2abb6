"""Specific agreement: when one reader gives a label, the chance that another gives it too."""

from annotation.stats.arrays import ratio
from annotation.stats.intervals import NO_DOUBLE_READS, proportion
from annotation.stats.ratings import Profiles
from annotation.stats.shapes import Statistic

UNUSED = "No reader gave this label to a report with two readings."


def specific_agreement(profiles: Profiles, label: int) -> Statistic:
    """Agreement on one label. Its n is the reports to which at least one of several readers gave it."""
    votes, tally = profiles.votes[:, label], profiles.tally
    share = ratio(tally.sums(votes * (votes - 1)), tally.sums(votes * (profiles.readings - 1)))
    estimate = tally.estimates(share, profiles.compared & (votes > 0))[0]
    return proportion(estimate, UNUSED if profiles.n else NO_DOUBLE_READS)
