"""A text cut into words, as every detector reads it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from deid import kinds as k
from deid.lexicon import WORD, describe

# Empty words after the last, which negative indexes reach too: rules look both ways without bounds checks.
PADDING = 12

_TYPOGRAPHY = {
    **dict.fromkeys("’‘ʼ`´", "'"),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
_FULL_LINE = 50  # characters, at least
# A line that opens with a label is a new field, not the rest of the one before.
_WRAP = re.compile(r"\n(?=[^\W\d_])(?![^\n:]{1,30}:)")
_WRAPPED_GAPS = {"": " ", ",": ", ", "'s": "'s ", "'S": "'S "}
# A sentence goes on over a line break that follows a letter or a comma and comes before a small letter.
_SENTENCE = re.compile(r"(?:[^.!?\n]+|[.!?](?! +[^ ])|(?<=\b[DM]r)\.|(?<=[a-z,]{2})\n(?=[a-z]+ ))+")
# Hurried typists still give a capital to a title or a heading, and editors give one to "Pt".
_CAPITALISED = re.compile(r"[A-ZÀ-ÞĀ-Ž](?<!\w.)(?!(?:t|ts|r|rs)\b)[a-zß-ž]+\b(?!:)")
_FEWEST = 4  # words; in capitals, a shorter sentence is as likely a heading or a value


class Find(NamedTuple):
    """One detector's claim. A doubtful one rests on a word's look alone, and the filter may drop it."""

    start: int
    end: int
    type: str
    doubtful: bool = False


def plain(text: str) -> str:
    """The text with typographic marks made plain, character for character."""
    return _TYPOGRAPHIC.sub(lambda mark: _TYPOGRAPHY[mark[0]], text)


def keys_of(phrase: str) -> tuple[str, ...]:
    return tuple(describe(word)[0] for word in WORD.findall(plain(phrase)))


class Document:
    """Parallel lists with an entry per word; `gaps[i]` is the text between words i - 1 and i."""

    def __init__(self, text: str) -> None:
        self.text = plain(text)
        pieces = WORD.split(self.text)
        edges = list(accumulate(map(len, pieces)))
        self.count = len(pieces) // 2
        self.starts, self.ends = edges[:-1:2], edges[1::2]
        described = list(map(describe, pieces[1::2])) + [("", 0)] * PADDING
        self.words = pieces[1::2] + [""] * PADDING
        self.gaps = pieces[::2] + ["\n"] * PADDING
        self.keys = [key for key, _ in described]
        self.kinds = [kind for _, kind in described]
        self._present = reduce(or_, self.kinds)
        self.claimed = bytearray(self.count + PADDING)
        self._unwrap()
        self._mark_caseless()
        self._shares: dict[int, float] = {}

    def _mark_caseless(self) -> None:
        """Mark the sentences that are typed in one case. A hurried note mixes them with tidy ones."""
        if not self._present & k.TITLE_CASE:
            stretches = [range(self.count)]
        else:
            stretches = [
                self.covered(*sentence.span())
                for sentence in _SENTENCE.finditer(self.text)
                if not _CAPITALISED.search(sentence[0])
                and len(sentence[0].split(maxsplit=_FEWEST)) >= (2 if sentence[0].islower() else _FEWEST)
            ]
        for words in stretches:
            self._present |= k.CASELESS
            self.kinds[words.start : words.stop] = [self.kinds[i] | k.CASELESS for i in words]

    def _unwrap(self) -> None:
        """Read a line break that only wraps a full line as a space, so that it cuts no name in two."""
        for wrap in _WRAP.finditer(self.text) if "\n" in self.text else ():
            end = wrap.start()
            if end >= _FULL_LINE and "\n" not in self.text[end - _FULL_LINE : end]:
                i = bisect_left(self.starts, end)
                self.gaps[i] = _WRAPPED_GAPS.get(self.gaps[i].rstrip(), self.gaps[i])

    def having(self, kind: int) -> list[int]:
        """The words with any of these bits."""
        return [i for i, own in enumerate(self.kinds) if own & kind] if self._present & kind else []

    def share_of(self, kind: int) -> float:
        if kind not in self._shares:
            self._shares[kind] = len(self.having(kind)) / self.count
        return self._shares[kind]

    def has(self, i: int, kind: int) -> bool:
        """Whether word i has any of these bits."""
        return self.kinds[i] & kind != 0

    def find(self, first: int, last: int, type: str, *, doubtful: bool = False) -> Find:
        return Find(self.starts[first], self.ends[last], type, doubtful)

    def covered(self, start: int, end: int) -> range:
        """The words that a stretch of characters touches."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def claim(self, finds: Iterable[Find]) -> list[Find]:
        """Mark each find's words as it arrives, so that later rules leave them alone."""
        kept = []
        for find in finds:
            kept.append(find)
            for i in self.covered(find.start, find.end):
                self.claimed[i] = True
        return kept

    def is_spaced(self, i: int) -> bool:
        """Whether word i continues the phrase before it."""
        return self.gaps[i] in (" ", "-")

    def is_proper(self, i: int) -> bool:
        """Whether word i has a capital, or would have had none anyway."""
        return self.kinds[i] & k.PROPER != 0

    def is_cased(self, i: int) -> bool:
        """Whether the writer of word i's sentence gave names a capital, and other words none."""
        return not self.kinds[i] & k.CASELESS

    def opens_sentence(self, i: int) -> bool:
        return i == 0 or any(mark in self.gaps[i] for mark in ".:\n?!*•") or self.gaps[i] in (",", " - ")

    def is_label(self, i: int) -> bool:
        """Whether word i is followed by a colon."""
        return self.gaps[i + 1].lstrip(" )").startswith(":")

    def ends_clause(self, i: int) -> bool:
        return i + 1 >= self.count or self.gaps[i + 1] not in (" ", "-", "'s ", "'S ", "/")

    def ends_line(self, i: int) -> bool:
        return i + 1 >= self.count or self.gaps[i + 1].lstrip(" ").startswith(("\n", "\r"))

    def unit_follows(self, end: int) -> bool:
        """Whether the number that ends at this offset is a quantity."""
        after = bisect_left(self.starts, end)
        is_unit = self.has(after, k.UNIT) and self.keys[after] not in ("m", "k") and not self.is_label(after)
        return self.text[end : end + 1] == "%" or (is_unit and self.gaps[after] in (" ", "-", "/", " /"))

    def is_quantity(self, i: int) -> bool:
        """Whether word i is a small number with a unit and no label, like most numbers: "45-year-old"."""
        is_labelled = self.kinds[i - 1] & (k.ID_LABEL | k.PHONE_LABEL | k.MONTH)
        is_measured = self.kinds[i + 1] & (k.UNIT | k.LETTER) == k.UNIT and self.is_spaced(i + 1)
        return is_measured and len(self.keys[i]) < 4 and self.gaps[i] != "-" and not is_labelled

    def positions(self, key: str) -> list[int]:
        return [i for i, own in enumerate(self.keys) if own == key] if key in self.keys else []

    def phrase(self, first: int, last: int) -> str:
        return " ".join(self.keys[first : last + 1])
