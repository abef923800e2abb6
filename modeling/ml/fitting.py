"""Fitting any named model to a dataset."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from modeling.ml.arrays import Floats
from modeling.ml.baselines import fit_bag
from modeling.ml.corpus import read_corpus
from modeling.ml.data import Document, Example, Progress, Task, portion, silent
from modeling.ml.dataset import Dataset
from modeling.ml.embeddings import Embeddings, obtain
from modeling.ml.encoder import Encoder
from modeling.ml.encoder_training import fine_tune, fit_head
from modeling.ml.excerpts import excerpts
from modeling.ml.negation import NegationScorer, Recoding
from modeling.ml.network_training import fit_network
from modeling.ml.phrase_scorer import PhraseScorer
from modeling.ml.pool import Pool
from modeling.ml.presets import BAGS, ENCODER, LISTS, NETWORKS, PHRASES, RULES, TITLES
from modeling.ml.rule_scorer import RuleScorer, rule_lists
from modeling.ml.scorers import Scorer
from modeling.ml.settings import Settings
from modeling.ml.vocabulary import Encoded, Vocabulary

MIN_STOPPING_REPORTS = 10
EPOCHS_WITHOUT_DEV = 8
_GUIDE = "context-linear"  # finds the key sentences


@dataclass(frozen=True, repr=False)
class _Lessons:
    """What a model with context learns from, in the words of its recoding."""

    source: Dataset
    recoding: Recoding
    vocabulary: Vocabulary
    data: Dataset  # the source, and its key sentences
    pool: Dataset


@dataclass
class Fitter:
    settings: Settings
    vocabulary: Vocabulary
    vectors: dict[str, Floats]  # each network's starting point
    epochs: dict[tuple[str, str], int] = field(default_factory=dict)  # found by stopping, by model and task
    pool: Sequence[Example] = ()  # reports as the rules or another model label them
    _last_lessons: _Lessons | None = None

    def tasks_for(self, name: str, tasks: Sequence[Task]) -> list[Task]:
        """The tasks that a model can answer. Rules, keywords and codes need a list for the task."""
        if name == PHRASES:
            ruled = {task.key for task in self.settings.rulebook.tasks}
            return [task for task in tasks if task.key in ruled]
        if name not in LISTS:
            return list(tasks)
        return [task for task in tasks if rule_lists(name, self.settings.rules.get(task.key))]

    def fit(self, name: str, data: Dataset, dev: Dataset | None, progress: Progress = silent) -> list[Scorer]:
        """Fit one model. With too little `dev` to stop on, a network trains for as many epochs as before."""
        progress(0.0, f"Training {TITLES[name]}")
        tasks = self.tasks_for(name, [task for task in data.tasks if data.cases(task).any()])
        if not tasks:
            return []
        if name == PHRASES:
            return [PhraseScorer(self.settings.rulebook, tuple(tasks))]
        if name in RULES:
            return [RuleScorer.fit(name, data.only(tasks), self.settings.rules)]
        if name == ENCODER:
            return [self._encoder(data.only(tasks), dev and dev.only(tasks), progress)]
        if not (BAGS.get(name) or NETWORKS[name]).context:
            return self._learn(name, tasks, data, dev, None, progress)

        lessons = self._lessons(data)
        recoding = lessons.recoding
        vectors = {name: recoding.vectors(self.vectors[name])} if name in NETWORKS else {}
        fitter = replace(self, vocabulary=lessons.vocabulary, vectors=vectors)
        scorers = fitter._learn(
            name, tasks, lessons.data, dev and recoding.dataset(dev), lessons.pool, progress
        )
        return [NegationScorer(scorer, recoding) for scorer in scorers]

    def _encoder(self, data: Dataset, dev: Dataset | None, progress: Progress) -> Scorer:
        if not self.settings.fine_tune:
            return fit_head(self._frozen_encoder, data, dev, self.settings, progress)
        encoder = Encoder.pretrained(str(self.settings.encoder))
        fine_tune(encoder, data, self.settings, portion(progress, 0, 0.9))
        return fit_head(encoder, data, dev, self.settings, portion(progress, 0.9, 1))

    @cached_property
    def _frozen_encoder(self) -> Encoder:
        """One encoder for every fold, so that each report is read once."""
        return Encoder.pretrained(str(self.settings.encoder))

    def _lessons(self, data: Dataset) -> _Lessons:
        """The training data with context, cached since the members of `auto` share it."""
        if self._last_lessons is None or self._last_lessons.source is not data:
            pool = Dataset.of(data.tasks, self.pool, self._encoded_pool)
            recoding = Recoding.fit([data.reports, pool.reports], self.vocabulary)
            vocabulary = recoding.vocabulary(self.vocabulary)
            recoded, pool = recoding.dataset(data), recoding.dataset(pool)
            tasks = [task for task in data.tasks if data.cases(task).any()]
            guide = fit_bag(BAGS[_GUIDE], recoded.only(tasks), vocabulary, self.settings, pool.only(tasks))
            recoded = recoded.joined(excerpts(recoded, guide, data.reports.sentence_starts))
            self._last_lessons = _Lessons(data, recoding, vocabulary, recoded, pool)
        return self._last_lessons

    @cached_property
    def _encoded_pool(self) -> Encoded:
        return self.vocabulary.encode(self.pool)

    def _learn(
        self,
        name: str,
        tasks: list[Task],
        data: Dataset,
        dev: Dataset | None,
        pool: Dataset | None,
        progress: Progress,
    ) -> list[Scorer]:
        if name in BAGS:
            return [
                fit_bag(
                    BAGS[name], data.only(tasks), self.vocabulary, self.settings, pool and pool.only(tasks)
                )
            ]
        groups = [tasks] if self.settings.shared_encoder else [[task] for task in tasks]
        return [
            self._network(
                name, group, data, dev, pool, portion(progress, i / len(groups), (i + 1) / len(groups))
            )
            for i, group in enumerate(groups)
        ]

    def fit_all(
        self, names: Sequence[str], data: Dataset, dev: Dataset | None, progress: Progress
    ) -> dict[str, list[Scorer]]:
        work = [0, *accumulate(100 if name == ENCODER else 10 if name in NETWORKS else 1 for name in names)]
        return {
            name: self.fit(name, data, dev, portion(progress, work[i] / work[-1], work[i + 1] / work[-1]))
            for i, name in enumerate(names)
        }

    def _network(
        self,
        name: str,
        tasks: list[Task],
        data: Dataset,
        dev: Dataset | None,
        pool: Dataset | None,
        progress: Progress,
    ) -> Scorer:
        settings = self.settings
        stop: Dataset | int = self.epochs.get(
            (name, tasks[0].key), min(EPOCHS_WITHOUT_DEV, settings.max_epochs)
        )
        if dev and len(held_out := dev.only(tasks)) >= MIN_STOPPING_REPORTS:
            stop = held_out
        scorer, epochs = fit_network(
            settings.network(name),
            data.only(tasks),
            self.vectors[name],
            settings,
            stop=stop,
            # Networks that start apart err apart, which is what their mean gains from.
            seed=zlib.crc32(f"{name} {settings.seed}".encode()),
            pool=pool and pool.only(tasks),
            progress=progress,
        )
        self.epochs |= {(name, task.key): epochs for task in tasks}
        return scorer


@dataclass(frozen=True)
class Prepared:
    fitter: Fitter
    embeddings: Embeddings | None  # word2vec's, which are worth keeping
    corpus_reports: int
    has_patient_ids: bool


def prepare(
    documents: Iterable[Document],
    names: Sequence[str],
    settings: Settings,
    earlier: Embeddings | None,
    progress: Progress,
    labelled: Sequence[Example] = (),
    machine_labels: Sequence[Example] = (),
) -> Prepared:
    """Read the corpus, for the vocabulary and the word vectors that the named models start from.

    Models that start from the rules also get a pool of machine-labelled reports outside `labelled`.
    """
    pool = Pool(settings.rulebook, labelled, machine_labels)
    if settings.rulebook and settings.starts_from_rules:
        documents = pool.sampling(documents)
    progress(0.0, "Reading the corpus")
    found: dict[tuple[str, int], Embeddings] = {}
    vectors = {}
    with read_corpus(documents, progress) as corpus:
        for name in (name for name in names if name in NETWORKS):
            preset = settings.network(name)
            recipe = (preset.embedding, preset.width)
            if recipe not in found:
                found[recipe] = obtain(
                    corpus,
                    *recipe,
                    seed=settings.seed,
                    path=settings.vectors_file,
                    earlier=earlier,
                    progress=progress,
                )
            vectors[name] = found[recipe].matrix(corpus.vocabulary, settings.seed)
    learnt = next((each for each in found.values() if each.sketch), None)
    return Prepared(
        Fitter(settings, corpus.vocabulary, vectors, pool=pool.examples()),
        learnt,
        corpus.reports,
        corpus.has_patient_ids,
    )
