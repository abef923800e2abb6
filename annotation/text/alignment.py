"""Finding a phrase of one served text in another that was made from the same source."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import deid
from annotation.text.span_edits import Range


class Run(NamedTuple):
    """A stretch of served text, and the stretch of the source that it copies or stands in for."""

    served: Range
    source: Range
    verbatim: bool


def layout(served: str, whole: deid.Result) -> list[Run] | None:
    """Where the served text came from, or None if it was not cut from `whole`."""
    runs, pieces = [], list(_pieces(whole))
    written = read = 0
    # Sections are joined by a blank line, so no paragraph spans a cut.
    for paragraph in served.split("\n\n"):
        start = whole.text.find(paragraph, read)
        if start < 0:
            return None
        read, shift = start + len(paragraph), written - start
        index = bisect_right(pieces, start, key=lambda piece: piece.served[1])
        while index < len(pieces) and pieces[index].served[0] < read:
            (left, right), source, verbatim = pieces[index]
            shown = max(left, start), min(right, read)
            if verbatim:
                source = source[0] + shown[0] - left, source[0] + shown[1] - left
            if shown[0] < shown[1]:
                runs.append(Run((shown[0] + shift, shown[1] + shift), source, verbatim))
            index += 1
        written += len(paragraph) + 2
    return runs


def unchanged(text: str) -> list[Run]:
    return [Run((0, len(text)), (0, len(text)), True)]


def _pieces(whole: deid.Result) -> Iterator[Run]:
    written = read = 0
    for replaced in whole.replacements:
        yield Run((written, replaced.output_start), (read, replaced.start), True)
        yield Run((replaced.output_start, replaced.output_end), (replaced.start, replaced.end), False)
        written, read = replaced.output_end, replaced.end
    yield Run((written, len(whole.text)), (read, read + len(whole.text) - written), True)


def _project(start: int, end: int, runs: Sequence[Run], *, to_source: bool) -> list[tuple[Range, bool]]:
    parts = []
    index = bisect_right(runs, start, key=lambda run: (run.served if to_source else run.source)[1])
    for served, source, verbatim in (runs[i] for i in range(index, len(runs))):
        (left, right), there = (served, source) if to_source else (source, served)
        if left >= end:
            break
        if verbatim:
            there = there[0] + max(start, left) - left, there[0] + min(end, right) - left
        parts.append((there, verbatim))
    return parts


class Alignment:
    """Moves ranges from an old text to a new one: exactly, given both layouts, and otherwise by search."""

    def __init__(self, old: str, new: str, old_runs: list[Run] | None, new_runs: list[Run] | None) -> None:
        self.old, self.new, self.old_runs, self.new_runs = old, new, old_runs, new_runs

    def move(self, start: int, end: int) -> Range | None:
        """A range's place in the new text, or None if its words are gone. It keeps the words that remain."""
        if self.old_runs is None or self.new_runs is None:
            phrase = self.old[start:end]
            at = self.new.find(phrase)
            return (at, at + len(phrase)) if phrase and self.new.count(phrase) == 1 else None
        parts, survives = [], False
        for source, was_verbatim in _project(start, end, self.old_runs, to_source=True):
            for (left, right), verbatim in _project(*source, self.new_runs, to_source=False):
                parts.append((left, right))
                survives |= not was_verbatim or (verbatim and bool(self.new[left:right].strip()))
        return (parts[0][0], parts[-1][1]) if survives else None
