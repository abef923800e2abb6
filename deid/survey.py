"""What a whole corpus says about the de-identifier's mistakes, for somebody who knows the site to judge.

A word that was removed from many patients' reports is more likely a scanner than a patient's name.
A rare capitalised word that stayed may be a name that was missed.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from deid import kinds as k
from deid.document import keys_of
from deid.lexicon import describe
from deid.spans import PEOPLE, Span

Source = TypeVar("Source")

FEWEST_PATIENTS = 3
EXAMPLES = 3
_CONTEXT = 40  # characters, each way
_LONGEST_TERM = 80
_WORDED = (*PEOPLE, "HOSPITAL", "ORGANIZATION", "ADDRESS", "REGION", "ID")
_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-Ž](?<![\w'’].)(?:['’](?=[A-Z]))?[^\W\d_]{2,40}\b")
_TITLE_BEFORE = re.compile(r"\b(?:dr|mrs?|ms|miss|prof|doctor|nurse)\.? ?\Z", re.IGNORECASE)
_NEVER_NAMES = k.FUNCTION | k.HARMLESS | k.MONTH | k.TITLE | k.FIELD | k.CREDENTIAL | k.KIN | k.STAFF


@dataclass(frozen=True, repr=False)
class Example(Generic[Source]):
    source: Source
    before: str
    written: str
    after: str


@dataclass(repr=False)
class Word(Generic[Source]):
    """A word or a phrase, whatever its case, with some of the places where it stands."""

    written: str
    # What it was removed as. Empty for a word that stayed.
    type: str
    looks_like_name: bool = False
    mentions: int = 0
    # Mentions that follow a title such as "Dr", and so are surely a person.
    titled: int = 0
    patients: set[Hashable] = field(default_factory=set)
    examples: list[Example[Source]] = field(default_factory=list)

    @property
    def is_everyday(self) -> bool:
        """Whether removing it everywhere could take findings with it, as "White" takes "white matter"."""
        return all(describe(key)[1] & (k.COMMON | k.MEDICAL) for key in keys_of(self.written))

    def count(self, text: str, start: int, end: int, patient: Hashable, source: Source) -> None:
        is_titled = _TITLE_BEFORE.search(text, max(start - 8, 0), start) is not None
        # The first mention after a title is always shown, since it is the one that keeping would expose.
        if (patient not in self.patients and len(self.examples) < EXAMPLES) or (
            is_titled and not self.titled
        ):
            before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            self.examples[EXAMPLES - 1 :] = [Example(source, before, text[start:end], after)]
        self.mentions += 1
        self.titled += is_titled
        self.patients.add(patient)


class Survey(Generic[Source]):
    """Give it each text with the spans that were removed. `source` comes back with the examples."""

    def __init__(self) -> None:
        self._removed: dict[tuple[str, ...], Word[Source]] = {}
        self._stayed: dict[tuple[str, ...], Word[Source]] = {}

    def add(self, text: str, spans: Sequence[Span], *, patient: Hashable, source: Source) -> None:
        read = 0
        for span in sorted(spans):
            self._add_stayed(text, read, span.start, patient, source)
            written, read = " ".join(text[span.start : span.end].split()), span.end
            if span.type in _WORDED and len(written) <= _LONGEST_TERM and any(map(str.isalpha, written)):
                word = self._removed.setdefault(keys_of(written), Word(written, span.type))
                word.count(text, span.start, span.end, patient, source)
        self._add_stayed(text, read, len(text), patient, source)

    def _add_stayed(self, text: str, start: int, end: int, patient: Hashable, source: Source) -> None:
        for match in _CAPITALISED.finditer(text, start, end):
            key, kind = describe(match[0])
            if _is_rare(text, match.start(), kind):
                is_name = bool(kind & k.NAME_LIKE) and not kind & k.EPONYM
                word = self._stayed.setdefault((key,), Word(match[0], "", is_name))
                word.count(text, *match.span(), patient, source)

    def removed(self, leave_out: Iterable[str] = ()) -> list[Word[Source]]:
        """The removed words that several patients share, the most widely shared first."""
        words = _without(self._removed, leave_out)
        shared = [word for word in words if len(word.patients) >= FEWEST_PATIENTS]
        return sorted(shared, key=lambda word: (-len(word.patients), word.written))

    def stayed(self, leave_out: Iterable[str] = ()) -> list[Word[Source]]:
        """The rare capitalised words that stayed: known names and recurring words first."""

        def rank(word: Word[Source]) -> tuple[bool, int, str]:
            is_urgent = word.looks_like_name or len(word.patients) >= FEWEST_PATIENTS
            return not is_urgent, -len(word.patients), word.written

        return sorted(_without(self._stayed, leave_out), key=rank)


def _without(words: dict[tuple[str, ...], Word[Source]], terms: Iterable[str]) -> list[Word[Source]]:
    unwanted = set(map(keys_of, terms))
    return [word for keys, word in words.items() if keys not in unwanted]


def _is_rare(text: str, start: int, kind: int) -> bool:
    if kind & _NEVER_NAMES or (kind & k.EPONYM and not kind & k.FREQUENT):
        return False
    if kind & k.STRANGE or (kind & k.TOWN and not kind & k.ORDINARY):
        return True
    # An everyday word is of interest where only being a name explains its capital.
    follows_word = re.search(r"""\b[a-z]+ ["(]?\Z""", text[max(start - 20, 0) : start]) is not None
    return bool(kind & k.TITLE_CASE) and not kind & (k.TECHNICAL | k.SERVICE) and follows_word
