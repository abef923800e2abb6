"""Train readings saved, and wrong final labels, when a model is the second reader of simulated readers.

    python -m benchmarks.second_reader CORPORA/brain-mri

The corpus's labels stand for the truth on its first task. Reports are read in a random order. The model
starts with nothing, and learns from the study's own final labels, errors and all, whenever their number has
doubled. The adjudicator is always right. Both ways of reading get the same readers' answers.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.model_corpora import Splits, read_splits
from modeling.ml.data import Example
from modeling.ml.second_looks import rank_labels
from modeling.ml.settings import Settings
from modeling.ml.training import train

FIRST_TRAINING = 50
CHECKS = 0.1
HARD = 0.1  # the share of reports that get half of the errors, where errors cluster


def error_rates(splits: Splits, mean: float, *, clustered: bool) -> dict[str, float]:
    """By report id. Clustered errors fall on the reports that a model, too, finds hardest."""
    if not clustered:
        return {example.id: mean for example in splits.train}
    ranked = [doubt.example.digest for doubt in rank_labels(splits.tasks[:1], splits.train, 0)]
    hard = set(ranked[: round(HARD * len(ranked))])
    share = sum(example.digest in hard for example in splits.train) / len(splits.train)
    return {
        example.id: mean / 2 / (share if example.digest in hard else 1 - share) for example in splits.train
    }


def suggested(splits: Splits, finals: Sequence[Example], reports: Sequence[Example]) -> list[str | None]:
    task = splits.tasks[0]
    if len({example.labels[task.key] for example in finals}) < 2:
        return [None] * len(reports)
    model = train([task], finals, splits.dev, None, Settings(model="linear", baselines=()))
    return [each[task.key].label if each else None for each in model.suggest(reports)]


def simulate(splits: Splits, rates: dict[str, float], seed: int) -> Counter[str]:
    chance, task = random.Random(seed), splits.tasks[0]
    reports = chance.sample(splits.train, len(splits.train))
    finals: list[Example] = []
    counts = Counter[str]()
    while step := reports[len(finals) : max(2 * len(finals), FIRST_TRAINING)]:
        for report, by_model in zip(step, suggested(splits, finals, step), strict=True):
            truth = report.labels[task.key]
            others = [label for label in task.labels if label != truth]
            first, second = (
                chance.choice(others) if chance.random() < rates[report.id] else truth for _ in range(2)
            )
            by_people = first if first == second else truth
            stands = by_model == first and chance.random() >= CHECKS
            final = first if stands else by_people
            finals.append(replace(report, labels={task.key: final}, scorable=by_model is None))
            counts.update(
                reports=1, saved=stands, wrong_with_model=final != truth, wrong_by_people=by_people != truth
            )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    given = parser.parse_args()

    splits = read_splits(given.corpus)
    print(f"{len(splits.train):,} train reports, {given.seeds} seeds")
    for mean, clustered in ((0.05, False), (0.05, True), (0.1, False)):
        rates = error_rates(splits, mean, clustered=clustered)
        runs = [simulate(splits, rates, seed) for seed in range(given.seeds)]
        total = sum(runs, Counter[str]())
        saved = [run["saved"] / (2 * run["reports"]) for run in runs]
        print(
            f"Readers err on {mean:.0%}, {'most on hard reports' if clustered else 'at random'}: "
            f"{total['saved'] / (2 * total['reports']):.1%} saved ({min(saved):.1%} to {max(saved):.1%}); "
            f"wrong labels {total['wrong_with_model'] / total['reports']:.2%} with the model, "
            f"{total['wrong_by_people'] / total['reports']:.2%} with two people",
            flush=True,
        )


if __name__ == "__main__":
    main()
