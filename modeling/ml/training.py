"""The way in: from labelled reports to a calibrated model."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import check_labels, distinct, fingerprint, trainable
from modeling.ml.embeddings import Embeddings
from modeling.ml.errors import ModelError
from modeling.ml.fitting import prepare
from modeling.ml.model import Head, Model
from modeling.ml.network import best_device
from modeling.ml.presets import PHRASES, TITLES
from modeling.ml.results import Summary, TaskSummary
from modeling.ml.rule_scorer import rule_lists
from modeling.ml.selection import FOLDS, Selection, select
from modeling.ml.settings import MIN_DEV_CASES, Settings
from modeling.ml.untrained import written_model, written_tasks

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
    if settings.model == PHRASES or trainable(written_tasks(tasks, settings), training)[1]:
        written = written_model(tasks, train_examples, dev_examples, settings)
        progress(1.0, "Done")
        return TrainedModel(written.vocabulary, written.scorers, written.heads, written.summary, None)
    ready, skipped = ready_tasks(tasks, training, settings)
    names = model_names(settings, training)

    documents = [*training, *dev] if corpus is None else corpus
    prepared = prepare(documents, names, settings, embeddings, portion(progress, 0, 0.2))
    selection = select(prepared.fitter, names, tasks, ready, training, dev, portion(progress, 0.2, 0.97))

    progress(0.97, "Scoring")
    classifier = selection.classifier
    summary = Summary(
        settings=settings.recorded(),
        fingerprint=fingerprint(train_examples, dev_examples),
        libraries={"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
        device=best_device().type,
        train_reports=len(training),
        dev_reports=len(dev),
        corpus_reports=prepared.corpus_reports,
        words=len(classifier.words),
        has_patient_ids=prepared.has_patient_ids,
        tasks=_task_summaries(selection, training, dev, dev_examples),
        skipped=skipped,
    )
    progress(1.0, "Trained")
    return TrainedModel(
        classifier.vocabulary, classifier.scorers, classifier.heads, summary, prepared.embeddings
    )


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


def _task_summaries(
    selection: Selection,
    training: Sequence[Example],
    dev: Sequence[Example],
    dev_with_copies: Sequence[Example],
) -> dict[str, TaskSummary]:
    classifier = selection.classifier
    scores = {name: classifier.score(dev_with_copies, model=name) for name in classifier.names}
    summaries = {}
    for key, head in classifier.heads.items():
        train_cases, dev_cases = (
            {label: sum(example.labels.get(key) == label for example in split) for label in head.task.labels}
            for split in (training, dev)
        )
        by_folds = head.learnt in selection.cross_validated
        summaries[key] = TaskSummary(
            model=head.served,
            chosen_by="cross-validation" if by_folds else "dev",
            train_cases=train_cases,
            dev=scores[head.served][key],
            others={name: scores[name][key] for name in head.blends if name != head.served},
            selection=selection.standings[key],
            attention_from=classifier.attention_from(head),
            evidence_from=classifier.evidence_from(head),
            notes=_notes(head, train_cases, dev_cases, by_folds),
        )
    return summaries


def _notes(
    head: Head, train_cases: dict[str, int], dev_cases: dict[str, int], by_folds: bool
) -> tuple[str, ...]:
    notes = []
    for label in head.task.labels:
        if not train_cases[label]:
            notes.append(f"No train report has the label {label}, so it is never suggested.")
        elif train_cases[label] < MIN_DEV_CASES:
            notes.append(
                f"Label {label} is on only {train_cases[label]} of the train reports: expect misses."
            )
    if few := [
        f"label {label} has {dev_cases[label]}"
        for label in head.learnt.labels
        if dev_cases[label] < MIN_DEV_CASES
    ]:
        outcome = (
            f"selection used {FOLDS}-fold cross-validation over train and dev, grouped by patient"
            if by_folds
            else "the dev scores are rough"
        )
        notes.append(f"With under {MIN_DEV_CASES} dev cases ({', '.join(few)}), {outcome}.")
    return tuple(notes)
