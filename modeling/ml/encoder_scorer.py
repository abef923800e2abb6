"""A pretrained encoder with a linear head for each task, whose logits divide exactly among the words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np

from modeling.ml.arrays import Floats
from modeling.ml.data import Task
from modeling.ml.encoder import Encoder
from modeling.ml.linear import LinearHead
from modeling.ml.presets import ENCODER
from modeling.ml.scorers import Contributions, Reading, Scorer, Stored
from modeling.ml.vocabulary import Encoded

_OWN = ("head.weights", "head.bias", "head.centre")


def columns_of(tasks: Sequence[Task]) -> dict[str, slice]:
    """By task key, where its labels stand among those of all the tasks."""
    ends = accumulate(len(task.labels) for task in tasks)
    return {task.key: slice(end - len(task.labels), end) for task, end in zip(tasks, ends, strict=True)}


class EncoderScorer(Scorer):
    """`centre` holds the features of an average train report, against which a word's part is measured."""

    kind = ENCODER
    has_evidence = True

    def __init__(self, encoder: Encoder, tasks: Sequence[Task], head: LinearHead, centre: Floats) -> None:
        self.encoder, self.tasks, self.head, self.centre = encoder, tuple(tasks), head, centre
        self.columns = columns_of(tasks)

    def read(self, reports: Encoded) -> Reading:
        return _EncoderReading(self, reports)

    def store(self) -> Stored:
        stored = self.encoder.store()
        stored.arrays |= zip(_OWN, (self.head.weights, self.head.bias, self.centre), strict=True)
        return stored

    @classmethod
    def restore(cls, tasks: Sequence[Task], stored: Stored) -> Self:
        arrays = dict(stored.arrays)
        weights, bias, centre = map(arrays.pop, _OWN)
        return cls(Encoder.restore(stored.values, arrays), tasks, LinearHead(weights, bias), centre)


@dataclass
class _EncoderReading(Reading):
    scorer: EncoderScorer
    reports: Encoded

    @cached_property
    def _texts(self) -> list[str]:
        return [document.text for document in self.reports.documents]

    @cached_property
    def _logits(self) -> Floats:
        scorer = self.scorer
        if self.reports.places:  # Evidence will be asked for, and one reading can give both.
            by_word, logits = self._shares
            logits = logits.copy()
            np.add.at(logits, self.reports.owners, by_word)
            return logits
        features = scorer.encoder.features(self._texts) - scorer.centre
        return np.asarray(features @ scorer.head.weights + scorer.head.bias)

    @cached_property
    def _shares(self) -> tuple[Floats, Floats]:
        """Each position's part in every logit, and what is left of each report's logits."""
        scorer, reports, width = self.scorer, self.reports, self.scorer.encoder.width
        weights, centre = scorer.head.weights, scorer.centre
        by_word = np.zeros((len(reports.words), weights.shape[1]))
        rest = np.tile(scorer.head.bias.astype(np.float64), (len(reports), 1))
        for number, pieces, found in scorer.encoder.read(self._texts):
            states, first = found.cpu().numpy(), reports.starts[number]
            if not len(states):
                rest[number] -= centre @ weights
                continue
            # Every piece has a part in the mean, and each maximum belongs to the piece that reached it.
            shares = (states - centre[:width]) @ weights[:width] / len(states)
            peaks = states.max(axis=0) - centre[width:]
            np.add.at(shares, states.argmax(axis=0), np.maximum(peaks, 0)[:, None] * weights[width:])
            # A maximum below the usual shows what the report lacks, which is no word's doing.
            rest[number] += np.minimum(peaks, 0) @ weights[width:]
            if reports.lengths[number]:
                starts = reports.edges[0][first : first + reports.lengths[number]]
                np.add.at(by_word, first + np.maximum(np.searchsorted(starts, pieces.ends) - 1, 0), shares)
            else:
                rest[number] += shares.sum(axis=0)
        return by_word, rest

    def logits(self, task: Task) -> Floats:
        return self._logits[:, self.scorer.columns[task.key]]

    def contributions(self, task: Task, direction: Floats) -> Contributions:
        by_word, rest = (part[:, self.scorer.columns[task.key]] for part in self._shares)
        return Contributions(
            (by_word * direction[self.reports.owners]).sum(axis=1), (rest * direction).sum(axis=1)
        )
