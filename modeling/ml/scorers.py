"""What every kind of fitted model has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from modeling.ml.archive import Arrays
from modeling.ml.arrays import Floats, Integers
from modeling.ml.data import Task
from modeling.ml.vocabulary import Encoded


@dataclass(frozen=True)
class Contributions:
    """A report's bias and its tokens' weights sum to a logit."""

    weights: Floats  # at each position
    bias: Floats  # of each report


class Reading(ABC):
    """A scorer's pass over some reports."""

    @abstractmethod
    def logits(self, task: Task) -> Floats:
        """A row for each report and a column for each label."""

    def contributions(self, task: Task, direction: Floats) -> Contributions:
        """The parts of `(logits * direction).sum(axis=1)`, from a scorer that `has_evidence`."""
        raise NotImplementedError

    def attention(self, task: Task) -> Floats:
        """A weight for each position, from a scorer that `has_attention`."""
        raise NotImplementedError


@dataclass
class PlainReading(Reading):
    by_task: dict[str, Floats]

    def logits(self, task: Task) -> Floats:
        return self.by_task[task.key]


@dataclass
class Stored:
    """A scorer taken apart for saving."""

    values: dict[str, Any] = field(default_factory=dict)  # JSON
    arrays: Arrays = field(default_factory=dict)  # safetensors
    estimators: bytes = b""  # skops


class Scorer(ABC):
    kind: str
    tasks: tuple[Task, ...]
    has_evidence = False
    has_attention = False

    @abstractmethod
    def read(self, reports: Encoded) -> Reading: ...

    @abstractmethod
    def store(self) -> Stored: ...


def log_prior(cases: Integers) -> Floats:
    return np.asarray(np.log((cases + 0.5) / (cases + 0.5).sum()))
