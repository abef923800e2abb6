"""Running one cell of an experiment. Its models live only until it returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.corpus import read_corpus
from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import Dataset, check_labels, distinct, fingerprint
from modeling.ml.embeddings import passes_over, random_embeddings, word2vec
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import evaluate
from modeling.ml.experiments.plan import ORIGINAL, Cell
from modeling.ml.experiments.words import every_word, replaced_tokens
from modeling.ml.features import Features
from modeling.ml.fitting import Fitter
from modeling.ml.folds import assign_folds, linked_groups, share_of_patients
from modeling.ml.presets import BAGS, NETWORKS
from modeling.ml.rules import Rules
from modeling.ml.selection import read_logits, select
from modeling.ml.settings import Settings
from modeling.ml.training import ready_tasks
from modeling.ml.vocabulary import RESERVED, Vocabulary

_STOPPING_FOLDS = 8  # a network stops on one part in this many of its training reports


@dataclass(frozen=True, kw_only=True, repr=False)
class ExperimentData:
    """The examples of an experiment. Every cell must be given the same ones."""

    tasks: Sequence[Task]
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Example]
    corpus: Callable[[], Iterable[Document]] | None = None  # the reports outside the test split
    rules: Mapping[str, Rules] = field(default_factory=dict)
    originals: Mapping[str, str] = field(default_factory=dict)  # text before de-identification, by example id
    original_corpus: Callable[[], Iterable[Document]] | None = None


def run_cell(cell: Cell, data: ExperimentData, progress: Progress = silent) -> dict[str, Any]:
    check_labels(data.tasks, [*data.train, *data.dev, *data.test])
    run = _shin if cell["experiment"] == "shin" else _obeid
    return {
        "cell": cell,
        "fingerprint": fingerprint(data.train, data.dev, data.test),
        **run(cell, data, progress),
    }


def _shin(cell: Cell, data: ExperimentData, progress: Progress) -> dict[str, Any]:
    training = distinct(data.train)
    dev = distinct(data.dev, without=training)
    first = Settings.from_json(cell["runs"][0]["settings"])
    ready_tasks(data.tasks, training, first)
    if not dev or not any(example.labels for example in data.test):
        raise ModelError(
            "The shin experiment needs final labels in all three sets of reports. Label more first."
        )

    documents = data.corpus or (lambda: [*training, *dev])
    with read_corpus(documents(), progress) as corpus:
        vocabulary, corpus_reports = corpus.vocabulary, corpus.reports
        # Every share of the corpus gets the same passes, so that only its size differs.
        passes = passes_over(corpus.tokens)
    vectors: Floats = np.empty(0)
    if first.embedding and first.width:
        # Choosing by digest makes each share of the corpus contain the smaller ones.
        sample = (
            document for document in documents() if document.digest % 1000 < 1000 * cell["corpus_share"]
        )
        with read_corpus(sample, progress) as corpus:
            learnt = word2vec(
                corpus, first.embedding, first.width, first.seed, portion(progress, 0, 0.4), passes=passes
            )
        vectors, corpus_reports = learnt.matrix(vocabulary, first.seed), corpus.reports

    runs = []
    edges = np.linspace(0.4, 1, len(cell["runs"]) + 1)
    for number, run in enumerate(cell["runs"]):
        settings = Settings.from_json(run["settings"])
        subset = share_of_patients(training, run["train_share"], settings.seed)
        ready = ready_tasks(data.tasks, subset, settings)[0]
        fitter = Fitter(settings, vocabulary, {settings.model: vectors})
        step = portion(progress, edges[number], edges[number + 1])
        classifier = select(
            fitter, settings.members, data.tasks, ready, subset, dev, step, allow_folds=False
        ).classifier
        runs.append(
            {
                **run,
                "train_reports": len(subset),
                "corpus_reports": corpus_reports,
                "dev": {key: score.accuracy for key, score in classifier.score(dev).items()},
                "test": {key: found["accuracy"] for key, found in evaluate(classifier, data.test).items()},
            }
        )
    cases = {
        split: {task.key: _cases(task, examples) for task in data.tasks}
        for split, examples in (("dev", dev), ("test", data.test))
    }
    return {"runs": runs, "cases": cases}


def _cases(task: Task, examples: Sequence[Example]) -> list[int]:
    return [sum(example.labels.get(task.key) == label for example in examples) for label in task.labels]


def _obeid(cell: Cell, data: ExperimentData, progress: Progress) -> dict[str, Any]:
    settings = replace(Settings.from_json(cell["settings"]), rules=data.rules)
    name = settings.model
    examples = distinct([*data.train, *data.dev, *data.test])
    ready = ready_tasks(data.tasks, examples, replace(settings, model="majority"))[0]
    # Folds come from the de-identified text and the seed alone, so all models and both texts share them.
    patients = linked_groups(examples)
    if patients.max() + 1 < cell["folds"]:
        raise ModelError(f"{cell['folds']} folds need labelled reports of at least {cell['folds']} patients.")
    seed = (settings.seed + cell["repeat"]) % 2**32
    folds = assign_folds(ready, examples, cell["folds"], seed)
    if name == "icd" and not any(example.codes for example in examples):
        return {"tasks": {}}

    texts = _originals(examples, data.originals) if cell["text"] == ORIGINAL else examples
    vocabulary, settings = every_word(texts), replace(settings, seed=seed)
    fitter = Fitter(settings, vocabulary, {})
    if name in NETWORKS:
        fitter.vectors[name] = _starting_vectors(cell, data, settings, vocabulary, portion(progress, 0, 0.1))
    dataset = Dataset.build(ready, texts, vocabulary)

    logits = {task: np.zeros((len(dataset), len(task.labels))) for task in fitter.tasks_for(name, ready)}
    edges = np.linspace(0.1, 1, cell["folds"] + 1)
    for fold in range(cell["folds"]):
        rest, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        stopping = None
        if name in NETWORKS:
            inner = assign_folds(ready, [examples[row] for row in rest], _STOPPING_FOLDS, seed)
            last = inner == _STOPPING_FOLDS - 1
            rest, stopping = rest[~last], dataset.take(rest[last])
        fresh = replace(fitter, epochs={})
        scorers = fresh.fit_all(
            [name], dataset.take(rest), stopping, portion(progress, edges[fold], edges[fold + 1])
        )
        found = read_logits(scorers, dataset.reports.take(held_out))
        for task, filled in logits.items():
            filled[held_out] = found.get(task.key, {}).get(name, 0)

    by_task = {}
    for task, filled in logits.items():
        rows, truth = dataset.labelled(task)
        by_task[task.key] = {
            "truth": truth.tolist(),
            "patients": patients[rows].tolist(),
            "folds": folds[rows].tolist(),
            "logits": filled[rows].round(4).tolist(),
        }
    return {
        "tasks": by_task,
        "vocabulary": _vocabulary_size(name, dataset, vocabulary),
        "deidentification": replaced_tokens(texts, examples) if cell["text"] == ORIGINAL else None,
    }


def _starting_vectors(
    cell: Cell, data: ExperimentData, settings: Settings, vocabulary: Vocabulary, progress: Progress
) -> Floats:
    """Random vectors, or word2vec's from every note: the unlabelled ones and those of the folds."""
    preset = settings.network(settings.model)
    if preset.embedding == "random":
        return random_embeddings(preset.width).matrix(vocabulary, settings.seed)
    pool, labelled = data.corpus, [*data.test, *data.train, *data.dev]
    if cell.get("vectors_text", cell["text"]) == ORIGINAL:
        pool, labelled = data.original_corpus, _originals(labelled, data.originals)
    # The pool holds the train and dev reports already.
    documents = chain(pool(), labelled[: len(data.test)]) if pool else labelled
    with read_corpus(documents, progress, keep=every_word(labelled).numbers) as corpus:
        learnt = word2vec(corpus, preset.embedding, preset.width, settings.seed, progress)
    return learnt.matrix(vocabulary, settings.seed)


def _vocabulary_size(name: str, dataset: Dataset, vocabulary: Vocabulary) -> int | None:
    """The terms of a bag of words, or the words of a network. Lists and the majority label have neither."""
    if name in BAGS:
        return len(Features.fit(BAGS[name], dataset.reports, vocabulary).idf)
    return int((~vocabulary.punctuation[len(RESERVED) :]).sum()) if name in NETWORKS else None


def _originals(examples: Sequence[Example], originals: Mapping[str, str]) -> list[Example]:
    if missing := sum(example.id not in originals for example in examples):
        raise ModelError(
            f"{missing} of the labelled reports have no original text. Use de-identified text alone."
        )
    return [replace(example, text=originals[example.id]) for example in examples]
