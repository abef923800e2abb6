"""Calibrating the candidates on held-out reports, and choosing among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.calibration import calibrate
from modeling.ml.data import Progress, Task, portion
from modeling.ml.dataset import Dataset
from modeling.ml.fitting import Fitter
from modeling.ml.presets import AUTO, AUTO_MEMBERS, MEAN
from modeling.ml.scorers import Scorer
from modeling.ml.scoring import confusion, macro_f1
from modeling.ml.vocabulary import Encoded

FOLDS = 3
Blend = dict[str, float]  # a candidate's logits are the weighted sum of these models'
Logits = dict[str, dict[str, Floats]]  # by task, then by model


@dataclass(frozen=True)
class Choice:
    winner: str
    blends: dict[str, Blend]
    standings: dict[str, dict[str, float]]


def read_logits(scorers: Mapping[str, Sequence[Scorer]], reports: Encoded) -> Logits:
    logits: Logits = {}
    for name, parts in scorers.items():
        for scorer in parts:
            reading = scorer.read(reports)
            for task in scorer.tasks:
                logits.setdefault(task.key, {})[name] = reading.logits(task)
    return logits


def out_of_fold_logits(
    fitter: Fitter, names: Sequence[str], data: Dataset, folds: Integers, progress: Progress
) -> Logits:
    """Each report's logits from models that never saw its patient; zeros where none could be fitted."""
    logits: Logits = {task.key: {} for task in data.tasks}
    count = int(folds.max()) + 1
    for fold in range(count):
        held_out = np.flatnonzero(folds == fold)
        rest = data.take(np.flatnonzero(folds != fold))
        step = _in_fold(portion(progress, fold / count, (fold + 1) / count), fold, count)
        scorers = {
            name: fitter.fit(name, rest, None, portion(step, i / len(names), (i + 1) / len(names)))
            for i, name in enumerate(names)
        }
        found = read_logits(scorers, data.reports.take(held_out))
        for task in data.tasks:
            for name in names:
                if fitter.tasks_for(name, [task]):
                    filled = logits[task.key].setdefault(name, np.zeros((len(data), len(task.labels))))
                    filled[held_out] = found.get(task.key, {}).get(name, 0)
    return logits


def _in_fold(progress: Progress, fold: int, count: int) -> Progress:
    return lambda done, message: progress(done, f"Fold {fold + 1} of {count}. {message}")


def blended(blend: Blend, logits: Mapping[str, Floats]) -> Floats:
    return np.asarray(sum(weight * logits[name].astype(np.float64) for name, weight in blend.items()))


def choose(model: str, task: Task, logits: Mapping[str, Floats], truth: Integers) -> Choice:
    """`logits` come from reports that the models were not trained on."""

    def calibrated(blend: Blend) -> Blend:
        scale = calibrate(blended(blend, logits), truth).scale if len(truth) else 1.0
        return {name: weight * scale for name, weight in blend.items()}

    blends = {name: calibrated({name: 1.0}) for name in logits}
    if model != AUTO:
        return Choice(model, blends, {})
    blends[MEAN] = calibrated({name: blends[name][name] / len(AUTO_MEMBERS) for name in AUTO_MEMBERS})
    standings = {}
    for name in (MEAN, *AUTO_MEMBERS):
        candidate = blended(blends[name], logits)
        standings[name] = {
            "macro_f1": macro_f1(confusion(truth, candidate.argmax(axis=1), len(task.labels))),
            "log_loss": calibrate(candidate, truth).loss,
        }
    winner = min(standings, key=lambda name: standings[name]["log_loss"])
    return Choice(winner, blends, standings)
