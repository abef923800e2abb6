"""A full retrain with `auto`: five tasks, 1,400 reports of about 250 words, embeddings in hand.

    python -m benchmarks.model_retrain CORPORA/hallmarks

It takes the corpus's first five tasks. With `--dev 50`, labels are rare on dev, so the time includes
selection by cross-validation, which is the slow case.
"""

import argparse
import resource
import time
from pathlib import Path
from statistics import fmean

from benchmarks.model_corpora import read_splits
from modeling.ml.corpus import read_corpus
from modeling.ml.embeddings import word2vec
from modeling.ml.presets import NETWORKS
from modeling.ml.training import train

REPORTS = 1400


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--dev", type=int, default=200, help="how many of the reports are dev reports")
    arguments = parser.parse_args()
    splits = read_splits(arguments.corpus)
    examples = (splits.dev + splits.train)[:REPORTS]

    started = time.process_time()
    with read_corpus(examples) as corpus:
        embeddings = word2vec(corpus, NETWORKS["nam"].embedding, NETWORKS["nam"].width, seed=0)
    print(f"word2vec: {time.process_time() - started:.0f} CPU-seconds")

    started, clock = time.process_time(), time.perf_counter()
    model = train(
        splits.tasks[:5], examples[arguments.dev :], examples[: arguments.dev], embeddings=embeddings
    )
    print(
        f"Retrain: {time.process_time() - started:.0f} CPU-seconds, {time.perf_counter() - clock:.0f} s wall"
    )
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    print(f"{len(examples):,} reports of {fmean(len(e.text.split()) for e in examples):.0f} words")
    print("Embeddings reused:", model.embeddings is embeddings)
    print("Chosen by:", *sorted({task.chosen_by for task in model.summary.tasks.values()}))


if __name__ == "__main__":
    main()
