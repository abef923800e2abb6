"""A reader's lean toward higher or lower labels than their co-readers give."""

import numpy as np

from annotation.stats.arrays import Ints
from annotation.stats.intervals import difference
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Statistic
from annotation.stats.tally import mean_sign


def lean(ratings: Ratings, readers: Ints) -> list[Statistic]:
    """For each of the sorted `readers`: how often they were above a co-reader, less how often below."""
    first, second = ratings.couples
    own, other = np.concatenate([first, second]), np.concatenate([second, first])
    estimates = mean_sign(
        ratings.label[own] - ratings.label[other],
        ratings.patient[own],
        group=np.searchsorted(readers, ratings.reader[own]),
        groups=len(readers),
    )
    return [difference(estimate, "This reader shares no report with another.") for estimate in estimates]
