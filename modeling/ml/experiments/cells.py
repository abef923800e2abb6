"""Running one cell of an experiment. Its models live only until it returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.corpus import read_corpus
from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import Dataset, check_labels, distinct, fingerprint
from modeling.ml.embeddings import word2vec
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import evaluate
from modeling.ml.experiments.plan import ORIGINAL, Cell
from modeling.ml.fitting import Fitter, prepare
from modeling.ml.folds import assign_folds, linked_groups, share_of_patients
from modeling.ml.presets import NETWORKS
from modeling.ml.rules import Rules
from modeling.ml.selection import read_logits, select
from modeling.ml.settings import Settings
from modeling.ml.training import ready_tasks

_STOPPING_FOLDS = 8  # a network stops on one part in this many of its training reports


@dataclass(frozen=True, kw_only=True, repr=False)
class ExperimentData:
    """Every cell of an experiment must be given the same examples."""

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
            "The shin experiment needs final labels on train, dev and test reports. Label more first."
        )

    documents = data.corpus or (lambda: [*training, *dev])
    with read_corpus(documents(), progress) as corpus:
        vocabulary, corpus_reports = corpus.vocabulary, corpus.reports
    vectors: Floats = np.empty(0)
    if first.embedding and first.width:
        # Choosing by digest makes each share of the corpus contain the smaller ones.
        sample = (
            document for document in documents() if document.digest % 1000 < 1000 * cell["corpus_share"]
        )
        with read_corpus(sample, progress) as corpus:
            learnt = word2vec(corpus, first.embedding, first.width, first.seed, portion(progress, 0, 0.4))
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
    return {"runs": runs}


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

    texts, corpus = examples, data.corpus
    if cell["text"] == ORIGINAL:
        texts, corpus = _originals(examples, data.originals), data.original_corpus
    # Only word2vec has a use for unlabelled notes. It is given them for both texts or for neither.
    learns_vectors = name in NETWORKS and settings.network(name).embedding != "random"
    documents = corpus() if corpus and data.corpus and data.original_corpus and learns_vectors else texts
    fitter = prepare(documents, [name], replace(settings, seed=seed), None, portion(progress, 0, 0.1)).fitter
    dataset = Dataset.build(ready, texts, fitter.vocabulary)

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
    return {"tasks": by_task}


def _originals(examples: Sequence[Example], originals: Mapping[str, str]) -> list[Example]:
    if missing := sum(example.id not in originals for example in examples):
        raise ModelError(
            f"{missing} of the labelled reports have no original text. Use de-identified text alone."
        )
    return [replace(example, text=originals[example.id]) for example in examples]
