"""Token recall and precision with each learned part on and off, and what de-identification costs a model.

    python -m benchmarks.deid_accuracy DATA [--sets NAME ...] [--transformer MODEL] [--stroke MODEL]

DATA is the folder of public corpora. No known identifiers are supplied. --stroke instead trains MODEL on
brain-mri before and after de-identification, and scores each on its own test set.

The sets in benchmarks/data are synthetic, model-written and model-labelled, and their clean texts are dense
with eponyms and brands. They were written without sight of the code, but after work on the rules had begun.
The rules were tuned on the -dev halves and the public sets. The -heldout halves are scored only when --sets
names them, and their errors must never be read.

pii-anon's labels are incomplete, so only its recall means anything. presidio-research leaves holidays
unmarked, and mtsamples has unmarked identifiers. To score release 1.0, run this with its `deid` package.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import deid
from benchmarks.deid_corpora import labelled_texts
from deid.scoring import Score, recased

SETS = [
    *("deid-dev", "radiology-dev", "asq-phi", "asq-phi:upper", "asq-phi:lower", "meddeid", "meddeid:lower"),
    *("pii-anon", "presidio", "brain-mri", "mtsamples"),
]
ENGINES = {"default": deid.Options(), "no SVM": deid.Options(svm=False), "with CRF": deid.Options(crf=True)}


def summary(score: Score) -> str:
    removed = f"{score.removed.total():,} of {score.tokens:,} tokens removed"
    touched = f"{score.clean_texts_touched} of {score.clean_texts} identifier-free texts touched"
    if score.recall is None:
        return f"{removed} ({score.removed.total() / score.tokens:.3%}), {touched}"
    return f"recall {score.recall:.1%}, precision {score.precision:.1%}, {touched}"


def accuracy(data: Path, sets: list[str], engines: dict[str, deid.Options]) -> None:
    for name in sets:
        corpus, _, case = name.partition(":")
        texts = [(recased(text, case or None), gold) for text, gold in labelled_texts(data, corpus)]
        for engine, options in engines.items():
            deid.find_spans("Loading is not timed.", options=options)
            score, started = Score(), time.process_time()
            found = [deid.find_spans(text, options=options) for text, _ in texts]
            speed = sum(len(text.split()) for text, _ in texts) / (time.process_time() - started)
            for (text, gold), spans in zip(texts, found, strict=True):
                score.add(text, [deid.Span(*span) for span in gold], spans)
            print(f"{name:17} {engine:11} {summary(score)}; {speed:,.0f} words per CPU-second", flush=True)


def stroke_f1(data: Path, model: str, prepare: Callable[[str], str]) -> float | None:
    from benchmarks.model_corpora import read_splits
    from modeling.ml.settings import Settings
    from modeling.ml.training import train

    splits = read_splits(data / "brain-mri")
    training, dev, test = (
        [replace(example, text=prepare(example.text)) for example in split]
        for split in (splits.train, splits.dev, splits.test)
    )
    trained = train(splits.tasks, training, dev, settings=Settings(model=model, baselines=()))
    return trained.score(test)["stroke"].f1["1"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS, metavar="NAME")
    parser.add_argument("--transformer", metavar="MODEL", help="score the rules with this model added")
    parser.add_argument("--stroke", metavar="MODEL")
    arguments = parser.parse_args()
    if arguments.stroke:
        for name, prepare in (("as it is", str), ("de-identified", lambda text: deid.deidentify(text).text)):
            print(
                f"{name:14} stroke F1 {stroke_f1(arguments.data, arguments.stroke, prepare):.4f}", flush=True
            )
    elif arguments.transformer:
        accuracy(
            arguments.data, arguments.sets, {"transformer": deid.Options(transformer=arguments.transformer)}
        )
    else:
        accuracy(arguments.data, arguments.sets, ENGINES)
