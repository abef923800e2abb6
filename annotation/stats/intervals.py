"""95% intervals from jackknife estimates, and the rules for where the jackknife sees no uncertainty."""

from math import atanh, isnan, sqrt, tanh
from statistics import NormalDist

from annotation.stats.arrays import TINY
from annotation.stats.shapes import Method, Statistic
from annotation.stats.tally import Jackknifed

TAIL = 0.025
NORMAL_QUANTILE = NormalDist().inv_cdf(1 - TAIL)
NO_DOUBLE_READS = "No report has two independent readings."
ONE_LABEL = "Every answer was the same label, so chance alone predicts full agreement."


def undefined(reason: str, n: int = 0) -> Statistic:
    return {"value": None, "low": None, "high": None, "n": n, "reason": reason}


def defined(estimate: Jackknifed, low: float, high: float, method: Method) -> Statistic:
    return {
        "value": _tidy(estimate.value),
        "low": _tidy(min(low, estimate.value)),
        "high": _tidy(max(high, estimate.value)),
        "n": estimate.n,
        "patients": estimate.patients,
        "method": method,
    }


def t_quantile(patients: float) -> float:
    # SciPy is imported where it is used, so that a web process does not hold it until then.
    from scipy.special import stdtrit

    return float(stdtrit(patients - 1, 1 - TAIL))


def exact_bounds(share: float, patients: int) -> tuple[float, float]:
    """Clopper and Pearson's interval, counting each patient as one observation."""
    from scipy.special import betaincinv

    events = share * patients
    low = betaincinv(events, patients - events + 1, TAIL) if share > TINY else 0
    high = betaincinv(events + 1, patients - events, 1 - TAIL) if share < 1 - TINY else 1
    return float(low), float(high)


def proportion(estimate: Jackknifed, reason: str) -> Statistic:
    """A share from 0 to 1: Wilson's interval at the sample size that the jackknife variance implies."""
    share = estimate.value
    if isnan(share):
        return undefined(reason, estimate.n)
    if not _has_spread(estimate) or not TINY < share < 1 - TINY:
        return defined(estimate, *exact_bounds(share, estimate.patients), "exact")
    pull = t_quantile(estimate.patients) ** 2 * estimate.variance / (share * (1 - share))
    centre = (share + pull / 2) / (1 + pull)
    half = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return defined(estimate, centre - half, centre + half, "jackknife")


def coefficient(estimate: Jackknifed, *, by_chance: float, lopsided: bool, reason: str) -> Statistic:
    """A coefficient of the form 1 - disagreement / `by_chance`, the worst disagreement counting as 1.

    Under perfect agreement, or when one patient holds all the variation, the jackknife has nothing to
    measure. The exact bounds of the disagreement rate are then put through the formula.

    `lopsided` says that the readers agreed on one label at most. The jackknife cannot then see how
    far a single agreement on a rare label would lift the value, so the upper bound is the exact one too.
    """
    if isnan(estimate.value):
        return undefined(reason, estimate.n)
    least, most = exact_bounds(min((1 - estimate.value) * by_chance, 1), estimate.patients)
    exact_low, exact_high = max(1 - most / by_chance, -1), 1 - least / by_chance
    if not _has_spread(estimate) or abs(estimate.value) > 1 - TINY:
        return defined(estimate, exact_low, exact_high, "exact")
    low, high = _fisher_bounds(estimate)
    if lopsided and exact_high > high:
        return defined(estimate, low, exact_high, "exact")
    return defined(estimate, low, high, "jackknife")


def difference(estimate: Jackknifed, reason: str) -> Statistic:
    """A difference between two shares of the same observations, from -1 to 1."""
    if isnan(estimate.value):
        return undefined(reason, estimate.n)
    if _has_spread(estimate) and abs(estimate.value) < 1 - TINY:
        return defined(estimate, *_fisher_bounds(estimate), "jackknife")
    # All patients looked alike. Those who would not may be this common, and lie at either extreme.
    unseen = exact_bounds(0, estimate.patients)[1]
    rest = estimate.value * (1 - unseen)
    return defined(estimate, rest - unseen, rest + unseen, "exact")


def _has_spread(estimate: Jackknifed) -> bool:
    return estimate.patients > 1 and estimate.variance > TINY**2


def _fisher_bounds(estimate: Jackknifed) -> tuple[float, float]:
    centre = atanh(estimate.value)
    half = t_quantile(estimate.patients) * sqrt(estimate.variance) / (1 - estimate.value**2)
    return tanh(centre - half), tanh(centre + half)


def _tidy(number: float) -> float:
    """Drop the rounding noise that the order of summation leaves, and the sign of a zero."""
    return round(number, 10) + 0.0
