"""Bags of words, built from word numbers so that they hold no word beyond the vocabulary."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from modeling.ml.archive import Arrays
from modeling.ml.arrays import Floats, Integers
from modeling.ml.presets import BagPreset
from modeling.ml.scorers import Stored
from modeling.ml.vocabulary import RESERVED, Encoded, Vocabulary

DROPPED = -1


@dataclass(frozen=True)
class Bag:
    """A row of features for each report, and every occurrence of a term with its share of a feature."""

    matrix: csr_matrix
    positions: Integers
    lengths: Integers
    columns: Integers
    values: Floats


@dataclass
class Features:
    weighting: str
    terms: Integers  # each word's column
    pairs: Integers  # sorted keys of the word pairs, whose columns follow the words'
    idf: Floats

    @classmethod
    def fit(cls, preset: BagPreset, reports: Encoded, vocabulary: Vocabulary) -> Self:
        terms = _terms(preset, reports, vocabulary)
        pairs = _shared_pairs(reports, terms) if preset.pairs else np.empty(0, np.int64)
        features = cls("binary", terms, pairs, np.ones(max(terms.max() + 1, 1) + len(pairs)))
        reports_with = np.bincount(features.bag(reports).matrix.indices, minlength=len(features.idf))
        return cls(preset.weighting, terms, pairs, np.log((1 + len(reports)) / (1 + reports_with)) + 1)

    def bag(self, reports: Encoded) -> Bag:
        size = len(self.idf)
        columns = self.terms[reports.words]
        positions = np.flatnonzero(columns != DROPPED)
        columns, lengths = columns[positions], np.ones(len(positions), np.int64)
        if len(self.pairs):
            starts, keys = _adjacent(reports, self.terms)
            found = np.minimum(np.searchsorted(self.pairs, keys), len(self.pairs) - 1)
            known = self.pairs[found] == keys
            positions = np.concatenate([positions, starts[known]])
            columns = np.concatenate([columns, size - len(self.pairs) + found[known]])
            lengths = np.concatenate([lengths, np.full(known.sum(), 2)])

        cells, cell_of, counts = np.unique(
            reports.owners[positions] * size + columns, return_inverse=True, return_counts=True
        )
        rows, cell_columns = np.divmod(cells, size)
        values = self._weigh(rows, cell_columns, counts.astype(np.float64))
        edges = np.searchsorted(rows, np.arange(len(reports) + 1))
        matrix = csr_matrix((values, cell_columns, edges), shape=(len(reports), size))
        return Bag(matrix, positions, lengths, columns, (values / counts)[cell_of])

    def _weigh(self, rows: Integers, columns: Integers, counts: Floats) -> Floats:
        match self.weighting:
            case "tf":
                return counts
            case "tfnorm":
                return counts / np.bincount(rows, counts)[rows]
            case "binary":
                return np.ones_like(counts)
            case "contrast":
                return np.asarray(np.log1p(counts))
        values = counts * self.idf[columns]
        return np.asarray(values / np.sqrt(np.bincount(rows, values**2))[rows])

    def store(self) -> Stored:
        arrays: Arrays = {"terms": self.terms, "pairs": self.pairs, "idf": self.idf}
        return Stored({"weighting": self.weighting}, arrays)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        arrays = stored.arrays
        return cls(stored.values["weighting"], arrays["terms"], arrays["pairs"], arrays["idf"])


def _terms(preset: BagPreset, reports: Encoded, vocabulary: Vocabulary) -> Integers:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    kept = (np.bincount(reports.words, minlength=len(vocabulary)) > 0) & ~vocabulary.punctuation
    kept[: len(RESERVED)] = False
    if preset.drop_stop_words:
        kept &= np.array([word not in ENGLISH_STOP_WORDS for word in vocabulary.words])
    words = [vocabulary.words[number] for number in np.flatnonzero(kept)]
    if preset.stem:
        from gensim.parsing.porter import PorterStemmer

        words = list(map(PorterStemmer().stem, words))
    columns: dict[str, int] = {}
    terms = np.full(len(vocabulary), DROPPED)
    terms[kept] = [columns.setdefault(word, len(columns)) for word in words]
    return terms


def _adjacent(reports: Encoded, terms: Integers) -> tuple[Integers, Integers]:
    """The position and key of each pair of neighbouring terms. Words of one stem give the same key."""
    _, first_word, term_of = np.unique(terms, return_index=True, return_inverse=True)
    words = first_word[term_of][reports.words]
    kept = terms[reports.words] != DROPPED
    starts = np.flatnonzero(kept[:-1] & kept[1:] & (reports.owners[:-1] == reports.owners[1:]))
    return starts, words[starts] * len(terms) + words[starts + 1]


def _shared_pairs(reports: Encoded, terms: Integers) -> Integers:
    """The word pairs found in at least two patients' reports. A rarer one may be somebody's name."""
    starts, keys = _adjacent(reports, terms)
    patients = np.unique([document.group for document in reports.documents], return_inverse=True)[1]
    sightings = np.unique(keys * len(reports) + patients[reports.owners[starts]])
    pairs, patient_counts = np.unique(sightings // len(reports), return_counts=True)
    return pairs[patient_counts > 1]
