"""Percent agreement: the share of reports on which two readers gave the same label."""

import numpy as np

from annotation.stats.arrays import Floats, ratio
from annotation.stats.intervals import NO_DOUBLE_READS, proportion
from annotation.stats.ratings import CrossTables, Profiles
from annotation.stats.shapes import Statistic


def percent_agreement(profiles: Profiles) -> Statistic:
    """Percent agreement. A report with more readers counts once, by the share of its pairs who agreed."""
    estimate = profiles.tally.estimates(observed_agreement(profiles), profiles.compared)[0]
    return proportion(estimate, NO_DOUBLE_READS)


def observed_agreement(profiles: Profiles) -> Floats:
    agreeing = (profiles.votes * (profiles.votes - 1)).sum(axis=1)
    share = agreeing / np.maximum(profiles.readings * (profiles.readings - 1), 1)
    return ratio(profiles.tally.sums(share), profiles.tally.sums(profiles.compared * 1.0))


def percent_per_table(tables: CrossTables, reason: str = NO_DOUBLE_READS) -> list[Statistic]:
    tally = tables.tally
    share = ratio(tally.sums((tables.row == tables.column) * 1.0), tally.sums(np.ones(len(tables.row))))
    return [proportion(estimate, reason) for estimate in tally.estimates(share)]


def disagreements(profiles: Profiles) -> int:
    """Reports whose readers were not unanimous."""
    return int(profiles.tally.counts[0, (profiles.votes > 0).sum(axis=1) > 1].sum())
