"""Saving and loading a model: JSON, safetensors and skops in a checksummed zip. Nothing is pickled."""

import io
import json
from pathlib import Path
from typing import IO

import numpy as np

from annotation.text import tokens
from modeling.ml import archive
from modeling.ml.data import Document, Task
from modeling.ml.errors import ModelError
from modeling.ml.estimators import EstimatorScorer
from modeling.ml.linear import LinearScorer
from modeling.ml.model import Head, Model
from modeling.ml.negation import NegationScorer, stored_recoding
from modeling.ml.phrase_scorer import PhraseScorer
from modeling.ml.presets import ENCODER, TITLES
from modeling.ml.results import Summary
from modeling.ml.rule_scorer import RuleScorer
from modeling.ml.scorers import Scorer, Stored
from modeling.ml.vocabulary import Encoded, Vocabulary

KIND = "model"


def model_members(model: Model) -> dict[str, bytes]:
    words = "".join(f"{word}\n" for word in model.words)
    members = {"vocabulary.txt": words.encode("utf-8")}
    scorers = []
    for name, parts in model.scorers.items():
        for number, scorer in enumerate(parts):
            stored, stem = scorer.store(), f"{name}.{number}"
            keys = [task.key for task in scorer.tasks]
            scorers.append(
                {"name": name, "kind": scorer.kind, "tasks": keys, "files": stem, "values": stored.values}
            )
            if stored.arrays:
                members[f"{stem}.safetensors"] = archive.dump_arrays(stored.arrays)
            if stored.estimators:
                members[f"{stem}.skops"] = stored.estimators
    heads = {
        key: {
            "labels": head.task.labels,
            "learnt": head.learnt.labels,
            "served": head.served,
            "blends": head.blends,
            "biases": head.biases,
        }
        for key, head in model.heads.items()
    }
    description = {
        "tokens": tokens.TOKEN.pattern,
        "tasks": heads,
        "scorers": scorers,
        "whole_negations": model.whole_negations,
    }
    return {
        "model.json": archive.dump_json(description),
        "summary.json": archive.dump_json(model.summary.to_json()),
        **members,
    }


def dump(model: Model) -> bytes:
    return archive.pack(KIND, model_members(model))


def load(source: bytes | str | Path) -> Model:
    """Load a model or a bundle, from its bytes or its path."""
    with opened(source) as stream, archive.unpack(KIND, stream) as members:
        return model_from(members)


def opened(source: bytes | str | Path) -> IO[bytes]:
    try:
        return io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")
    except OSError as error:
        raise ModelError(f"The model file cannot be opened: {error.strerror}.") from error


def model_from(members: dict[str, bytes]) -> Model:
    description = json.loads(members["model.json"])
    if description["tokens"] != tokens.TOKEN.pattern:
        raise ModelError("This model splits text differently from this version of Overread. Train it again.")
    heads = {
        key: Head(
            Task(key, tuple(head["labels"])),
            Task(key, tuple(head["learnt"])),
            head["served"],
            head["blends"],
            head.get("biases", {}),
        )
        for key, head in description["tasks"].items()
    }
    scorers: dict[str, list[Scorer]] = {}
    for entry in description["scorers"]:
        arrays = members.get(f"{entry['files']}.safetensors")
        stored = Stored(
            entry["values"],
            archive.load_arrays(arrays) if arrays else {},
            members.get(f"{entry['files']}.skops", b""),
        )
        tasks = [heads[key].learnt for key in entry["tasks"]]
        scorers.setdefault(entry["name"], []).append(_restore(entry["kind"], tasks, stored))
    vocabulary = Vocabulary(members["vocabulary.txt"].decode("utf-8").split("\n")[:-1])
    summary = Summary.from_json(json.loads(members["summary.json"]))
    model = Model(
        vocabulary, scorers, heads, summary, whole_negations=description.get("whole_negations", False)
    )
    _try_out(model)
    return model


def _restore(kind: str, tasks: list[Task], stored: Stored) -> Scorer:
    if recoding := stored_recoding(stored):
        return NegationScorer(_restore(kind, tasks, stored), recoding)
    match kind:
        case LinearScorer.kind:
            return LinearScorer.restore(tasks, stored)
        case EstimatorScorer.kind:
            return EstimatorScorer.restore(tasks, stored)
        case PhraseScorer.kind:
            return PhraseScorer.restore(tasks, stored)
        case RuleScorer.kind:
            return RuleScorer.restore(tasks, stored)
    # These need torch, which is slow to import.
    from modeling.ml.encoder_scorer import EncoderScorer
    from modeling.ml.network_scorer import NetworkScorer

    return (EncoderScorer if kind == ENCODER else NetworkScorer).restore(tasks, stored)


def _try_out(model: Model) -> None:
    """Run a loaded model once, so that mismatched parts fail now and not in the middle of a job."""
    last_word = Encoded([Document(text="")], [np.array([len(model.vocabulary) - 1], np.int32)])
    for parts in model.scorers.values():
        for scorer in parts:
            reading = scorer.read(last_word)
            if any(reading.logits(task).shape != (1, len(task.labels)) for task in scorer.tasks):
                raise ValueError("a scorer does not fit its task")
    for name in model.names:
        if not all(np.isfinite(found).all() for found in model.probabilities(["?"], model=name).values()):
            raise ValueError("a probability is not a number")
    summaries = model.summary.tasks.values()
    if not TITLES.keys() >= {
        *model.names,
        *(name for task in summaries for name in (task.model, *task.others)),
    }:
        raise ModelError(
            "This file holds a kind of model from another version of Overread. Upgrade to read it."
        )
    if model.predict(["?"], explain=True)[0].keys() != model.summary.tasks.keys():
        raise ValueError("the summary does not fit the tasks")
