"""The model card that travels in a bundle."""

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from annotation.writers.markdown import plain, table
from modeling.ml.intervals import Statistic
from modeling.ml.presets import TITLES
from modeling.ml.results import Summary

if TYPE_CHECKING:
    from modeling.ml.evaluation import Evaluation


def sharing_warnings(summary: Summary) -> list[str]:
    warnings = ["Read the vocabulary before sharing: a name that two patients' reports contain can be in it."]
    if not summary.has_patient_ids:
        warnings.append(
            "Some reports had no patient id, so a word was kept if two different texts had it. "
            "Both may be one patient's."
        )
    if summary.settings.get("fine_tune"):
        warnings.append(
            "A fine-tuned encoder can remember phrases of its training reports, and removing words from "
            "the vocabulary does not reach it."
        )
    return warnings


def model_card(
    name: str,
    summary: Summary,
    scheme: Mapping[str, Any],
    preprocessing: Mapping[str, Any],
    evaluations: Mapping[str, Mapping[str, "Evaluation"]],
    dropped_words: int,
) -> str:
    blocks = [
        f"# {plain(name)}",
        "A classifier of clinical text, trained with Overread to suggest labels for research. It is not a "
        "medical device. Wording differs between hospitals, so score it on your own labels first.",
        "## Data",
        f"It was fitted to {summary.train_reports:,} distinct training reports and chosen with "
        f"{summary.dev_reports:,} validation (dev) reports, so its scores on those are optimistic. Its "
        f"{summary.words:,} words, listed in `vocabulary.txt`, come from {summary.corpus_reports:,} reports.",
        *sharing_warnings(summary),
    ]
    if dropped_words:
        blocks.append(f"Words removed after it was scored: {dropped_words}.")
    described = {task["key"]: task for task in scheme.get("tasks", ())}
    for key in summary.tasks:
        found = {split: by_task[key] for split, by_task in evaluations.items() if key in by_task}
        blocks += _task_blocks(key, summary, described.get(key, {}), found)
    record = {
        "preprocessing": preprocessing,
        "settings": summary.settings,
        "data fingerprint": summary.fingerprint,
        "libraries": summary.libraries,
    }
    blocks += [
        "## Use",
        "Prepare the text as the record below says, then:",
        _code(
            'from modeling.ml.bundle import load_bundle\n\nload_bundle("bundle.zip").model.predict([text])'
        ),
        "## Record",
        _code(json.dumps(record, indent=2)),
    ]
    return "\n\n".join(blocks) + "\n"


def _task_blocks(
    key: str, summary: Summary, described: Mapping[str, Any], evaluations: Mapping[str, "Evaluation"]
) -> Iterator[str]:
    task = summary.tasks[key]
    names = {label["code"]: label["name"] for label in described.get("labels", ())}
    yield f"## {plain(described.get('title', key))}"
    yield f"Question {plain(key)}. Model: {TITLES[task.model]}."
    yield from map(plain, filter(None, [task.reason, *task.notes]))
    yield table(
        ["Label", "Name", "Training cases"],
        [[label, names.get(label, ""), cases] for label, cases in task.train_cases.items()],
    )
    yield table(
        [f"On {task.dev.n} validation reports", "Accuracy", "Macro F1"],
        [
            [TITLES[name], _number(score.accuracy), _number(score.macro_f1)]
            for name, score in {task.model: task.dev, **task.others}.items()
        ],
    )
    for split, found in evaluations.items():
        yield f"On {found['n']} {plain(split)} reports, accuracy is {_interval(found['accuracy'])}."
        yield table(
            ["Label", "Cases", "Precision", "Recall", "F1", "AUC"],
            [
                [label, s["cases"], *map(_interval, (s["precision"], s["recall"], s["f1"], s["auc"]))]
                for label, s in found["labels"].items()
            ],
        )
        yield from map(plain, found["warnings"])


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _interval(statistic: Statistic) -> str:
    if statistic["value"] is None:
        return "undefined"
    return f"{statistic['value']:.3f} ({statistic['low']:.3f} to {statistic['high']:.3f})"


def _code(source: str) -> str:
    return "\n".join(f"    {line}" if line else "" for line in source.splitlines())
