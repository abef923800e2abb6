"""Texts as word numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from modeling.ml import tokens
from modeling.ml.arrays import Integers
from modeling.ml.data import Document

PADDING, UNKNOWN, UNKNOWN_MARK = 0, 1, 2
RESERVED = ("<padding>", "<unknown>", "<mark>")
_REMEMBERED_SPELLINGS = 300_000


class Spellings(dict[str, int]):
    """Word numbers by token as written, so that each spelling is normalised once."""

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of = number_of

    def __missing__(self, token: str) -> int:
        if len(self) >= _REMEMBERED_SPELLINGS:
            self.clear()
        number = self[token] = self._number_of(tokens.normalise(token))
        return number

    def numbers(self, written: list[str]) -> Integers:
        return np.fromiter(map(self.__getitem__, written), np.int32, len(written))


@dataclass(frozen=True, repr=False)
class Encoded:
    """Reports and their word numbers. A position counts tokens through all the reports, end to end."""

    documents: Sequence[Document]
    rows: Sequence[Integers]
    places: Sequence[Integers] = ()  # each token's start and end, where they were asked for

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Iterable[int]) -> Self:
        indices = list(chosen)
        return type(self)([self.documents[i] for i in indices], [self.rows[i] for i in indices])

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
        if not places:
            return Encoded(documents, [self._spellings.numbers(tokens.split(d.text)) for d in documents])
        located = [tokens.locate(document.text) for document in documents]
        rows = [self._spellings.numbers(written) for written, _ in located]
        return Encoded(documents, rows, [edges for _, edges in located])
