"""Reports per CPU-second of NAM, against NAM as published, in one process with the same threads.

    python -m benchmarks.model_speed CORPORA/hallmarks

Each figure is the median of interleaved rounds. The yardstick answers one question, from tokens that are
ready.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from benchmarks.model_corpora import read_splits
from benchmarks.model_yardstick import Yardstick
from modeling.ml.dataset import Dataset
from modeling.ml.network_training import BATCH_SIZE, LEARNING_RATE, Trainer
from modeling.ml.presets import NETWORKS
from modeling.ml.settings import Settings
from modeling.ml.training import train

YARDSTICK_REPORTS = 4 * BATCH_SIZE


def rate(reports: int, work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return reports / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)

    splits = read_splits(arguments.corpus)
    quick = {"embedding": "random", "max_epochs": 1, "baselines": ()}
    model = train(splits.tasks[:1], splits.train, splits.dev, settings=Settings(model="nam", **quick))
    five = train(splits.tasks[:5], splits.train, splits.dev, settings=Settings(model="auto", **quick))
    data = Dataset.build(model.tasks, splits.train, model.vocabulary)
    scorer, texts = model.scorers["nam"][0], [example.text for example in splits.train]
    trainer = Trainer(NETWORKS["nam"], data, scorer.network.embedding.cpu().numpy(), seed=0)

    yardstick = Yardstick(NETWORKS["nam-published"], len(model.vocabulary), len(model.tasks[0].labels))
    optimiser = torch.optim.Adam(yardstick.parameters(), LEARNING_RATE, fused=True)
    batches = [data.take(rows) for rows in np.arange(YARDSTICK_REPORTS).reshape(-1, BATCH_SIZE)]

    def train_yardstick() -> None:
        yardstick.train()
        for batch in batches:
            logits = yardstick(batch.reports.rows)
            torch.nn.functional.cross_entropy(logits, torch.from_numpy(batch.targets[:, 0])).backward()
            optimiser.step()
            optimiser.zero_grad()

    @torch.inference_mode()
    def run_yardstick() -> None:
        yardstick.eval()
        for batch in batches:
            yardstick(batch.reports.rows)

    work: dict[str, tuple[int, Callable[[], object]]] = {
        "Training, as published": (YARDSTICK_REPORTS, train_yardstick),
        "Training": (len(data), trainer.epoch),
        "Prediction, as published": (YARDSTICK_REPORTS, run_yardstick),
        "Prediction": (len(data), lambda: scorer.read(data.reports)),
        "Prediction, from text": (len(data), lambda: model.predict(texts)),
        "Prediction, from text with highlights": (len(data), lambda: model.predict(texts, explain=True)),
        "Prediction, the same with auto and five tasks": (
            len(data),
            lambda: five.predict(texts, explain=True),
        ),
    }
    # Rounds interleave the contenders, so that a busy spell slows them alike. The first warms up.
    rounds = [{name: rate(*job) for name, job in work.items()} for _ in range(arguments.rounds + 1)][1:]
    medians = {name: statistics.median(each[name] for each in rounds) for name in work}
    print(f"{data.reports.lengths.mean():.0f} tokens a report, {len(model.words):,} words")
    for name, median in medians.items():
        published = medians[f"{name.partition(',')[0]}, as published"]
        print(f"{name:48}{median:8,.0f} reports per CPU-second {median / published:6.1f} times")


if __name__ == "__main__":
    main()
