"""How often the 95% intervals cover a known truth, on synthetic readings.

    python -m benchmarks.agreement_coverage [--runs 2000] [--reports 400] [--readers 2]

Each reader copies a report's true label with probability kappa, and otherwise draws one at random, which
makes kappa exact. With five reports to a patient, labels and errors are correlated within the patient (0.7
on a latent normal scale). The textbook interval ignores patients. With ten readers, each pair shares only
about nine reports. Exits with 1 if the coverage of Cohen's kappa leaves 92% to 98%.
"""

import argparse
import itertools
import sys
from collections import Counter

import numpy as np
from scipy.special import ndtri

from annotation.stats.cohen import asymptotic_interval, mean_kappa
from annotation.stats.fleiss import fleiss_kappa
from annotation.stats.gwet import gwet_ac1
from annotation.stats.krippendorff import nominal_alpha
from annotation.stats.percent import percent_agreement
from annotation.stats.ratings import Ratings
from annotation.stats.specific import specific_agreement

LATENT_CORRELATION = 0.7
COLUMNS = ["Cohen", "Fleiss", "Alpha", "AC1", "Percent", "Specific", "Textbook Cohen"]


def simulate(
    rng: np.random.Generator, *, kappa: float, positive: float, per_patient: int, reports: int, readers: int
) -> Ratings:
    patient = np.arange(reports) // per_patient
    shared = rng.standard_normal((4, patient[-1] + 1))[:, patient]
    own = rng.standard_normal((4, reports))
    latent = np.sqrt(LATENT_CORRELATION) * shared + np.sqrt(1 - LATENT_CORRELATION) * own
    copies, truth, guesses = (
        latent[0] < ndtri(kappa),
        latent[1] < ndtri(positive),
        latent[2:] < ndtri(positive),
    )
    first = rng.integers(readers, size=reports)
    second = (first + rng.integers(1, readers, size=reports)) % readers
    return Ratings(
        report=np.tile(np.arange(reports), 2),
        patient=np.tile(patient, 2),
        reader=np.concatenate([first, second] if readers > 2 else [first * 0, first * 0 + 1]),
        label=np.where(copies, truth, guesses).ravel().astype(np.int64),
        labels=2,
    )


def covered(ratings: Ratings, kappa: float, positive: float) -> list[str]:
    """The columns whose interval holds the truth. An undefined figure counts as a miss."""
    by_chance = 2 * positive * (1 - positive)
    disagreement = (1 - kappa) * by_chance
    profiles = ratings.profiles
    results = [
        (mean_kappa(ratings.tables, profiles.n), kappa),
        (fleiss_kappa(profiles), kappa),
        (nominal_alpha(profiles), kappa),
        (gwet_ac1(profiles), 1 - disagreement / (1 - by_chance)),
        (percent_agreement(profiles), 1 - disagreement),
        (specific_agreement(profiles, 1), kappa + (1 - kappa) * positive),
        (asymptotic_interval(ratings.tables.counts.sum(axis=0)), kappa),
    ]
    return [
        column
        for column, (bounds, truth) in zip(COLUMNS, results, strict=True)
        if bounds and bounds["low"] is not None and bounds["low"] <= truth <= bounds["high"]
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--reports", type=int, default=400)
    parser.add_argument("--readers", type=int, default=2, help="each report goes to two of them")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    print("| Kappa | Positive | Reports per patient | " + " | ".join(COLUMNS) + " |")
    print("|---" * (3 + len(COLUMNS)) + "|")
    passed = True
    for kappa, positive, per_patient in itertools.product([0.4, 0.8], [0.5, 0.08], [1, 5]):
        hits: Counter[str] = Counter()
        for _ in range(options.runs):
            ratings = simulate(
                rng,
                kappa=kappa,
                positive=positive,
                per_patient=per_patient,
                reports=options.reports,
                readers=options.readers,
            )
            hits.update(covered(ratings, kappa, positive))
        shares = " | ".join(f"{hits[column] / options.runs:.1%}" for column in COLUMNS)
        print(f"| {kappa} | {positive:.0%} | {per_patient} | {shares} |", flush=True)
        passed &= 0.92 <= hits["Cohen"] / options.runs <= 0.98
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
