"""Calibrating the candidates on held-out reports, and choosing among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.calibration import calibrate
from modeling.ml.data import Example, Progress, Task, portion
from modeling.ml.dataset import Dataset
from modeling.ml.fitting import MIN_STOPPING_REPORTS, Fitter
from modeling.ml.folds import assign_folds
from modeling.ml.model import Classifier, Head
from modeling.ml.presets import AUTO, AUTO_MEMBERS, MEAN
from modeling.ml.scorers import Scorer
from modeling.ml.scoring import confusion, macro_f1
from modeling.ml.settings import MIN_DEV_CASES
from modeling.ml.vocabulary import Encoded

FOLDS = 3
Blend = dict[str, float]  # a candidate's logits are the weighted sum of these models'
Logits = dict[str, dict[str, Floats]]  # by task, then by model


@dataclass(frozen=True)
class Choice:
    winner: str
    blends: dict[str, Blend]
    standings: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Selection:
    classifier: Classifier
    standings: dict[str, dict[str, dict[str, float]]]  # by task, then by candidate
    cross_validated: list[Task]


def select(
    fitter: Fitter,
    names: Sequence[str],
    tasks: Sequence[Task],
    ready: Sequence[Task],
    training: Sequence[Example],
    dev: Sequence[Example],
    progress: Progress,
    *,
    allow_folds: bool = True,
) -> Selection:
    """Fit the named models and choose per task. `ready` are the `tasks` with the labels that can be learnt.

    What is served is always fitted on `training` alone, so that versions can be compared fairly on dev.
    """
    settings = fitter.settings
    both = Dataset.build(ready, [*training, *dev], fitter.vocabulary)
    train_data, dev_data = both.take(np.arange(len(training))), both.take(np.arange(len(training), len(both)))
    scarce = [task for task in ready if allow_folds and _needs_folds(settings.model, dev_data.cases(task))]
    fitted = 0.4 if scarce else 1.0
    scorers = fitter.fit_all(names, train_data, dev_data, portion(progress, 0, fitted))
    on_dev = read_logits(scorers, dev_data.reports)
    on_folds: Logits = {}
    if scarce:
        folds = assign_folds(scarce, [*training, *dev], FOLDS, settings.seed)
        on_folds = out_of_fold_logits(fitter, names, both, folds, portion(progress, fitted, 1))

    heads, standings = {}, {}
    given = {task.key: task for task in tasks}
    for task in ready:
        data, logits = (both, on_folds) if task in scarce else (dev_data, on_dev)
        rows, truth = data.labelled(task)
        choice = choose(
            settings.model, task, {name: found[rows] for name, found in logits[task.key].items()}, truth
        )
        heads[task.key] = Head(given[task.key], task, choice.winner, choice.blends)
        standings[task.key] = choice.standings
    return Selection(Classifier(fitter.vocabulary, scorers, heads), standings, scarce)


def _needs_folds(model: str, dev_cases: Integers) -> bool:
    """Choosing needs cases of every label. A single model needs only enough reports to calibrate on."""
    return bool(dev_cases.min() < MIN_DEV_CASES if model == AUTO else dev_cases.sum() < MIN_STOPPING_REPORTS)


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
        scorers = fitter.fit_all(names, rest, None, step)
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
    if not len(truth):
        return Choice(MEAN, blends, {})
    standings = {}
    for name in (MEAN, *AUTO_MEMBERS):
        candidate = blended(blends[name], logits)
        standings[name] = {
            "macro_f1": macro_f1(confusion(truth, candidate.argmax(axis=1), len(task.labels))),
            "log_loss": calibrate(candidate, truth).loss,
        }
    # A few hundred reports rank close candidates by luck, so the mean yields only to a gain on both measures.
    contenders = [name for name in standings if standings[name]["log_loss"] <= standings[MEAN]["log_loss"]]
    winner = min(contenders, key=lambda name: (-standings[name]["macro_f1"], standings[name]["log_loss"]))
    return Choice(winner, blends, standings)
