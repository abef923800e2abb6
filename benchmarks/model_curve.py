"""F1 of a task's last label as labels come, for `auto` with a lead's phrases or without.

    python -m benchmarks.model_curve CORPORA/brain-mri --test --phrases "acute infarct*" --save now.json

Each run labels a random sample of the train and dev reports, and leaves the rest unlabelled. With no labels,
the score is the rules'. Without --test it scores on the dev reports and samples only train reports, a seventh
of which serve as dev. Without --phrases, a copy of this file also runs in a checkout of release 1.0.
`benchmarks.model_curve_plot` draws the files that --save writes.
"""

import argparse
import json
import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.model_corpora import Splits, read_splits
from modeling.ml.data import Task
from modeling.ml.errors import ModelError
from modeling.ml.settings import Settings
from modeling.ml.training import train


def sample(splits: Splits, size: int, seed: int) -> Splits:
    labelled = splits.train + splits.dev
    chosen = set(random.Random(seed).sample([example.id for example in labelled], min(size, len(labelled))))
    training, dev = ([each for each in split if each.id in chosen] for split in (splits.train, splits.dev))
    return replace(splits, train=training, dev=dev)


def with_phrases(settings: Settings, task: Task, phrases: list[str]) -> Settings:
    from modeling.ml.rulebook import Rulebook  # Release 1.0 lacks it.

    labels = [{"code": code, "phrases": phrases if code == task.labels[-1] else []} for code in task.labels]
    return replace(settings, rulebook=Rulebook.of([{"key": task.key, "labels": labels}]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--phrases", nargs="+")
    parser.add_argument("--sizes", nargs="+", type=int, default=[0, 25, 50, 100, 200, 400, 10**6])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--save", type=Path)
    arguments = parser.parse_args()

    splits = read_splits(arguments.corpus)
    if not arguments.test:
        training = [example for example in splits.train if example.digest % 7]
        dev = [example for example in splits.train if not example.digest % 7]
        splits = Splits(splits.tasks, training, dev, splits.dev)
    task, pool, settings = splits.tasks[0], splits.train + splits.dev, Settings(baselines=())
    if arguments.phrases:
        settings = with_phrases(settings, task, arguments.phrases)
    curve, embeddings = {}, None
    for size in (min(size, len(pool)) for size in arguments.sizes):
        scores, served = [], []
        for seed in range(arguments.seeds):
            labelled = sample(splits, size, seed)
            # With every label there is only one sample, so the training's seed varies instead.
            seeded = replace(settings, seed=seed if size == len(pool) else 0)
            try:
                model = train([task], labelled.train, labelled.dev, pool, seeded, embeddings=embeddings)
            except ModelError:  # With too few labels and no rules, there are no suggestions.
                scores.append(0.0)
                continue
            embeddings = model.embeddings or embeddings
            scores.append(model.score(splits.test)[task.key].f1[task.labels[-1]] or 0.0)
            served.append(model.summary.tasks[task.key].model)
        curve[size] = scores
        print(
            f"{size:6} labels: {fmean(scores):.3f}", [round(each, 3) for each in scores], *served, flush=True
        )
    print(f"{time.process_time():.0f} CPU-seconds")
    if arguments.save:
        arguments.save.write_text(json.dumps(curve), encoding="utf-8")


if __name__ == "__main__":
    main()
