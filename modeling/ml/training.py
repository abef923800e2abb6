"""The way in: from labelled reports to a calibrated model."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import check_labels, distinct, fingerprint, trainable
from modeling.ml.embeddings import Embeddings
from modeling.ml.errors import ModelError
from modeling.ml.fitting import prepare
from modeling.ml.merit import KEEPS_RULES
from modeling.ml.model import Head, Model
from modeling.ml.network import best_device
from modeling.ml.presets import LISTS, PHRASES, TITLES
from modeling.ml.results import Summary, TaskSummary
from modeling.ml.rule_scorer import rule_lists
from modeling.ml.selection import FOLDS, Selection, select
from modeling.ml.settings import MIN_DEV_CASES, Settings
from modeling.ml.untrained import written_model, written_tasks

_LIBRARIES = ("gensim", "numpy", "safetensors", "scikit-learn", "scipy", "skops", "torch")


@dataclass(repr=False, eq=False)
class TrainedModel(Model):
    """The result of `train`. The embeddings are not in the model's file; keep them to pass in next time."""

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
    machine_labels: Sequence[Example] = (),
) -> TrainedModel:
    """Fit on `train_examples`; stop, calibrate and choose on `dev_examples`. Never pass in test reports.

    `corpus` gives the vocabulary and the word vectors: every report outside the test split, labelled or not.
    It defaults to the examples. `embeddings` from an earlier training are reused if they still suit it.
    A task that has rules in `settings.rulebook` keeps them until a model is shown to beat them.

    `machine_labels` are train reports as another model labelled them. `auto` and its members learn from them
    first, as they do from the rules, and are never scored on them.
    """
    settings = settings or Settings()
    check_labels(tasks, [*train_examples, *dev_examples, *machine_labels])
    if machine_labels and not settings.starts_from_rules:
        raise ModelError(f"{TITLES[settings.model]} cannot learn from another model's labels. Choose auto.")
    training = distinct(train_examples)
    if _is_written(tasks, training, settings):
        model, embeddings = written_model(tasks, train_examples, dev_examples, settings), None
    elif _keeps_rules(tasks, settings) and not trainable(tasks, training)[0]:
        model, embeddings = _with_rules(None, tasks, train_examples, dev_examples, settings), None
    else:
        model, embeddings = _learn(
            tasks, train_examples, dev_examples, corpus, settings, progress, embeddings, machine_labels
        )
        if any(task.key not in model.heads for task in _keeps_rules(tasks, settings)):
            model = _with_rules(model, tasks, train_examples, dev_examples, settings)
    progress(1.0, "Trained")
    return TrainedModel(model.vocabulary, model.scorers, model.heads, model.summary, embeddings)


def shortfall(tasks: Sequence[Task], train_examples: Sequence[Example], settings: Settings) -> str:
    """What `train` would lack, in a sentence or two. Empty if it can answer at least one task."""
    if written_tasks(tasks, settings) or _keeps_rules(tasks, settings):
        return ""
    if settings.model == PHRASES:
        return "No question has phrases: write some first."
    try:
        ready_tasks(tasks, distinct(train_examples), settings)
    except ModelError as error:
        return str(error)
    return ""


def _is_written(tasks: Sequence[Task], training: Sequence[Example], settings: Settings) -> bool:
    """Whether the model is used as written. Rules always are; keywords are, when labels are few."""
    return settings.model == PHRASES or bool(trainable(written_tasks(tasks, settings), training)[1])


def _keeps_rules(tasks: Sequence[Task], settings: Settings) -> list[Task]:
    """The tasks that fall back on their rules. Whoever asks for keywords or codes gets only those."""
    return [] if settings.model in LISTS else [task for task in tasks if task in settings.rulebook.tasks]


def _with_rules(
    learnt: Model | None,
    tasks: Sequence[Task],
    train_examples: Sequence[Example],
    dev_examples: Sequence[Example],
    settings: Settings,
) -> Model:
    """The learnt model, if there is one, with the rules for each task that cannot be learnt yet."""
    rules = written_model(tasks, train_examples, dev_examples, replace(settings, model=PHRASES))
    lacking = trainable(tasks, distinct(train_examples))[1]
    model = learnt or rules
    heads, summaries = rules.heads | model.heads, dict(model.summary.tasks)
    for key in rules.heads.keys() & lacking.keys():
        summaries[key] = replace(rules.summary.tasks[key], reason=f"{lacking[key]} {KEEPS_RULES}")
    keys = [task.key for task in tasks if task.key in heads]
    summary = replace(
        model.summary,
        settings=settings.recorded(),
        tasks={key: summaries[key] for key in keys},
        skipped={key: sentence for key, sentence in lacking.items() if key not in heads},
    )
    return Model(model.vocabulary, model.scorers | rules.scorers, {key: heads[key] for key in keys}, summary)


def _learn(
    tasks: Sequence[Task],
    train_examples: Sequence[Example],
    dev_examples: Sequence[Example],
    corpus: Iterable[Document] | None,
    settings: Settings,
    progress: Progress,
    embeddings: Embeddings | None,
    machine_labels: Sequence[Example],
) -> tuple[Model, Embeddings | None]:
    training = distinct(train_examples)
    dev = distinct(dev_examples, without=training)
    ready, skipped = ready_tasks(tasks, training, settings)
    names = model_names(settings, training)

    labelled = [*training, *dev]
    documents = [*labelled, *machine_labels] if corpus is None else corpus
    prepared = prepare(
        documents, names, settings, embeddings, portion(progress, 0, 0.2), labelled, machine_labels
    )
    selection = select(prepared.fitter, names, tasks, ready, training, dev, portion(progress, 0.2, 0.97))

    progress(0.97, "Scoring")
    classifier = selection.classifier
    libraries = (*_LIBRARIES, "transformers") if settings.encoder else _LIBRARIES
    summary = Summary(
        settings=settings.recorded(),
        fingerprint=fingerprint(train_examples, dev_examples),
        libraries={"python": platform.python_version(), **{name: version(name) for name in libraries}},
        device=best_device().type,
        train_reports=len(training),
        dev_reports=len(dev),
        corpus_reports=prepared.corpus_reports,
        words=len(classifier.words),
        has_patient_ids=prepared.has_patient_ids,
        tasks=_task_summaries(selection, training, dev, dev_examples),
        skipped=skipped,
    )
    return Model(classifier.vocabulary, classifier.scorers, classifier.heads, summary), prepared.embeddings


def ready_tasks(
    tasks: Sequence[Task], training: Sequence[Example], settings: Settings
) -> tuple[list[Task], dict[str, str]]:
    for task in tasks:
        if rules := settings.rules.get(task.key):
            for label in sorted({*rules.keywords, *rules.codes} - set(task.labels)):
                raise ModelError(
                    f"The keyword or code lists of question {task.key} name an unknown label, {label!r}."
                )
    ready, skipped = trainable(tasks, training)
    if settings.model in LISTS:
        for task in ready:
            if not rule_lists(settings.model, settings.rules.get(task.key)):
                skipped[task.key] = (
                    f"Question {task.key} has no list of {TITLES[settings.model]}: write one first."
                )
        ready = [task for task in ready if task.key not in skipped]
    if settings.model == "icd" and not any(example.codes for example in training):
        raise ModelError("No training report has an ICD code. Import the reports with their codes first.")
    if not ready:
        raise ModelError(" ".join(skipped.values()) or "There is no question to train.")
    return ready, skipped


def model_names(settings: Settings, training: Sequence[Example]) -> list[str]:
    coded = any(example.codes for example in training)
    names = [*settings.members, *settings.baselines, *([PHRASES] if settings.rulebook else [])]
    return [name for name in dict.fromkeys(names) if coded or name != "icd"]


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
        outcome = selection.outcomes[key]
        summaries[key] = TaskSummary(
            model=head.served,
            chosen_by="cross-validation" if outcome.cross_validated else "dev",
            train_cases=train_cases,
            dev=scores[head.served][key],
            others={name: scores[name][key] for name in head.blends if name != head.served},
            selection=outcome.standings,
            attention_from=classifier.attention_from(head),
            evidence_from=classifier.evidence_from(head),
            notes=_notes(head, train_cases, dev_cases, outcome.cross_validated),
            shows=outcome.merit.shows,
            reason=outcome.merit.reason,
        )
    return summaries


def _notes(
    head: Head, train_cases: dict[str, int], dev_cases: dict[str, int], by_folds: bool
) -> tuple[str, ...]:
    notes = []
    for label in head.task.labels:
        if not train_cases[label]:
            known = head.by_rules or label in head.learnt.labels
            outcome = "only the rules know it" if known else "it is never suggested"
            notes.append(f"No training report has the label {label}, so {outcome}.")
        elif not head.by_rules and train_cases[label] < MIN_DEV_CASES:
            notes.append(
                f"Label {label} is on only {train_cases[label]} of the training reports: expect misses."
            )
    if few := [
        f"label {label} has {dev_cases[label]}"
        for label in head.learnt.labels
        if dev_cases[label] < MIN_DEV_CASES
    ]:
        outcome = (
            f"selection used {FOLDS}-fold cross-validation over the training and validation sets, grouped "
            "by patient"
            if by_folds
            else "the validation scores are rough"
        )
        notes.append(f"With under {MIN_DEV_CASES} validation cases ({', '.join(few)}), {outcome}.")
    return tuple(notes)
