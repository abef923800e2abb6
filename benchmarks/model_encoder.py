"""A pretrained encoder's score, time and memory on a public corpus, with one seed.

    python -m benchmarks.model_encoder CORPORA/trec --fine-tune --test
    python -m benchmarks.model_encoder CORPORA/brain-mri --test

Without --test it scores only dev, which is the split to tune on. The score is that of model_accuracy.
"""

import argparse
import resource
import time
from pathlib import Path

from benchmarks.model_accuracy import headline
from benchmarks.model_corpora import read_splits
from modeling.ml.presets import ENCODER
from modeling.ml.settings import Settings
from modeling.ml.training import train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--fine-tune", action="store_true")
    parser.add_argument("--test", action="store_true")
    given = parser.parse_args()

    splits = read_splits(given.corpus)
    settings = Settings(model=ENCODER, encoder=given.encoder, fine_tune=given.fine_tune, baselines=())
    started = time.process_time()
    model = train(
        splits.tasks,
        splits.train,
        splits.dev,
        None,
        settings,
        lambda _, news: print(news, end="\r", flush=True),
    )
    print(f"\nTrained in {time.process_time() - started:.0f} CPU-seconds")
    print(f"Dev score {headline(model.score(splits.dev)):.4f}", flush=True)
    if given.test:
        started = time.process_time()
        print(f"Test score {headline(model.score(splits.test)):.4f} on {len(splits.test)} reports")
        print(f"{len(splits.test) / (time.process_time() - started):.1f} reports a CPU-second")
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    print(f"Model file {len(model.save()) / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
