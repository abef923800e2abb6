"""Models that read a negated word as another word, so that "no infarct" borrows nothing from "infarct"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from modeling.ml.arrays import Floats, Integers
from modeling.ml.dataset import Dataset
from modeling.ml.scorers import Reading, Scorer, Stored
from modeling.ml.vocabulary import PADDING, RESERVED, UNKNOWN, Encoded, Vocabulary

_MIN_REPORTS = 2
_STORED_AS = "recoding"


@dataclass(frozen=True, repr=False)
class Recoding:
    """Each word's new number: in the first row where it stands plain, and in the second where it is negated.

    A word that training seldom saw negated is an unknown word there. So negation needs no examples to work.
    """

    table: Integers

    @classmethod
    def fit(cls, training: Sequence[Encoded], vocabulary: Vocabulary) -> Self:
        size = len(vocabulary)
        sightings = [np.unique((each.owners * size + each.words)[each.negated]) % size for each in training]
        common = np.bincount(np.concatenate(sightings), minlength=size) >= _MIN_REPORTS
        unchanged = vocabulary.punctuation | (np.arange(size) < len(RESERVED))
        table = np.stack([np.arange(size), np.where(unchanged, np.arange(size), UNKNOWN)]).astype(np.int32)
        added = np.flatnonzero(common & ~unchanged)
        table[1, added] = size + np.arange(len(added))
        return cls(table)

    def vocabulary(self, plain: Vocabulary) -> Vocabulary:
        negated = np.flatnonzero(self.table[1] >= len(plain)).tolist()
        return Vocabulary([*plain.words[len(RESERVED) :], *(f"not {plain.words[word]}" for word in negated)])

    def vectors(self, plain: Floats) -> Floats:
        """Word vectors for the recoded vocabulary. A negated word starts with no meaning."""
        return np.pad(plain, [(0, int((self.table[1] >= len(plain)).sum())), (0, 0)])

    def apply(self, reports: Encoded) -> Encoded:
        words = self.table[reports.negated.view(np.int8), reports.words]
        # The negated words carry the cue's meaning. Left in, any "no" would count against every finding.
        words[reports.within(reports.negations[:, 0], reports.negations[:, 1])] = PADDING
        return Encoded(reports.documents, np.split(words, reports.starts[1:])[: len(reports)])

    def dataset(self, data: Dataset) -> Dataset:
        return replace(data, reports=self.apply(data.reports))


class NegationScorer(Scorer):
    """A scorer that was fitted to recoded reports. Tokens keep their places, so its evidence stays exact."""

    def __init__(self, scorer: Scorer, recoding: Recoding) -> None:
        self.scorer, self.recoding = scorer, recoding
        self.kind, self.tasks = scorer.kind, scorer.tasks
        self.has_evidence, self.has_attention = scorer.has_evidence, scorer.has_attention

    def read(self, reports: Encoded) -> Reading:
        return self.scorer.read(self.recoding.apply(reports))

    def store(self) -> Stored:
        stored = self.scorer.store()
        stored.arrays[_STORED_AS] = self.recoding.table
        return stored


def stored_recoding(stored: Stored) -> Recoding | None:
    """Take the recoding out of a stored scorer, which leaves the scorer that it wrapped."""
    table = stored.arrays.pop(_STORED_AS, None)
    return None if table is None else Recoding(table)
