"""How many double reads give kappa a 95% interval of a chosen width."""

from bisect import bisect_left
from collections.abc import Sequence
from math import atanh, sqrt, tanh

import numpy as np

from annotation.stats.cohen import large_sample_kappa
from annotation.stats.intervals import t_quantile
from annotation.stats.notes import FEW
from annotation.stats.shapes import SampleSize, TaskAgreement

DEFAULT_KAPPA = 0.7
MOST_READS = 10**12


def plan(task: TaskAgreement, width: float, kappa: float | None = None) -> SampleSize:
    """The double reads needed for an interval's width, scaled from the interval seen so far.

    With too little to go on, or when a `kappa` is given, assume that kappa and the labels' shares so far.
    """
    if not 0.001 <= width <= 1:
        raise ValueError(
            "The width must be from 0.001 to 1. A width of 0.1 is about kappa plus or minus 0.05."
        )
    if kappa is not None and not 0 <= kappa < 1:
        raise ValueError("The expected kappa must be at least 0 and below 1.")
    n, seen = task["n"], task["cohen_kappa"]
    value, low, high, patients = seen["value"], seen["low"], seen["high"], seen.get("patients", 0)
    per_patient = n / patients if patients else 1
    steady = seen.get("method") == "jackknife" and patients >= FEW
    if kappa is None and steady and value is not None and low is not None and high is not None:
        spread = (atanh(high) - atanh(low)) / 2 / t_quantile(patients) * sqrt(n)
        total = _reads_needed(value, spread, width, per_patient)
        return {
            "width": width,
            "basis": "observed",
            "kappa": value,
            "total": total,
            "more": max(total - n, 0),
        }
    kappa = DEFAULT_KAPPA if kappa is None else kappa
    spread = _assumed_spread(kappa, [label["answers"] for label in task["labels"]])
    total = _reads_needed(kappa, spread, width, per_patient)
    return {"width": width, "basis": "assumed", "kappa": kappa, "total": total, "more": max(total - n, 0)}


def _assumed_spread(kappa: float, answers: Sequence[int]) -> float:
    """One report's standard deviation on Fisher's scale, for two alike readers of independent reports."""
    shares = np.array(answers) + 1.0  # a label not yet seen is rare, not impossible
    shares /= shares.sum()
    table = kappa * np.diag(shares) + (1 - kappa) * np.outer(shares, shares)
    return sqrt(large_sample_kappa(table)[1]) / (1 - kappa**2)


def _reads_needed(kappa: float, spread: float, width: float, per_patient: float) -> int:
    def narrow_enough(reads: int) -> bool:
        half = t_quantile(reads / per_patient) * spread / sqrt(reads)
        return tanh(atanh(kappa) + half) - tanh(atanh(kappa) - half) <= width

    return bisect_left(range(MOST_READS), True, lo=int(2 * per_patient) + 1, key=narrow_enough)
