"""Fitting any named model to a dataset."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from modeling.ml.arrays import Floats
from modeling.ml.baselines import fit_bag
from modeling.ml.corpus import read_corpus
from modeling.ml.data import Document, Progress, Task, portion, silent
from modeling.ml.dataset import Dataset
from modeling.ml.embeddings import Embeddings, obtain
from modeling.ml.network_training import fit_network
from modeling.ml.phrase_scorer import PhraseScorer
from modeling.ml.presets import BAGS, NETWORKS, PHRASES, TITLES
from modeling.ml.rule_scorer import RuleScorer, rule_lists
from modeling.ml.scorers import Scorer
from modeling.ml.settings import Settings
from modeling.ml.vocabulary import Vocabulary

MIN_STOPPING_REPORTS = 10
EPOCHS_WITHOUT_DEV = 8


@dataclass
class Fitter:
    settings: Settings
    vocabulary: Vocabulary
    vectors: dict[str, Floats]  # each network's starting point
    epochs: dict[tuple[str, str], int] = field(default_factory=dict)  # found by stopping, by model and task

    def tasks_for(self, name: str, tasks: Sequence[Task]) -> list[Task]:
        """Rules, keywords and codes serve only the tasks that have such lists."""
        if name == PHRASES:
            ruled = {task.key for task in self.settings.rulebook.tasks}
            return [task for task in tasks if task.key in ruled]
        if name not in ("keywords", "icd"):
            return list(tasks)
        return [task for task in tasks if rule_lists(name, self.settings.rules.get(task.key))]

    def fit(self, name: str, data: Dataset, dev: Dataset | None, progress: Progress = silent) -> list[Scorer]:
        """Without enough of `dev` to stop on, a network trains for as long as it did when it had."""
        progress(0.0, f"Training {TITLES[name]}")
        tasks = self.tasks_for(name, [task for task in data.tasks if data.cases(task).any()])
        if not tasks:
            return []
        if name in BAGS:
            return [fit_bag(BAGS[name], data.only(tasks), self.vocabulary, self.settings)]
        if name == PHRASES:
            return [PhraseScorer(self.settings.rulebook, tuple(tasks))]
        if name not in NETWORKS:
            return [RuleScorer.fit(name, data.only(tasks), self.settings.rules)]
        groups = [tasks] if self.settings.shared_encoder else [[task] for task in tasks]
        return [
            self._network(name, group, data, dev, portion(progress, i / len(groups), (i + 1) / len(groups)))
            for i, group in enumerate(groups)
        ]

    def fit_all(
        self, names: Sequence[str], data: Dataset, dev: Dataset | None, progress: Progress
    ) -> dict[str, list[Scorer]]:
        work = [0, *accumulate(10 if name in NETWORKS else 1 for name in names)]
        return {
            name: self.fit(name, data, dev, portion(progress, work[i] / work[-1], work[i + 1] / work[-1]))
            for i, name in enumerate(names)
        }

    def _network(
        self, name: str, tasks: list[Task], data: Dataset, dev: Dataset | None, progress: Progress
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
) -> Prepared:
    """Read the corpus, for the vocabulary and the word vectors that the named models start from."""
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
        Fitter(settings, corpus.vocabulary, vectors), learnt, corpus.reports, corpus.has_patient_ids
    )
