"""The way in: from labelled reports to a calibrated model."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import PurePath

import numpy as np

from modeling.ml import embeddings as word_vectors
from modeling.ml.corpus import read_corpus
from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import Dataset, check_labels, distinct, fingerprint, trainable
from modeling.ml.embeddings import Embeddings
from modeling.ml.errors import ModelError
from modeling.ml.fitting import MIN_STOPPING_REPORTS, Fitter
from modeling.ml.folds import assign_folds
from modeling.ml.model import Classifier, Head, Model
from modeling.ml.network import best_device
from modeling.ml.presets import AUTO, NETWORKS, TITLES
from modeling.ml.results import Summary, TaskSummary
from modeling.ml.rule_scorer import rule_lists
from modeling.ml.selection import FOLDS, Choice, choose, out_of_fold_logits, read_logits
from modeling.ml.settings import MIN_DEV_CASES, Settings
from modeling.ml.vocabulary import RESERVED

_LIBRARIES = ("gensim", "numpy", "safetensors", "scikit-learn", "scipy", "skops", "torch")


@dataclass(repr=False, eq=False)
class TrainedModel(Model):
    """Fresh from `train`. The embeddings are not in the model's file; keep them to pass in next time."""

    embeddings: Embeddings | None


def train(
    tasks: Sequence[Task],
    train_examples: Sequence[Example],
    dev_examples: Sequence[Example],
    corpus: Iterable[Document] | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    embeddings: Embeddings | None = None,
) -> TrainedModel:
    """Fit on `train_examples`; stop, calibrate and choose on `dev_examples`. Never pass in test reports.

    `corpus` gives the vocabulary and the word vectors: every report outside the test split, labelled or not.
    It defaults to the examples. `embeddings` from an earlier training are reused if they still suit it.
    """
    settings = settings or Settings()
    check_labels(tasks, [*train_examples, *dev_examples])
    training = distinct(train_examples)
    dev = distinct(dev_examples, without=training)
    ready, skipped = ready_tasks(tasks, training, settings)
    names = model_names(settings, training)

    documents = [*training, *dev] if corpus is None else corpus
    fitter, learnt, corpus_reports = prepare(
        documents, names, settings, embeddings, portion(progress, 0, 0.2)
    )
    both = Dataset.build(ready, [*training, *dev], fitter.vocabulary)
    train_data, dev_data = both.take(np.arange(len(training))), both.take(np.arange(len(training), len(both)))
    scarce = [task for task in ready if _needs_folds(task, dev_data, settings)]

    fitted = 0.5 if scarce else 0.95
    edges = np.cumsum([0] + [10 if name in NETWORKS else 1 for name in names])
    edges = 0.2 + (fitted - 0.2) * edges / edges[-1]
    scorers = {
        name: fitter.fit(name, train_data, dev_data, portion(progress, edges[i], edges[i + 1]))
        for i, name in enumerate(names)
    }
    on_dev = read_logits(scorers, dev_data.reports)
    if scarce:
        folds = assign_folds(scarce, [*training, *dev], FOLDS, settings.seed)
        on_folds = out_of_fold_logits(fitter, names, both, folds, portion(progress, fitted, 0.95))

    progress(0.95, "Calibrating and scoring")
    choices, heads = {}, {}
    for task in ready:
        data, logits = (both, on_folds) if task in scarce else (dev_data, on_dev)
        rows, truth = data.labelled(task)
        held_out = {name: found[rows] for name, found in logits[task.key].items()}
        choice = choices[task.key] = choose(settings.model, task, held_out, truth)
        whole = next(given for given in tasks if given.key == task.key)
        heads[task.key] = Head(whole, task, choice.winner, choice.blends)

    classifier = Classifier(fitter.vocabulary, scorers, heads)
    summary = Summary(
        settings=_recorded(settings),
        fingerprint=fingerprint(train_examples, dev_examples),
        libraries={"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
        device=best_device().type,
        train_reports=len(training),
        dev_reports=len(dev),
        corpus_reports=corpus_reports,
        words=len(fitter.vocabulary) - len(RESERVED),
        has_patient_ids=all(example.patient for example in [*training, *dev]),
        tasks=_task_summaries(classifier, choices, scarce, train_data, dev_data, dev_examples),
        skipped=skipped,
    )
    progress(1.0, "Trained")
    return TrainedModel(fitter.vocabulary, scorers, heads, summary, learnt)


def ready_tasks(
    tasks: Sequence[Task], training: Sequence[Example], settings: Settings
) -> tuple[list[Task], dict[str, str]]:
    for task in tasks:
        if rules := settings.rules.get(task.key):
            for label in sorted({*rules.keywords, *rules.codes} - set(task.labels)):
                raise ModelError(
                    f"The keyword or code lists of task {task.key} name an unknown label, {label!r}."
                )
    ready, skipped = trainable(tasks, training)
    if settings.model in ("keywords", "icd"):
        for task in ready:
            if not rule_lists(settings.model, settings.rules.get(task.key)):
                skipped[task.key] = (
                    f"Task {task.key} has no list of {TITLES[settings.model]}: write one first."
                )
        ready = [task for task in ready if task.key not in skipped]
    if settings.model == "icd" and not any(example.codes for example in training):
        raise ModelError("No train report has an ICD code. Import the reports with their codes first.")
    if not ready:
        raise ModelError(" ".join(skipped.values()) or "There is no task to train.")
    return ready, skipped


def model_names(settings: Settings, training: Sequence[Example]) -> list[str]:
    coded = any(example.codes for example in training)
    return [
        name for name in dict.fromkeys([*settings.members, *settings.baselines]) if coded or name != "icd"
    ]


def prepare(
    documents: Iterable[Document],
    names: Sequence[str],
    settings: Settings,
    earlier: Embeddings | None,
    progress: Progress,
) -> tuple[Fitter, Embeddings | None, int]:
    """Read the corpus. Gives a fitter, the word2vec embeddings if any, and the number of reports."""
    progress(0.0, "Reading the corpus")
    found: dict[tuple[str, int], Embeddings] = {}
    vectors = {}
    with read_corpus(documents, progress) as corpus:
        for name in filter(NETWORKS.__contains__, names):
            preset = settings.network(name)
            recipe = (preset.embedding, preset.width)
            if recipe not in found:
                found[recipe] = word_vectors.obtain(
                    corpus,
                    *recipe,
                    seed=settings.seed,
                    path=settings.vectors_file,
                    earlier=earlier,
                    progress=progress,
                )
            vectors[name] = found[recipe].matrix(corpus.vocabulary, settings.seed)
    learnt = next((each for each in found.values() if each.sketch), None)
    return Fitter(settings, corpus.vocabulary, vectors), learnt, corpus.reports


def _needs_folds(task: Task, dev: Dataset, settings: Settings) -> bool:
    """Choosing needs cases of every label. A single model only needs enough reports to calibrate on."""
    cases = dev.cases(task)
    return bool(cases.min() < MIN_DEV_CASES if settings.model == AUTO else cases.sum() < MIN_STOPPING_REPORTS)


def _recorded(settings: Settings) -> dict[str, object]:
    """A model file may be shared, so it does not say where this computer keeps the vectors."""
    return settings.to_json() | {
        "vectors_file": settings.vectors_file and PurePath(settings.vectors_file).name
    }


def _task_summaries(
    classifier: Classifier,
    choices: dict[str, Choice],
    scarce: Sequence[Task],
    train_data: Dataset,
    dev_data: Dataset,
    dev_examples: Sequence[Example],
) -> dict[str, TaskSummary]:
    names = dict.fromkeys(name for choice in choices.values() for name in choice.blends)
    scores = {name: classifier.score(dev_examples, model=name) for name in names}
    summaries = {}
    for key, head in classifier.heads.items():
        train_cases, dev_cases = (
            dict(zip(head.learnt.labels, data.cases(head.learnt).tolist(), strict=True))
            for data in (train_data, dev_data)
        )
        summaries[key] = TaskSummary(
            model=head.served,
            chosen_by="cross-validation" if head.learnt in scarce else "dev",
            train_cases={label: train_cases.get(label, 0) for label in head.task.labels},
            dev=scores[head.served][key],
            others={name: scores[name][key] for name in head.blends if name != head.served},
            selection=choices[key].standings,
            attention_from=classifier.attention_from(head),
            evidence_from=classifier.evidence_from(head),
            notes=_notes(head, train_cases, dev_cases, head.learnt in scarce),
        )
    return summaries


def _notes(
    head: Head, train_cases: dict[str, int], dev_cases: dict[str, int], by_folds: bool
) -> tuple[str, ...]:
    notes = []
    for label in head.task.labels:
        if label not in train_cases:
            notes.append(f"No train report has the label {label}, so it is never suggested.")
        elif train_cases[label] < MIN_DEV_CASES:
            notes.append(
                f"Label {label} is on only {train_cases[label]} of the train reports: expect misses."
            )
    if few := [f"label {label} has {count}" for label, count in dev_cases.items() if count < MIN_DEV_CASES]:
        outcome = (
            f"selection used {FOLDS}-fold cross-validation over train and dev, grouped by patient"
            if by_folds
            else "the dev scores are rough"
        )
        notes.append(f"With under {MIN_DEV_CASES} dev cases ({', '.join(few)}), {outcome}.")
    return tuple(notes)
