"""How many fewer train labels active learning needs than random sampling, on a labelled corpus.

    python -m benchmarks.active_learning CORPORA/hallmarks --test

Without --test it scores on the validation set, on which the way of choosing was settled. The corpus's
labels stand in for readers. As in a study with no model, a linear model is fitted to the labels so far and
chooses the next 30 reports; the first 30 are random. Validation labels, which calibrate it, are not
counted. The score is the positive label's F1, averaged over questions and seeds.

Part of the gain on brain-mri needs no model, since that corpus repeats itself: on release 1.0, random draws
without near-copies scored 0.929 at 600 labels. The gain on hallmarks is small because each abstract labels
ten questions, and 600 labels are nearly half of the corpus.

The saving may not carry over to another model: in one seed on the validation set of brain-mri, release
1.0's SVM scored 0.807 from 300 chosen labels and 0.840 from 600 random ones. --also measures this.
"""

import argparse
import random
import time
from pathlib import Path

import numpy as np

from benchmarks.model_accuracy import headline
from benchmarks.model_corpora import Splits, read_splits
from modeling.ml.active_learning import choose, quick_model
from modeling.ml.data import Example
from modeling.ml.presets import MODEL_NAMES
from modeling.ml.settings import Settings
from modeling.ml.training import train

# The default draw has 35 train reports. This is the nearest size that divides a quarter of the budget.
DRAW = 30
BUDGET = 600
# Random sampling is also run without near-copies, to tell what avoiding them gives from what the model gives.
METHODS = ("random", "no near-copies", "active")


def run(splits: Splits, scored: list[Example], method: str, seed: int) -> tuple[list[float], list[Example]]:
    """The score after each draw, NaN where none is needed, and the reports in the order labelled."""
    pool, labelled = random.Random(seed).sample(splits.train, len(splits.train)), list[Example]()
    model, scores = None, []
    for draws in range(BUDGET // DRAW):
        if method == "random":
            chosen = list(range(DRAW))
        else:
            probabilities = model.probabilities(pool) if model and method == "active" else {}
            chosen = choose(splits.tasks, pool, probabilities, labelled, labelled, DRAW, 1000 * seed + draws)
        labelled += [pool[place] for place in chosen]
        pool = [example for place, example in enumerate(pool) if place not in chosen]
        if method != "active" and DRAW * (draws + 1) % (BUDGET // 4):
            scores.append(np.nan)
            continue
        model = quick_model(splits.tasks, labelled, splits.dev)
        found = model.score(scored) if model else {}
        # A task that cannot be learnt yet scores nothing.
        scores.append(headline(found) * len(found) / len(splits.tasks) if found else 0)
    return scores, labelled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--also", choices=MODEL_NAMES, metavar="MODEL")
    parser.add_argument("--at", type=int, default=BUDGET // 2, help="active labels for the model of --also")
    arguments = parser.parse_args()

    splits, seeds = read_splits(arguments.corpus), range(arguments.seeds)
    scored = splits.test if arguments.test else splits.dev
    runs = {method: [run(splits, scored, method, seed) for seed in seeds] for method in METHODS}
    scores = {method: np.array([curve for curve, _ in runs[method]]) for method in METHODS}
    print("Labels", *(f"{method + ' (SD)':>20}" for method in METHODS))
    for draws in range(BUDGET // DRAW):
        cells = (f"{found[:, draws].mean():.3f} ({found[:, draws].std():.3f})" for found in scores.values())
        print(f"{DRAW * (draws + 1):6}", *(f"{'' if 'nan' in cell else cell:>20}" for cell in cells))

    target = scores["random"][:, -1].mean()
    if needed := labels_to_reach(scores["active"].mean(axis=0), target):
        print(f"Active learning reaches {target:.3f} with {needed} labels: {1 - needed / BUDGET:.0%} fewer.")
    else:
        print(f"Active learning does not reach {target:.3f}.")
    print("By seed:", *(labels_to_reach(curve, target) or "never" for curve in scores["active"]), flush=True)

    for method, size in (("random", BUDGET), ("active", arguments.at)) if arguments.also else ():
        figures, vectors = [], None
        for seed, (_, labelled) in enumerate(runs[method]):
            settings = Settings(model=arguments.also, seed=seed, baselines=())
            corpus = splits.train + splits.dev
            model = train(splits.tasks, labelled[:size], splits.dev, corpus, settings, embeddings=vectors)
            figures.append(headline(model.score(scored)))
            vectors = model.embeddings
        print(f"{arguments.also}, {size} {method} labels: {np.mean(figures):.3f} ({np.std(figures):.3f})")
    print(f"CPU-seconds: {time.process_time():.0f}")


def labels_to_reach(curve: list[float], target: float) -> int | None:
    return next((DRAW * draws for draws, score in enumerate(curve, 1) if score >= target), None)


if __name__ == "__main__":
    main()
