"""Finding many phrases at once, in time that grows with the text and not with the number of phrases.

The phrases make a graph with a word on each edge. A text is run through it as through a deterministic
automaton, whose states are worked out when they are first met.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, count, product
from typing import Generic, TypeVar

from annotation.text.context.words import JOIN, MINUS, QUERY, respelt, words_of

T = TypeVar("T")

# A word, or a choice such as "{is|are}", which may have letters before and after it.
_SLOT = re.compile(r"([^\s{]*+)(?:\{([^{}]*+)\}(\S*+))?")
_REMEMBERED_STEPS = 300_000
_STEP_CHARACTERS = 64  # a very long word takes the memory of several steps


def _steps(wording: str) -> list[str]:
    """The words of a wording. One that may have any ending keeps its star."""
    steps: list[str] = []
    for word in [wording] if wording in (QUERY, MINUS) else words_of(wording):
        if word == "*" and steps:
            steps[-1] += word
        elif word != JOIN:
            steps.append(word)
    return steps


class _Node(Generic[T]):
    __slots__ = ("edges", "values")

    def __init__(self) -> None:
        self.edges: dict[str, list[_Node[T]]] = {}
        self.values: dict[T, int] = {}  # of the phrases that end here, each with the phrase's number


class _State(dict[str, "_State[T] | None"], Generic[T]):
    """The phrases that fit the words so far, and where each further word leads."""

    __slots__ = ("found", "index", "nodes")

    def __init__(self, index: "PhraseIndex[T]", nodes: Sequence[_Node[T]], *, ends: bool = True) -> None:
        self.index, self.nodes = index, nodes
        numbered = [entry for node in nodes for entry in node.values.items()] if ends else []
        self.found = tuple(dict(sorted(numbered, key=lambda entry: entry[1])))
        self[""] = None  # an empty dict would be false

    def __missing__(self, word: str) -> "_State[T] | None":
        index = self.index
        if word == JOIN:
            following = None if self is index.start else _State(index, self.nodes, ends=False)
            return self.setdefault(word, following)
        steps = [word, *(f"{word[:length]}*" for length in index.stem_lengths if length <= len(word))]
        steps = [step for step in steps if step in index.steps]
        reached = [target for step in steps for node in self.nodes for target in node.edges.get(step, ())]
        index.remembered += 1 + len(reached) + len(word) // _STEP_CHARACTERS
        if index.remembered > _REMEMBERED_STEPS:
            index.start.clear()
            index.remembered = 0
        return self.setdefault(word, _State(index, list(dict.fromkeys(reached))) if reached else None)


class PhraseIndex(Generic[T]):
    """Phrases, each with a value.

    A `*` stands for any ending of a word, and a hyphen is as good as a space. The phrases that are shipped
    also have choices: "no {|new} bleed" is "no bleed" and "no new bleed".
    """

    def __init__(self, phrases: Iterable[tuple[str, T]]) -> None:
        self.steps: set[str] = set()
        self.remembered = 0
        root: _Node[T] = _Node()
        shared: dict[tuple[object, ...], list[_Node[T]]] = {(): [root]}  # by the slots that lead there
        for number, (phrase, value) in enumerate(phrases):
            slots: tuple[object, ...] = ()
            for head, choices, tail in filter(any, _SLOT.findall(phrase)):
                wordings = tuple(tuple(_steps(head + choice + tail)) for choice in choices.split("|"))
                before, slots = shared[slots], (*slots, wordings)
                if slots not in shared:
                    shared[slots] = self._extend(before, wordings)
            for node in shared[slots]:
                node.values.setdefault(value, number)
        self.stem_lengths = sorted({len(step) - 1 for step in self.steps if step[-1] == "*"})
        self.start = _State(self, [root], ends=False)

    def _extend(self, ends: list[_Node[T]], wordings: Sequence[Sequence[str]]) -> list[_Node[T]]:
        """Add a path for each wording after `ends`, and return where the paths end."""
        last: _Node[T] = _Node()
        for steps in wordings:
            sources = ends
            for place, step in enumerate(steps, 1):
                target = last if place == len(steps) else _Node()
                spellings = (
                    [step, *(f"{stem}*" for stem in respelt(step[:-1]))] if step[-1] == "*" else [step]
                )
                for source, spelling in product(sources, spellings):
                    source.edges.setdefault(spelling, []).append(target)
                self.steps.update(spellings)
                sources = [target]
        return [last] if all(wordings) else [last, *ends]

    def every(self, words: Sequence[str]) -> list[tuple[int, int, tuple[T, ...]]]:
        """The start, end and values of every match, by start and then by end."""
        matches, last = [], len(words)
        firsts = list(map(self.start.__getitem__, words))
        for start in compress(count(), firsts):
            state, end = firsts[start], start + 1
            while state is not None:
                if state.found:
                    matches.append((start, end, state.found))
                if end == last:
                    break
                state, end = state[words[end]], end + 1
        return matches

    def longest(self, words: Sequence[str], low: int, high: int) -> list[tuple[int, int, T]]:
        """Matches within `words[low:high]` that do not overlap, each the longest from its start.

        Of phrases that are as long, the one that was given first counts.
        """
        matches, taken, first = [], low, self.start
        for start in range(low, high):
            state = first[words[start]]
            if state is None or start < taken:
                continue
            end, best = start + 1, None
            while state is not None:
                if state.found:
                    best, taken = state, end
                if end == high:
                    break
                state, end = state[words[end]], end + 1
            if best is not None:
                matches.append((start, taken, best.found[0]))
        return matches
