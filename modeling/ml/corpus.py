"""One pass over the unlabelled reports, in flat memory."""

import heapq
import tempfile
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np

from modeling.ml.arrays import Integers
from modeling.ml.data import Document, Progress, silent
from modeling.ml.vocabulary import RESERVED, UNKNOWN, Spellings, Vocabulary

MAX_WORDS = 30_000
SKETCH_SIZE = 512
_LONGEST_SENTENCE = 10_000  # gensim ignores whatever follows


class _Tally:
    """Counts words, and marks those seen again in another text of another patient."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.spellings = Spellings(lambda word: self.numbers.setdefault(word, len(self.numbers)))
        self.table = np.zeros(
            0, [("count", np.int64), ("patient", np.int64), ("text", np.int64), ("shared", np.bool_)]
        )

    def add(self, document: Document, digest: int) -> Integers:
        known = len(self.numbers)
        row = self.spellings.read(document.text)[0]
        if len(self.numbers) > len(self.table):
            self.table = np.concatenate([self.table, np.zeros(len(self.numbers), self.table.dtype)])
        patient = hash(document.patient) if document.patient else digest
        table = self.table
        table["patient"][known : len(self.numbers)] = patient
        table["text"][known : len(self.numbers)] = digest
        np.add.at(table["count"], row, 1)
        table["shared"][row] |= (table["patient"][row] != patient) & (table["text"][row] != digest)
        return row


class Corpus:
    """The vocabulary of some reports, and their sentences for word2vec, as often as it asks.

    The source is read once, into a temporary file that holds numbers, not words. A word must be seen in two
    patients' reports, since it may be somebody's name, unless it is among the words to `keep`.
    """

    def __init__(
        self, documents: Iterable[Document], spool: IO[bytes], progress: Progress, keep: Container[str]
    ) -> None:
        self._spool = spool
        self.reports = self.tokens = 0
        self.has_patient_ids = True
        tally = _Tally()
        digests: set[int] = set()
        for document in documents:
            digest = document.digest
            row = tally.add(document, digest)
            spool.write(len(row).to_bytes(4) + row.tobytes())
            digests.add(digest)
            self.reports += 1
            self.tokens += len(row)
            self.has_patient_ids &= bool(document.patient)
            if self.reports % 2000 == 0:
                digests = set(heapq.nsmallest(SKETCH_SIZE, digests))
                progress(0.0, f"Reading the corpus: {self.reports:,} reports")
        # The smallest digests are a uniform sample of the texts, by which two corpora can be compared.
        self.sketch = tuple(heapq.nsmallest(SKETCH_SIZE, digests))

        counts, shared = tally.table["count"].tolist(), tally.table["shared"].tolist()
        ranked = sorted(
            (-counts[number], word)
            for word, number in tally.numbers.items()
            if shared[number] or word in keep
        )
        self.counts = {
            word: -count for rank, (count, word) in enumerate(ranked) if rank < MAX_WORDS or word in keep
        }
        self.vocabulary = Vocabulary(self.counts)
        self._words = np.array(
            [word if word in self.counts else RESERVED[UNKNOWN] for word in tally.numbers], dtype=object
        )

    def __iter__(self) -> Iterator[list[str]]:
        self._spool.seek(0)
        while header := self._spool.read(4):
            row = np.frombuffer(self._spool.read(4 * int.from_bytes(header)), np.int32)
            for start in range(0, len(row), _LONGEST_SENTENCE):
                yield self._words[row[start : start + _LONGEST_SENTENCE]].tolist()


@contextmanager
def read_corpus(
    documents: Iterable[Document], progress: Progress = silent, *, keep: Container[str] = ()
) -> Iterator[Corpus]:
    with tempfile.TemporaryFile() as spool:
        yield Corpus(documents, spool, progress, keep)
