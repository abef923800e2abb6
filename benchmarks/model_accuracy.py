"""Scores on a public corpus with the default settings, as the mean of several seeds.

    python -m benchmarks.model_accuracy CORPORA/brain-mri --test
    python -m benchmarks.model_accuracy CORPORA/trec --model cnn --embedding random --test

Without --test it scores on the validation set, which is the one to tune on. The same defaults serve every
corpus. With two labels the score is the second label's F1, averaged over questions; with more it is
accuracy.

For two labels it also gives the probability lost when the five most highlighted tokens become unknown
words, on reports predicted positive. A phrase's weight is shared equally among its tokens.
"""

import argparse
import resource
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.model_corpora import read_splits
from benchmarks.model_faithfulness import probability_lost
from modeling.ml.presets import EMBEDDING_METHODS, MODEL_NAMES
from modeling.ml.results import Score
from modeling.ml.settings import Settings
from modeling.ml.training import train


def headline(scores: dict[str, Score]) -> float:
    return fmean(
        (list(score.f1.values())[1] if len(score.f1) == 2 else score.accuracy) or 0
        for score in scores.values()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="auto", choices=MODEL_NAMES)
    parser.add_argument("--embedding", choices=EMBEDDING_METHODS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()

    splits = read_splits(arguments.corpus)
    scored = splits.test if arguments.test else splits.dev
    figures = defaultdict(list)
    for seed in range(arguments.seeds):
        settings = Settings(
            model=arguments.model, embedding=arguments.embedding, seed=seed, baselines=("svm",)
        )
        started = time.process_time()
        model = train(splits.tasks, splits.train, splits.dev, splits.train + splits.dev, settings)
        figures["CPU-seconds to train"].append(time.process_time() - started)
        print(f"Seed {seed} serves", *(task.model for task in model.summary.tasks.values()), flush=True)
        figures["Score"].append(headline(model.score(scored)))
        for name in model.names:
            figures[f"Score of {name} alone"].append(headline(model.score(scored, model=name)))
        for ranking, lost in probability_lost(model, [example.text for example in scored], seed).items():
            figures[f"Probability lost, by {ranking}"].append(lost)

    for name, values in figures.items():
        print(f"{name:32}{fmean(values):9.4f}   ({', '.join(f'{value:.4f}' for value in values)})")
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
