"""How many labels, flipped on purpose, the second looks' ranking puts among its most suspect.

    python -m benchmarks.second_looks CORPORA/brain-mri

Each seed flips a random share of the training labels, and ranks them all. The ranking's model was chosen by
flips among the validation labels of brain-mri. Random flips are easier to find than readers' mistakes,
which gather on ambiguous reports.
"""

import argparse
import random
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.model_corpora import Splits, read_splits
from modeling.ml.second_looks import rank_labels

DEPTHS = (0.05, 0.075, 0.1)


def shares_found(splits: Splits, flipped_share: float, seed: int) -> dict[float, float]:
    """By depth into the ranking, the share of the flips that lie within it."""
    generator = random.Random(seed)
    labels = {example.id: dict(example.labels) for example in splits.train}
    cells = [(report, key) for report, given in labels.items() for key in given]
    flips = generator.sample(cells, round(len(cells) * flipped_share))
    codes = {task.key: task.labels for task in splits.tasks}
    for report, key in flips:
        labels[report][key] = generator.choice([code for code in codes[key] if code != labels[report][key]])
    noisy = [replace(example, labels=labels[example.id]) for example in splits.train]
    ranked = [(doubt.example.id, doubt.task) for doubt in rank_labels(splits.tasks, noisy, seed)]
    return {depth: len(set(flips) & set(ranked[: int(len(cells) * depth)])) / len(flips) for depth in DEPTHS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--flipped", type=float, default=0.05)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()

    splits, figures, started = read_splits(arguments.corpus), defaultdict(list), time.process_time()
    for seed in range(arguments.seeds):
        for depth, share in shares_found(splits, arguments.flipped, seed).items():
            figures[depth].append(share)
    print(f"{len(splits.train):,} train reports, with {arguments.flipped:.0%} of their labels flipped")
    for depth, shares in figures.items():
        by_seed = ", ".join(f"{share:.1%}" for share in shares)
        print(f"Flips in the most suspect {depth:5.1%}: {fmean(shares):6.1%}   ({by_seed})")
    print(f"CPU-seconds for a ranking: {(time.process_time() - started) / arguments.seeds:.1f}")


if __name__ == "__main__":
    main()
