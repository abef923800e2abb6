"""Cohen's kappa (1960), its weighted forms (1968), and its mean over pairs of readers."""

from math import sqrt
from typing import Literal

import numpy as np

from annotation.stats.arrays import TINY, Floats, Ints, ratio
from annotation.stats.intervals import NO_DOUBLE_READS, NORMAL_QUANTILE, ONE_LABEL, coefficient
from annotation.stats.ratings import CrossTables
from annotation.stats.shapes import Bounds, Statistic

Weights = Literal["none", "linear", "quadratic"]

NO_PAIR_VARIES = (
    "Each pair of readers used a single label throughout, so chance alone predicts full agreement."
)


def kappa_per_table(
    tables: CrossTables, weights: Weights = "none", empty_reason: str = NO_DOUBLE_READS
) -> list[Statistic]:
    kappa, by_chance = _kappa(tables, weights)
    labels_agreed_on = np.count_nonzero(tables.counts.diagonal(axis1=1, axis2=2), axis=1)
    return [
        coefficient(
            estimate,
            by_chance=by_chance[group],
            lopsided=labels_agreed_on[group] < 2,
            reason=ONE_LABEL if estimate.n else empty_reason,
        )
        for group, estimate in enumerate(tables.tally.estimates(kappa))
    ]


def mean_kappa(tables: CrossTables, n: int, weights: Weights = "none") -> Statistic:
    """The mean over pairs, weighted by shared reports. Pairs with no defined kappa are passed over."""
    kappa, by_chance = _kappa(tables, weights)
    shared = tables.tally.counts.sum(axis=1) * ~np.isnan(kappa[: tables.tally.groups])
    # The harmonic mean is the chance term that turns one disagreement rate into the mean kappa.
    harmonic = ratio(shared.sum(), np.nansum(ratio(shared, by_chance[: len(shared)])))
    pooled = tables.counts.sum(axis=0)
    return coefficient(
        tables.tally.pooled(kappa, n),
        by_chance=float(harmonic),
        lopsided=int(np.count_nonzero(tables.counts[shared > 0].sum(axis=0).diagonal())) < 2,
        reason={0: NO_DOUBLE_READS, 1: ONE_LABEL}.get(int(np.count_nonzero(pooled)), NO_PAIR_VARIES),
    )


def asymptotic_interval(table: Ints) -> Bounds | None:
    """The textbook interval, which other software prints. It takes reports to be independent."""
    kappa, variance = large_sample_kappa(ratio(table, table.sum()))
    if not variance > TINY:
        return None
    half = NORMAL_QUANTILE * sqrt(variance / table.sum())
    return {"low": round(kappa - half, 10), "high": round(kappa + half, 10)}


def large_sample_kappa(shares: Floats) -> tuple[float, float]:
    """Kappa, and n times its variance (Fleiss, Cohen and Everitt 1969), for cells that sum to 1."""
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    by_chance = 1 - rows @ columns
    kappa = 1 - ratio(1 - shares.trace(), by_chance)
    influence = ratio(np.eye(len(shares)) - (1 - kappa) * (columns[:, None] + rows), by_chance)
    return float(kappa), float((shares * (influence - (shares * influence).sum()) ** 2).sum())


def _kappa(tables: CrossTables, weights: Weights) -> tuple[Floats, Floats]:
    """Kappa and the disagreement expected by chance, for every row of the tally's stack."""
    places = np.arange(tables.labels)
    gap = np.abs(places[:, None] - places) / max(tables.labels - 1, 1)
    penalty = {"none": np.sign(gap), "linear": gap, "quadratic": gap**2}[weights]
    one_hot = np.eye(tables.labels)
    rows, columns = tables.tally.sums(one_hot[tables.row]), tables.tally.sums(one_hot[tables.column])
    n = rows.sum(axis=1)
    observed = ratio(tables.tally.sums(penalty[tables.row, tables.column]), n)
    by_chance = ratio(((rows @ penalty) * columns).sum(axis=1), n**2)
    return 1 - ratio(observed, by_chance), by_chance
