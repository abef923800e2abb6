"""Agreement on a measurement: the intraclass correlation, interval alpha, and Bland and Altman's limits.

`numbers` holds the number that each label stands for, or NaN for "not stated". Only reports on which two
readers gave a number count.
"""

from dataclasses import replace
from math import exp, isfinite, sqrt

import numpy as np

from annotation.stats.arrays import TINY, Floats, ratio, renumber
from annotation.stats.intervals import TAIL, coefficient, defined, t_quantile, undefined
from annotation.stats.notes import FEW
from annotation.stats.patient_sums import PatientSums
from annotation.stats.ratings import Ratings
from annotation.stats.shapes import Coefficients, Limits, Point, Statistic
from annotation.stats.tally import Jackknifed

DEVIATIONS = 1.96
MOST_POINTS = 2000
TOO_FEW = "It needs numbers from two readers on the reports of three patients."
NO_SPREAD = "Every answer was the same number, so there is no variation to agree on."
NO_FIRST_READER = "With several pairs of readers, a difference has no sign. Each pair has its own."


def number_coefficients(ratings: Ratings, numbers: Floats) -> Coefficients:
    ratings = _measured(ratings, numbers)
    values, sums = numbers[ratings.label], PatientSums(ratings.patient)
    n = int(ratings.report_index.max(initial=-1)) + 1
    if sums.patients < 3:
        none = undefined(TOO_FEW, n)
        limits: Limits = {"mean_difference": none, "sd": None, "lower_limit": none, "upper_limit": none}
        return {"icc": none, "interval_alpha": none, "bland_altman": limits}
    # Both coefficients are free of scale, and sums of squares keep their digits only near zero.
    scores = (values - values.mean()) / values.std() if np.ptp(values) else np.zeros(len(values))
    return {
        "icc": _icc(ratings, scores, sums, n),
        "interval_alpha": _interval_alpha(ratings, scores, sums, n),
        "bland_altman": _limits(ratings, values, sums, n),
    }


def points(ratings: Ratings, numbers: Floats) -> list[Point]:
    """For the Bland-Altman plot. Of too many, an even sample is given, with the extreme differences."""
    ratings = _measured(ratings, numbers)
    first, second = (numbers[ratings.label[side]] for side in ratings.couples)
    pairs = np.column_stack([first - second, (first + second) / 2]).round(10)
    distinct, counts = np.unique(pairs, axis=0, return_counts=True)
    kept = np.linspace(0, len(distinct) - 1, min(len(distinct), MOST_POINTS)).round().astype(int)
    return [
        {"mean": mean, "difference": difference, "n": count}
        for (difference, mean), count in zip(distinct[kept].tolist(), counts[kept].tolist(), strict=True)
    ]


def _measured(ratings: Ratings, numbers: Floats) -> Ratings:
    stated = ratings.take(~np.isnan(numbers[ratings.label]))
    return stated.take(stated.compared)


def _icc(ratings: Ratings, scores: Floats, sums: PatientSums, n: int) -> Statistic:
    """Two-way, absolute agreement, single reader, from unbiased estimates of the variance components.

    Where every reader read every report, this is Shrout and Fleiss's ICC(2,1). Unlike their formula, it also
    takes rotating readers and gaps.
    """
    report, everyone, ones = ratings.report_index, np.arange(len(scores)), np.ones(len(scores))
    size = np.bincount(report)[report].astype(float)
    answers, reports = sums.of(ones), sums.of(1 / size)
    of_means = sums.of((np.bincount(report, scores)[report] / size) ** 2)
    within = ratio(sums.of(scores**2) - of_means, answers - reports)

    # Two differences between the same two readers share nothing but the gap between those readers.
    first, second = ratings.couples
    differences, pair = scores[first] - scores[second], ratings.pair_of_couple
    products = sums.of_squared_totals(differences, first, pair) - sums.of(differences**2, first)
    count = sums.of_squared_totals(ones[first], first, pair) - sums.of(ones[first], first)
    of_readers = np.nan_to_num(ratio(products, 2 * count))

    between = of_means - ratio(sums.of(scores) ** 2, answers)
    uneven = ratio(sums.of_squared_totals(ones, everyone, renumber(ratings.reader)[1]), answers) - 1
    of_reports = ratio(
        between - (reports - 1) * within + uneven * of_readers, answers - ratio(sums.of(size), answers)
    )
    values = ratio(of_reports, of_reports + within)
    readers = len(np.unique(ratings.reader))
    if n == sums.patients < FEW and len(scores) == n * readers and within[0] > TINY and isfinite(values[0]):
        return _by_f(
            Jackknifed(float(values[0]), np.nan, n, n), readers, within[0], of_readers[0], between[0]
        )
    return _with_interval(values, sums, n)


def _by_f(estimate: Jackknifed, k: int, within: float, of_readers: float, between: float) -> Statistic:
    """McGraw and Wong's interval, for a complete table of independent reports too few for a jackknife."""
    from scipy.special import fdtri

    n, icc = estimate.n, estimate.value
    error = max(within - of_readers, 0)
    rows, columns = between / (n - 1), error + n * of_readers
    a = k * icc / (n * (1 - icc))
    b = 1 + a * (n - 1)
    freedom = ratio(
        (a * columns + b * error) ** 2 / within**2,
        ((a * columns) ** 2 / (k - 1) + (b * error) ** 2 / ((n - 1) * (k - 1))) / within**2,
    )
    upper, lower = fdtri(n - 1, freedom, 1 - TAIL), fdtri(freedom, n - 1, 1 - TAIL)
    rest = k * columns + (k * n - k - n) * error
    low = ratio(n * (rows - upper * error), upper * rest + n * rows)
    high = ratio(n * (lower * rows - error), rest + n * lower * rows)
    return defined(estimate, float(np.fmax(low, -1)), float(np.fmin(high, 1)), "F")


def _interval_alpha(ratings: Ratings, scores: Floats, sums: PatientSums, n: int) -> Statistic:
    first, second = ratings.couples
    others = np.bincount(ratings.report_index)[ratings.report_index[first]] - 1
    answers = sums.of(np.ones(len(scores)))
    observed = ratio(sums.of((scores[first] - scores[second]) ** 2 / others, first), answers)
    by_chance = ratio(sums.of(scores**2) - ratio(sums.of(scores) ** 2, answers), answers - 1)
    return _with_interval(1 - ratio(observed, by_chance), sums, n)


def _with_interval(values: Floats, sums: PatientSums, n: int) -> Statistic:
    """The jackknife is taken on Fisher's scale, on which a correlation near 1 is not skewed."""
    inside = np.where(np.abs(values) < 1 - TINY, values, np.nan)
    spread = sums.estimate(np.arctanh(inside), n).variance * (1 - inside[0] ** 2) ** 2
    estimate = Jackknifed(float(values[0]), float(spread), n, sums.patients)
    return coefficient(estimate, by_chance=1, lopsided=False, reason=NO_SPREAD)


def _limits(ratings: Ratings, values: Floats, sums: PatientSums, n: int) -> Limits:
    first, second = ratings.couples
    differences, signed = values[first] - values[second], len(ratings.pairs) == 1
    centre = differences.mean() if signed else 0
    count = sums.of(np.ones(len(first)), first)
    shifts = ratio(sums.of(differences - centre, first), count) * signed
    squares = sums.of((differences - centre) ** 2, first) - count * shifts**2
    means, deviations = centre + shifts, np.sqrt(np.maximum(squares, 0) / (count - signed))

    t, mean, sd = t_quantile(sums.patients), sums.estimate(means, n), float(deviations[0])
    half = t * sqrt(mean.variance)
    # A standard deviation is skewed, so its interval is taken on the log scale wherever that can be done.
    if deviations.min() > sd / 1000:
        factor = exp(t * sqrt(sums.estimate(np.log(deviations), n).variance))
        below, above = sd - sd / factor, sd * factor - sd
    else:
        below, above = sd, t * sqrt(sums.estimate(deviations, n).variance)
    varies = half > TINY and deviations[1:].std() > TINY
    correlation = float(np.corrcoef(means[1:], deviations[1:])[0, 1]) if varies else 0

    def limit(side: int) -> Statistic:
        """The intervals of the mean and of the deviation are combined as in Zou's MOVER."""
        value = mean.value + side * DEVIATIONS * sd
        inward, outward = (
            sqrt(max(half**2 + reach**2 + 2 * side * correlation * half * reach, 0))
            for reach in (DEVIATIONS * below, DEVIATIONS * above)
        )
        low, high = sorted([value - side * inward, value + side * outward])
        return defined(replace(mean, value=value), low, high, "jackknife")

    return {
        "mean_difference": defined(mean, mean.value - half, mean.value + half, "jackknife")
        if signed
        else undefined(NO_FIRST_READER, n),
        "sd": round(sd, 10),
        "lower_limit": limit(-1),
        "upper_limit": limit(1),
    }
