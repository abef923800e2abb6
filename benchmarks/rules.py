"""How well rules label with no labels and after training on a few, and how fast.

    python -m benchmarks.rules CORPORA [--held-out]

Without --held-out it reads only the sets whose errors guided the rules, which include half of `negation`.
Never read the held-out sets' errors. The sets in benchmarks/data are synthetic, model-written and
model-labelled, and a model wrote the rules too. Speed is measured on five questions and reports of 250
words.
"""

import argparse
import csv
import json
import statistics
import time
import zlib
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

from annotation.schemes import built_in
from annotation.text import tokens
from annotation.text.context import NEGATED, Passage
from annotation.text.preparation import TextSettings, prepare_text
from benchmarks.model_corpora import read_splits
from modeling.ml.data import Example
from modeling.ml.model import Model
from modeling.ml.rulebook import STARTERS, Rulebook
from modeling.ml.settings import Settings
from modeling.ml.training import train
from modeling.ml.untrained import rules_model

SYNTHETIC = Path(__file__).with_name("data")
STROKE_PHRASES = ["acute infarct*", "diffusion restrict*", "restricted diffusion"]
HEAD_CT_PHRASES = {
    "severity": ["fractur*", "mass", "edema"],
    "bleed": ["hemorrhag*", "hematoma*", "bleed*"],
    "mass_effect": ["mass effect", "midline shift", "herniation"],
    "stroke": ["infarct*", "stroke", "acute ischem*"],
    "hydrocephalus": ["hydrocephalus", "ventriculomegaly", "transependymal"],
}
WORDS = 250


def starter_rules(name: str) -> Rulebook:
    return Rulebook.of(built_in(name).tasks, name)


def phrase_rules(phrases: dict[str, list[str]]) -> Rulebook:
    return Rulebook.of(
        {"key": key, "labels": [{"code": "0"}, {"code": "1", "phrases": listed}]}
        for key, listed in phrases.items()
    )


def read_examples(path: Path) -> list[Example]:
    """De-identified, as a study would store them."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))
    return [
        Example(
            text=prepare_text(row["text"], TextSettings()).text,
            labels={key: label for key, label in row.get("labels", row).items() if label},
        )
        for row in rows
    ]


def trained(rulebook: Rulebook, examples: Sequence[Example]) -> Model:
    """`auto`, with a sixth of the examples as dev, as in a study."""
    training, dev = (
        [each for each in examples if (each.digest % 6 == 0) == is_dev] for is_dev in (False, True)
    )
    return train(rulebook.tasks, training, dev, settings=Settings(rulebook=rulebook, baselines=()))


def print_scores(title: str, model: Model, examples: Sequence[Example]) -> None:
    scores = model.score(examples)
    accuracy = statistics.mean(score.accuracy or 0 for score in scores.values())
    f1 = {task.key: scores[task.key].f1[task.labels[-1]] or 0 for task in model.tasks}
    by_task = ", ".join(f"{key} {value:.2f}" for key, value in f1.items())
    print(
        f"{title}: {len(examples)} reports, mean accuracy {accuracy:.3f}, "
        f"mean F1 of the last label {statistics.mean(f1.values()):.3f} ({by_task})"
    )


def print_negation(path: Path, *, held_out: bool) -> None:
    """A sentence's hash picks its half, so that its copies stay together."""
    pairs = []
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if zlib.crc32(" ".join(row["text"].lower().split()).encode()) % 2 == held_out:
            pairs.append((row["negation"] == "negated", is_negated(row["text"], row["start"], row["end"])))
    hits, true, found = sum(map(all, pairs)), *map(sum, zip(*pairs, strict=True))
    print(
        f"negation, {'held-out' if held_out else 'development'} half: {len(pairs)} concepts, {true} negated, "
        f"precision {hits / found:.3f}, recall {hits / true:.3f}, F {2 * hits / (true + found):.3f}"
    )


def is_negated(text: str, start: int | None, end: int | None) -> bool:
    """A concept whose place the corpus does not give is answered as affirmed."""
    if start is None or end is None:
        return False
    places = [
        i
        for i, token in enumerate(tokens.TOKEN.finditer(text))
        if start < token.end() and token.start() < end
    ]
    return bool(Passage(text).mention(places[0], places[-1] + 1).flags & NEGATED)


def print_speed(examples: Sequence[Example], rounds: int = 9) -> None:
    """On reports joined or cut to one length. The first round fills the tables of words, and is left out."""
    words = cycle("\n\n".join(example.text for example in examples).split(" "))
    texts = [" ".join(islice(words, WORDS)) for _ in range(500)]
    reports = sum(len(text.split()) for text in texts) / WORDS
    starter, phrases = rules_model(starter_rules("head-ct")), rules_model(phrase_rules(HEAD_CT_PHRASES))
    works: dict[str, Callable[[], object]] = {
        "head-ct starter rules": lambda: starter.predict(texts),
        "the same, with highlights": lambda: starter.predict(texts, explain=True),
        "three phrases on each of five tasks": lambda: phrases.predict(texts),
    }
    for title, work in works.items():
        rates = []
        for _ in range(rounds + 1):
            started = time.process_time()
            work()
            rates.append(reports / (time.process_time() - started))
        print(f"{title}: {statistics.median(rates[1:]):,.0f} reports of {WORDS} words a CPU-second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--held-out", action="store_true", help="also score the held-out sets")
    arguments = parser.parse_args()
    corpora, held_out = arguments.corpora, arguments.held_out

    for name in STARTERS:
        rulebook, few = starter_rules(name), read_examples(corpora / name / "reports.csv")
        rules, auto = rules_model(rulebook), trained(rulebook, few)
        print_scores(f"{name}, development", rules, few)
        print(f"{name}, trained on those, serves", *(head.served for head in auto.heads.values()))
        for part in ("dev", "heldout")[: 1 + held_out]:
            examples = read_examples(SYNTHETIC / f"{name}-{part}.jsonl")
            print_scores(f"{name}, synthetic {part}", rules, examples)
            print_scores(f"{name}, synthetic {part}, after training", auto, examples)
    for half in (False, True)[: 1 + held_out]:
        print_negation(corpora / "negation" / "negex.jsonl", held_out=half)
    splits, stroke = read_splits(corpora / "brain-mri"), rules_model(phrase_rules({"stroke": STROKE_PHRASES}))
    for part in ("train", "dev", "test")[: 2 + held_out]:
        print_scores(f"brain-mri, {part}", stroke, getattr(splits, part))
    print_speed(read_examples(corpora / "head-ct" / "reports.csv"))


if __name__ == "__main__":
    main()
