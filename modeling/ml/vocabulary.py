"""Texts as word numbers."""

import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from annotation.text import tokens
from modeling.ml.arrays import Integers
from modeling.ml.contexts import Contexts
from modeling.ml.data import Document

PADDING, UNKNOWN, UNKNOWN_MARK = 0, 1, 2
RESERVED = ("<padding>", "<unknown>", "<mark>")
_REMEMBERED_SPELLINGS = 200_000
_LONGEST_REMEMBERED = 64


class Spellings(dict[str, bytes]):
    """The tokens of each run of characters between spaces, so that most runs are only looked up."""

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of = number_of

    def __missing__(self, run: str) -> bytes:
        packed = b"".join(
            struct.pack("ii", self._number_of(tokens.normalise(token)), len(token))
            for token in tokens.split(run)
        )
        if len(self) >= _REMEMBERED_SPELLINGS:
            self.clear()
        if len(run) <= _LONGEST_REMEMBERED:
            self[run] = packed
        return packed

    def read(self, text: str) -> tuple[Integers, Integers]:
        """The word number and the length of each token."""
        pairs = np.frombuffer(b"".join(map(self.__getitem__, text.split())), np.int32)
        return pairs[::2].copy(), pairs[1::2]


@dataclass(frozen=True, repr=False)
class Encoded:
    """Reports and their word numbers. A position counts tokens through all the reports, end to end."""

    documents: Sequence[Document]
    rows: Sequence[Integers]
    places: Sequence[Integers] = ()  # each token's start and end, where they were asked for
    contexts: Contexts = field(default_factory=Contexts)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Iterable[int]) -> Self:
        indices = list(chosen)
        documents, rows = [self.documents[i] for i in indices], [self.rows[i] for i in indices]
        return type(self)(documents, rows, contexts=self.contexts)

    @cached_property
    def lengths(self) -> Integers:
        return np.fromiter(map(len, self.rows), np.int64, len(self.rows))

    @cached_property
    def starts(self) -> Integers:
        """The position of each report's first token."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def words(self) -> Integers:
        """The word at each position."""
        return np.concatenate([np.empty(0, np.int64), *self.rows])

    @cached_property
    def owners(self) -> Integers:
        """The report at each position."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def sentence_starts(self) -> Integers:
        """The position of each sentence's first token."""
        found = [self.contexts.outline(document.text).sentence_starts for document in self.documents]
        return np.concatenate([np.empty(0, np.int64), *map(np.add, found, self.starts)])

    @cached_property
    def negations(self) -> Integers:
        """A row for each negation: the positions where its cue starts and ends, and what it negates does."""
        found = [self.contexts.outline(document.text).negations for document in self.documents]
        offsets = np.repeat(self.starts, [len(each) for each in found])
        return np.concatenate([np.empty((0, 4), np.int64), *found]) + offsets[:, None]

    @cached_property
    def negated(self) -> NDArray[np.bool_]:
        """Whether the word at each position is negated."""
        return self.within(self.negations[:, 2], self.negations[:, 3])

    def within(self, starts: Integers, ends: Integers) -> NDArray[np.bool_]:
        """Whether each position lies in any of these stretches."""
        size = len(self.words) + 1
        return np.asarray((np.bincount(starts, None, size) - np.bincount(ends, None, size)).cumsum()[:-1] > 0)

    @cached_property
    def edges(self) -> Integers:
        """A row of the starts and a row of the ends, at each position."""
        return np.ascontiguousarray(np.concatenate(self.places).T)


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = (*RESERVED, *words)
        self.numbers = numbers = {word: number for number, word in enumerate(self.words)}
        self.punctuation = np.array([tokens.is_punctuation(word) for word in self.words])
        self.punctuation[UNKNOWN_MARK] = True
        self._spellings = Spellings(
            lambda word: numbers.get(word, UNKNOWN_MARK if tokens.is_punctuation(word) else UNKNOWN)
        )

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, documents: Sequence[Document], *, places: bool = False) -> Encoded:
        read = [self._spellings.read(document.text) for document in documents]
        rows = [numbers for numbers, _ in read]
        if not places:
            return Encoded(documents, rows)
        pairs = zip(documents, read, strict=True)
        return Encoded(
            documents, rows, [tokens.locate(document.text, lengths) for document, (_, lengths) in pairs]
        )
