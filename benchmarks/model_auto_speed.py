"""Reports per CPU-second that `auto` labels on five tasks, with highlights and without.

    python -m benchmarks.model_auto_speed CORPORA [--rules]

The reports are those of `head-ct`, joined or cut to 250 words. With --rules the starter rules vote on every
task, which is the slowest case. Without it, a copy of this file also runs in a checkout of release 1.0.
"""

import argparse
import csv
import statistics
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from modeling.ml.data import Example, Task
from modeling.ml.settings import Settings
from modeling.ml.training import train

TASKS = [
    Task(key, ("0", "1", "2")) for key in ("severity", "bleed", "mass_effect", "stroke", "hydrocephalus")
]
WORDS = 250


def with_starter_rules(settings: Settings) -> Settings:
    from benchmarks.rules import starter_rules  # Release 1.0 lacks it.

    return replace(settings, rulebook=starter_rules("head-ct"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--rules", action="store_true")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with (arguments.corpora / "head-ct" / "reports.csv").open(encoding="utf-8", newline="") as file:
        words = cycle("\n\n".join(row["text"] for row in csv.DictReader(file)).split(" "))
    # Each report skips a word, so that none repeats. The context of a repeated text is read only once.
    texts = [" ".join(islice(words, 1, WORDS + 1)) for _ in range(512)]
    assert len(set(texts)) == len(texts)
    reports = sum(len(text.split()) for text in texts) / WORDS

    # Speed does not depend on what the model has learnt, so the labels are arbitrary.
    examples = [
        Example(text=text, labels={task.key: str(number % 3) for task in TASKS})
        for number, text in enumerate(texts[:60])
    ]
    settings = Settings(embedding="random", max_epochs=1, baselines=())
    model = train(
        TASKS,
        examples[:30],
        examples[30:],
        settings=with_starter_rules(settings) if arguments.rules else settings,
    )
    model.heads = {key: replace(head, served="mean") for key, head in model.heads.items()}
    for explain in (False, True):
        rates = []
        for _ in range(arguments.rounds + 1):  # The first round fills the tables of words.
            started = time.process_time()
            model.predict(texts, explain=explain)
            rates.append(reports / (time.process_time() - started))
        print(f"{'With' if explain else 'Without'} highlights: {statistics.median(rates[1:]):,.0f}")


if __name__ == "__main__":
    main()
