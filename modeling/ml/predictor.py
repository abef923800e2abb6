"""What every kind of model can do. Scores, cohorts, active learning and pre-annotation know only this."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Document, Example, Progress, Task
from modeling.ml.results import Prediction, Summary
from modeling.ml.settings import Settings

if TYPE_CHECKING:
    from modeling.ml.embeddings import Embeddings

Reports = Iterable[str | Document]
NO_ANSWER = -1


@dataclass(frozen=True)
class Choices:
    """A model's answers to one task, with an entry for each report."""

    task: Task
    chosen: Integers  # the label's place among the task's, or NO_ANSWER
    probabilities: Floats | None  # a column for each label; None from a model that gives only labels

    @property
    def labels(self) -> list[str | None]:
        return [None if place == NO_ANSWER else self.task.labels[place] for place in self.chosen.tolist()]

    @property
    def marks(self) -> Floats:
        """In the shape of probabilities, with 1 for the chosen label and 0 for the others."""
        return np.asarray(self.chosen[:, None] == np.arange(len(self.task.labels)), np.float64)


class Predictor(ABC):
    """The interface of every model. A kind needs only `tasks` and `predict`, and may override the rest."""

    @property
    @abstractmethod
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that it answers."""

    @abstractmethod
    def predict(self, reports: Reports, *, explain: bool = False) -> list[dict[str, Prediction]]:
        """For each report, a prediction by task key. A task that it could not answer there is left out."""

    def suggest(self, reports: Reports, *, explain: bool = False) -> list[dict[str, Prediction]]:
        """What readers may be shown."""
        return self.predict(reports, explain=explain)

    def members(self, key: str) -> list[str]:
        """The names of the model that answers a task, and then of any rivals that were fitted beside it."""
        return [""]

    def choices(self, reports: Reports, *, model: str | None = None) -> dict[str, Choices]:
        """The model's answers by task key.

        With `model`, one of the `members` answers the tasks that it has.
        """
        predictions = self.predict(reports)
        return {task.key: _choices(task, [each.get(task.key) for each in predictions]) for task in self.tasks}


def _choices(task: Task, predictions: Sequence[Prediction | None]) -> Choices:
    places = {label: place for place, label in enumerate(task.labels)}
    chosen = np.array([places.get(each.label, NO_ANSWER) if each else NO_ANSWER for each in predictions], int)
    spreads = [each.probabilities if each else {} for each in predictions]
    rows = np.array([[spread.get(label, 0) for label in task.labels] for spread in spreads], float)
    return Choices(task, chosen, rows if ((rows > 0) & (rows < 1)).any() else None)


@dataclass(frozen=True, kw_only=True, repr=False)
class TrainingData:
    """What a model may learn from. It never holds test reports."""

    tasks: Sequence[Task]
    train: Sequence[Example]
    dev: Sequence[Example]
    corpus: Iterable[Document] | None = None  # every report, labelled or not
    machine_labels: Sequence[Example] = ()  # other train reports, as a slower model labelled them
    embeddings: "Embeddings | None" = None  # the last training's word vectors, which may save time


class Trainable(Predictor):
    """A model that a study fits and keeps as a version. `kinds.py` lists the classes."""

    summary: Summary
    # Word vectors to keep for the next training. They are not saved with the model.
    embeddings: "Embeddings | None" = None

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, settings: Settings, progress: Progress) -> "Trainable": ...

    @abstractmethod
    def save(self) -> bytes: ...

    @classmethod
    @abstractmethod
    def load(cls, content: bytes) -> "Trainable":
        """Load what `save` gave, or raise `ModelError`."""
