"""How often the 95% intervals for numbers and ticks cover a known truth, on synthetic readings.

    python -m benchmarks.measurement_coverage [--runs 1000] [--seed 0]

A number is the report's true value plus its reader's bias and an error. Ticks are copied from the report's
true set, or else drawn afresh, which makes alpha exact whatever the distance. With several reports to a
patient, the values, errors and draws are correlated within the patient. Exits with 1 if a coverage leaves
92% to 98%.
"""

import argparse
import sys
from collections import Counter
from itertools import product
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from annotation.stats.arrays import Floats, Ints
from annotation.stats.numbers import DEVIATIONS, number_coefficients
from annotation.stats.ratings import Ratings
from annotation.stats.sets import set_coefficients
from annotation.stats.shapes import Statistic

WITHIN_PATIENT = 0.6
BIAS_VARIANCE = 0.1  # as a share of the error's
PREVALENCES = np.array([0.4, 0.25, 0.1])
TICKS = np.array(list(product([False, True], repeat=3)))
COLUMNS = ["ICC", "Mean difference", "Lower limit", "Upper limit", "MASI alpha"]


class Design(NamedTuple):
    reports: int
    per_patient: int
    readers: int
    truth: float
    skewed: bool = False


DESIGNS = [
    Design(25, 1, 2, 0.8),
    Design(50, 1, 2, 0.8),
    Design(200, 1, 2, 0.5),
    Design(200, 1, 2, 0.9),
    Design(200, 1, 2, 0.8, skewed=True),
    Design(400, 5, 2, 0.5),
    Design(400, 5, 2, 0.9),
    Design(400, 5, 6, 0.8),
]


def clustered(rng: np.random.Generator, patient: Ints, count: int) -> Floats:
    """`count` rows of standard normal values, one for each report."""
    shared, own = (
        rng.standard_normal((count, patient[-1] + 1))[:, patient],
        rng.standard_normal((count, len(patient))),
    )
    return np.asarray(sqrt(WITHIN_PATIENT) * shared + sqrt(1 - WITHIN_PATIENT) * own)


def simulate(rng: np.random.Generator, design: Design) -> dict[str, tuple[Statistic, float]]:
    """Each figure that the design has, beside its true value."""
    reports, per_patient, readers, truth, skewed = design
    patient, first = np.arange(reports) // per_patient, rng.integers(readers, size=reports)
    reader = np.concatenate([first, (first + rng.integers(1, readers, size=reports)) % readers])

    def ratings(label: Ints, labels: int) -> Ratings:
        return Ratings(np.tile(np.arange(reports), 2), np.tile(patient, 2), reader, label, labels)

    value, *errors = clustered(rng, patient, 3)
    if skewed:
        value = np.exp(value / 2) / sqrt((np.exp(0.25) - 1) * np.exp(0.25))
    bias = np.arange(readers) * sqrt(BIAS_VARIANCE) / np.arange(readers).std(ddof=1)
    spread = sqrt(truth / (1 - truth) * (1 + BIAS_VARIANCE))
    numbers = np.tile(spread * value, 2) + bias[reader] + np.concatenate(errors)
    found = number_coefficients(ratings(np.arange(2 * reports), 2 * reports), numbers)
    limits, two = found["bland_altman"], readers == 2
    mean, sd = (bias[0] - bias[1], sqrt(2)) if two else (0, sqrt(2 + 2 * BIAS_VARIANCE))

    copies, *draws = clustered(rng, patient, 10)
    sets = (np.reshape(draws, (3, 3, -1)) < ndtri(PREVALENCES)[:, None]).transpose(0, 2, 1) @ [4, 2, 1]
    ticked = ratings(np.where(copies < ndtri(truth), sets[0], sets[1:]).ravel(), len(TICKS))
    return {
        "ICC": (found["icc"], truth),
        **({"Mean difference": (limits["mean_difference"], mean)} if two else {}),
        "Lower limit": (limits["lower_limit"], mean - DEVIATIONS * sd),
        "Upper limit": (limits["upper_limit"], mean + DEVIATIONS * sd),
        "MASI alpha": (set_coefficients(ticked, TICKS)["masi_alpha"], truth),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, passed = np.random.default_rng(options.seed), True
    print(f"| Reports | Per patient | Readers | Truth | Values | {' | '.join(COLUMNS)} |")
    print("|---" * (5 + len(COLUMNS)) + "|")
    for design in DESIGNS:
        covered = Counter[str]()
        for _ in range(options.runs):
            for name, (found, truth) in simulate(rng, design).items():
                # An undefined figure counts as a miss.
                low, high = found["low"], found["high"]
                covered[name] += low is not None and high is not None and bool(low <= truth <= high)
        shares = {name: count / options.runs for name, count in covered.items()}
        passed &= all(0.92 <= share <= 0.98 for share in shares.values())
        cells = [*design[:4], "skewed" if design.skewed else "normal"]
        cells += [f"{shares[name]:.1%}" if name in shares else "–" for name in COLUMNS]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
