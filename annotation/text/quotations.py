"""Finding in a report the words that a model says it has quoted."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

Range = tuple[int, int]

# A number is one word, so that "5 mm" is not found in "2.5 mm". Other punctuation is ignored, except for
# the signs that change what a measurement says.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|(?:[^\W\d_]|[\u0300-\u036f])+|[<>≤≥%]")
_ELLIPSIS = re.compile(r"\.{3,}|…")


class Quoted(NamedTuple):
    ranges: list[Range]  # in the text's order, and none overlaps another
    missing: int  # how many quotations are not in the text


class QuotationFinder:
    """It matches whole words, whatever their case, spacing and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text

    def find_all(self, quotations: Iterable[str]) -> Quoted:
        found = [self.find(quotation) for quotation in quotations if quotation.strip()]
        return Quoted(merged(part for parts in found for part in parts), found.count([]))

    def find(self, quotation: str, near: int = 0) -> list[Range]:
        """A range for each part between ellipses, or none if any part is not there.

        Where the words occur several times, those closest to the offset `near` are taken.
        """
        for parts in ([quotation], _ELLIPSIS.split(quotation)):
            ranges: list[Range | None] = []
            for part in filter(_WORD.search, parts):
                ranges.append(self._nearest(part, ranges[-1][1] if ranges and ranges[-1] else near))
            if ranges and all(ranges):
                return [each for each in ranges if each]
        return []

    def _nearest(self, quotation: str, near: int) -> Range | None:
        places, starts, plain = self._words
        words = [_plain(word) for word in _WORD.findall(quotation)]
        wanted = f" {' '.join(words)} "
        at = starts[bisect_left(places, (near, 0))]
        hits = {plain.find(wanted, at), plain.rfind(wanted, 0, at + len(wanted) - 1)} - {-1}
        firsts = [bisect_left(starts, hit) for hit in hits]
        ranges = [(places[first][0], places[first + len(words) - 1][1]) for first in firsts]
        return min(ranges, key=lambda found: abs(found[0] - near), default=None)

    @cached_property
    def _words(self) -> tuple[list[Range], list[int], str]:
        """Each word's place in the text, where it starts in a plain copy, and that copy."""
        matches = list(_WORD.finditer(self.text))
        words = [f" {_plain(match[0])}" for match in matches]
        starts = list(accumulate(map(len, words), initial=0))
        return [match.span() for match in matches], starts, "".join([*words, " "])


def merged(ranges: Iterable[Range]) -> list[Range]:
    joined: list[Range] = []
    for start, end in sorted(ranges):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace(" ", "")
