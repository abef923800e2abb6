"""Fitting any named model to a dataset."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from modeling.ml.arrays import Floats
from modeling.ml.baselines import fit_bag
from modeling.ml.data import Progress, Task, portion, silent
from modeling.ml.dataset import Dataset
from modeling.ml.network_training import fit_network
from modeling.ml.presets import BAGS, NETWORKS, TITLES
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
        """Keywords and codes serve only the tasks that have such lists."""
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
        if name not in NETWORKS:
            return [RuleScorer.fit(name, data.only(tasks), self.settings.rules)]
        groups = [tasks] if self.settings.shared_encoder else [[task] for task in tasks]
        return [
            self._network(name, group, data, dev, portion(progress, i / len(groups), (i + 1) / len(groups)))
            for i, group in enumerate(groups)
        ]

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
