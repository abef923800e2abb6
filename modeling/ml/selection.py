"""Calibrating the candidates on held-out reports, and choosing among them and the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.blending import Blend
from modeling.ml.calibration import calibrate
from modeling.ml.data import Example, Progress, Task, portion
from modeling.ml.dataset import UNLABELLED, Dataset
from modeling.ml.fitting import MIN_STOPPING_REPORTS, Fitter
from modeling.ml.folds import assign_folds, linked_groups
from modeling.ml.merit import Merit, judge, kappa, share_ahead
from modeling.ml.model import CERTAIN, Classifier, Head
from modeling.ml.presets import AUTO, AUTO_MEMBERS, ENCODER, LISTS, MEAN, MEAN_WITH_ENCODER, PHRASES
from modeling.ml.scorers import Scorer
from modeling.ml.scoring import confusion, macro_f1
from modeling.ml.settings import MIN_DEV_CASES, Settings
from modeling.ml.vocabulary import Encoded

FOLDS = 3
AHEAD_OF_MEAN = 0.95  # the share of resamples in which one member must be ahead, to be served alone
# With this many dev cases of every label, a gain that dev does not show is too small to be worth folds.
AMPLE_DEV_CASES = 50
Logits = dict[str, dict[str, Floats]]  # by task, then by model


@dataclass(frozen=True)
class Choice:
    winner: str
    blends: dict[str, Blend]
    standings: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Outcome:
    head: Head
    standings: dict[str, dict[str, float]]  # by candidate
    merit: Merit
    cross_validated: bool


@dataclass(frozen=True)
class Selection:
    classifier: Classifier
    outcomes: dict[str, Outcome]  # by task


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
    settings, given, examples = fitter.settings, {task.key: task for task in tasks}, [*training, *dev]
    ready = [_with_pool_labels(task, given[task.key], fitter.pool) for task in ready]
    both, patients = Dataset.build(ready, examples, fitter.vocabulary), linked_groups(examples)
    dev_rows = np.arange(len(training), len(both))
    train_data, dev_data = both.take(np.arange(len(training))), both.take(dev_rows)
    modest = [task for task in ready if allow_folds and dev_data.cases(task).min() < AMPLE_DEV_CASES]
    fitted = 0.4 if modest else 1.0
    scorers = fitter.fit_all(names, train_data, dev_data, portion(progress, 0, fitted))

    on_dev = read_logits(scorers, dev_data.reports)
    outcomes = {
        task.key: _outcome(settings, given[task.key], task, dev_data, on_dev, patients[dev_rows], folds=False)
        for task in ready
    }
    if unsettled := [
        task
        for task in modest
        if _needs_folds(settings.model, dev_data.cases(task), outcomes[task.key].merit)
    ]:
        folds = assign_folds(unsettled, examples, FOLDS, settings.seed)
        on_folds = out_of_fold_logits(fitter, names, both, folds, portion(progress, fitted, 1))
        scorable = np.array([example.scorable for example in examples])
        judged = replace(both, targets=np.where(scorable[:, None], both.targets, UNLABELLED))
        for task in unsettled:
            outcomes[task.key] = _outcome(
                settings, given[task.key], task, judged, on_folds, patients, folds=True
            )
    heads = {key: outcome.head for key, outcome in outcomes.items()}
    return Selection(Classifier(fitter.vocabulary, scorers, heads), outcomes)


def _with_pool_labels(learnt: Task, task: Task, pool: Sequence[Example]) -> Task:
    """Add the labels that only the rules have given so far, since those can be learnt too."""
    seen = {*learnt.labels, *(example.labels.get(task.key) for example in pool)}
    return Task(task.key, tuple(label for label in task.labels if label in seen))


def _needs_folds(model: str, dev_cases: Integers, merit: Merit) -> bool:
    """Whether to cross-validate. Choosing needs cases of every label; calibrating needs only enough reports.

    A model that dev was too small to vouch for gets a hearing on all the labels.
    """
    scarce = dev_cases.min() < MIN_DEV_CASES if model == AUTO else dev_cases.sum() < MIN_STOPPING_REPORTS
    return bool(scarce or merit.shows != "model")


def _outcome(
    settings: Settings,
    task: Task,
    learnt: Task,
    data: Dataset,
    found: Logits,
    patients: Integers,
    *,
    folds: bool,
) -> Outcome:
    rows, truth = data.labelled(learnt)
    logits, patients = {name: each[rows] for name, each in found[task.key].items()}, patients[rows]
    choice = choose(settings, logits, truth, patients)
    if settings.model in LISTS:
        merit = Merit("model", "A lead wrote these lists and chose them, so readers see their suggestions.")
    else:
        rules = logits.get(PHRASES)
        scores = choice.blends[choice.winner].logits(logits)
        # A last column stands for any label of the rules that training never saw.
        scores = np.column_stack([scores, np.full(len(rows), -np.inf)])
        rules = None if rules is None else np.column_stack([rules, 1 - rules.sum(axis=1)])
        reports = "training and validation reports, each held out in turn" if folds else "validation reports"
        merit = judge(truth, scores, rules, patients, reports)
    served = PHRASES if settings.starts_from_rules and merit.shows == "rules" else choice.winner
    weights = {name: blend.weights for name, blend in choice.blends.items()}
    biases = {name: list(blend.bias) for name, blend in choice.blends.items() if blend.bias}
    return Outcome(Head(task, learnt, served, weights, biases), choice.standings, merit, folds)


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


def choose(settings: Settings, logits: Mapping[str, Floats], truth: Integers, patients: Integers) -> Choice:
    """Choose the model to serve for a task, from `logits` on reports that the models were not trained on."""
    blends = {name: Blend({name: 1.0}).calibrated(logits, truth) for name in logits if name != PHRASES}
    candidates = list(settings.members)
    if settings.model == AUTO:
        shares = {name: blends[name].weights[name] / len(AUTO_MEMBERS) for name in AUTO_MEMBERS}
        blends[MEAN] = Blend(shares).calibrated(logits, truth)
        candidates.insert(0, MEAN)
        if ENCODER in candidates:
            halves = blends[MEAN].scaled(0.5).weights | blends[ENCODER].scaled(0.5).weights
            blends[MEAN_WITH_ENCODER] = Blend(halves).calibrated(logits, truth)
            candidates.append(MEAN_WITH_ENCODER)
    if PHRASES in logits:
        blends[PHRASES] = Blend({PHRASES: CERTAIN})
        if settings.starts_from_rules:
            blends |= {name: blends[name].with_rules(logits, truth) for name in candidates}
    if settings.model != AUTO or not len(truth):
        return Choice(candidates[0], blends, {})

    standings, kappas = {}, {}
    for name in candidates:
        found = blends[name].logits(logits)
        kappas[name] = kappa(truth, found, patients)
        standings[name] = {
            "macro_f1": macro_f1(confusion(truth, found.argmax(axis=1), found.shape[1])),
            "log_loss": calibrate(found, truth).loss,
        }
    # A few hundred reports rank close candidates by luck, so the mean yields only to a clear gain.
    contenders = [
        name
        for name in candidates[1:]
        if standings[name]["log_loss"] <= standings[MEAN]["log_loss"]
        and share_ahead(kappas[name], kappas[MEAN]) >= AHEAD_OF_MEAN
    ]
    return Choice(
        max(contenders, key=lambda name: standings[name]["macro_f1"], default=MEAN), blends, standings
    )
