"""The arithmetic of spans that a lead added or took back. Offsets point into one text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from deid import TAG_PATTERN, Span

Range = tuple[int, int]
_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


def as_spans(rows: Iterable[Sequence[Any]]) -> list[Span]:
    return [Span(*row[:3]) for row in rows]


def as_rows(spans: Iterable[Span]) -> list[tuple[int, int, str]]:
    return [(span.start, span.end, span.type) for span in spans]


def ranges(spans: Iterable[Span]) -> list[Range]:
    return [(span.start, span.end) for span in spans]


def outside(start: int, end: int, holes: Sequence[Range]) -> list[Range]:
    """The parts of a range that lie in none of the holes, which are sorted and do not overlap."""
    parts = []
    index = bisect_right(holes, start, key=lambda hole: hole[1])
    while index < len(holes) and holes[index][0] < end:
        parts.append((start, holes[index][0]))
        start, index = holes[index][1], index + 1
    return [(left, right) for left, right in [*parts, (start, end)] if left < right]


def cut(text: str, spans: Iterable[Span], holes: Sequence[Range]) -> list[Span]:
    """The spans without the holes. What is left of a cut span sheds the spaces and marks at its ends."""
    left = []
    for span in spans:
        parts = outside(span.start, span.end, holes)
        if parts == [(span.start, span.end)]:
            left.append(span)
        else:
            words = (_FIRST_TO_LAST_WORD.search(text, *part) for part in parts)
            left += [Span(*match.span(), span.type) for match in words if match]
    return left


@dataclass(frozen=True)
class Edits:
    added: Sequence[Span] = ()
    restored: Sequence[Range] = ()

    def apply(self, text: str, found: Iterable[Span]) -> list[Span]:
        """The de-identifier's spans, overruled by the lead's."""
        return sorted([*cut(text, found, sorted([*ranges(self.added), *self.restored])), *self.added])

    def after(self, before: Sequence[Span], wanted: Sequence[Span]) -> "Edits":
        """These edits, joined by those that turn the spans `before` into the spans `wanted`."""
        automatic, covered = set(before) - set(self.added), ranges(wanted)
        uncovered = [part for old in (*self.restored, *ranges(before)) for part in outside(*old, covered)]
        return Edits([span for span in wanted if span not in automatic], sorted(uncovered))


def phrase_pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    """Matches the phrases as whole words, in any case and with any spacing. With none it matches nothing."""
    longest_first = sorted({phrase for phrase in phrases if phrase.strip()}, key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in longest_first)
    return re.compile(rf"(?<![^\W_])(?:{choices or '(?!)'})(?![^\W_])", re.IGNORECASE)


# A job looks for the same terms in every text.
_listed_pattern = lru_cache(maxsize=4)(phrase_pattern)


def listed_spans(text: str, terms: Iterable[str], holes: Sequence[Range] = ()) -> list[Span]:
    """Where the terms stand in a text, outside its tags and the `holes`."""
    spans = [Span(*match.span(), "OTHER") for match in _listed_pattern(tuple(terms)).finditer(text)]
    return cut(text, cut(text, spans, [tag.span() for tag in TAG_PATTERN.finditer(text)]), sorted(holes))
