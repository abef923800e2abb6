"""How often the audit's 95% interval holds the true recall, on simulated sites.

    python -m benchmarks.deid_audit_coverage

It draws 2,000 samples from each of four sites, whose average report has 15 identifier words. The same
simulation guided the choice of interval.
"""

import numpy as np
from numpy.typing import NDArray

from annotation.stats.deid_audit import clustered_share
from annotation.stats.intervals import exact_bounds

SITE_REPORTS, SAMPLES = 100_000, 2_000
# The chance that one word is missed, that one name is missed wherever it occurs, and that a whole report is.
SITES = {
    "single words": (0.02, 0, 0),
    "repeated names": (0.005, 0.05, 0),
    "whole reports": (0, 0, 0.03),
    "single words, and now and then a whole report": (0.01, 0, 0.01),
}


def site(random: np.random.Generator, word: float, name: float, report: float) -> NDArray[np.int64]:
    """Caught and total identifier words for each report."""
    words = random.negative_binomial(2, 2 / 17, SITE_REPORTS)
    missed = random.binomial(words, word)
    missed += (random.random(SITE_REPORTS) < name) * random.binomial(words - missed, 0.3)
    missed = np.where(random.random(SITE_REPORTS) < report, words, missed)
    return np.column_stack([words - missed, words])


def main() -> None:
    random = np.random.default_rng(0)
    print("| Misses come as | Reports | Audit's interval | Words taken as independent |\n|---|---|---|---|")
    for name, chances in SITES.items():
        counts = site(random, *chances)
        truth = counts[:, 0].sum() / counts[:, 1].sum()
        for size in (30, 100, 300):
            ours = naive = 0
            for _ in range(SAMPLES):
                sample = counts[random.choice(SITE_REPORTS, size, replace=False)]
                found = clustered_share(sample.tolist(), "")
                low, high = exact_bounds(found["value"], found["n"])
                ours += found["low"] <= truth <= found["high"]
                naive += low <= truth <= high
            print(f"| {name} | {size} | {ours / SAMPLES:.1%} | {naive / SAMPLES:.1%} |")


if __name__ == "__main__":
    main()
