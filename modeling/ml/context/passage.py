"""A text, read for what it says of any stretch of its words."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from modeling.ml import tokens
from modeling.ml.context import sentences
from modeling.ml.context.phrases import PhraseIndex
from modeling.ml.context.scopes import CHANGES, Parse, Scope
from modeling.ml.context.words import DATA, word_set

NEGATED, UNCERTAIN, HYPOTHETICAL, HISTORICAL, OTHER_PERSON, RESOLVED, CUE = (1 << bit for bit in range(7))
_FLAGS = {
    "negated": NEGATED,
    "uncertain": UNCERTAIN,
    "hypothetical": HYPOTHETICAL,
    "historical": HISTORICAL,
    "other_person": OTHER_PERSON,
}
_STATUSES = [
    (_FLAGS[name], name) for name in ("other_person", "negated", "hypothetical", "uncertain", "historical")
]
_SECTION_FLAGS = {
    key: _FLAGS[section["means"]] for key, section in DATA["sections"].items() if "means" in section
}
_AGES = frozenset({"acute", "chronic", "old"})
_NEGATORS, _EXCEPTIONS = word_set("negators"), word_set("exceptions")
_OVERALL = PhraseIndex((phrase, key) for key, phrases in DATA["overall"].items() for phrase in phrases)


@dataclass(slots=True)
class Mention:
    """What a text says of some of its words. Places count tokens, as `tokens.split` gives them."""

    start: int
    end: int
    flags: int
    change: str  # "new", "worse", "stable", "improving", "resolved" or ""
    age: str  # "acute", "chronic", "old" or ""
    section: str  # a key under [sections] in cues.toml, or ""
    first: int  # with `last`, the stretch that takes in the cues as well
    last: int

    @property
    def status(self) -> str:
        """ "affirmed", or the chief reason why it is not."""
        return next(
            (name for flag, name in _STATUSES if self.flags & flag), "resolved" if self.flags else "affirmed"
        )


class Passage:
    """A sentence is parsed when it is first asked about, so a text costs little if it mentions little."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words, self.sentences = sentences.split(text)
        self._starts = [sentence.start for sentence in self.sentences]
        self._parses: dict[int, Parse] = {}

    def sentence_at(self, place: int) -> sentences.Sentence:
        return self.sentences[bisect_right(self._starts, place) - 1]

    def parse(self, sentence: sentences.Sentence) -> Parse:
        if (parse := self._parses.get(sentence.start)) is None:
            parse = self._parses[sentence.start] = Parse(self.words, sentence.start, sentence.end)
        return parse

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """The place in the text, in code points, of the tokens from `start` up to `end`."""
        return int(self._edges[start, 0]), int(self._edges[end - 1, 1])

    @cached_property
    def _edges(self) -> NDArray[np.integer]:
        return tokens.locate(self.text, np.fromiter(map(len, tokens.split(self.text)), np.int32))

    @cached_property
    def overall(self) -> set[str]:
        """What the text says of the study as a whole: keys under [overall] in cues.toml."""
        said: set[str] = set()
        for start, _, keys in _OVERALL.every(self.words):
            sentence = self.sentence_at(start)
            if _EXCEPTIONS.isdisjoint(self.words[sentence.start : sentence.end]):
                said.update(keys)
        return said

    def find(self, *phrases: str) -> list[Mention]:
        """Every mention of these phrases. To search many texts, build a `Rulebook` once instead."""
        index = PhraseIndex((phrase, True) for phrase in phrases)
        return [self.mention(start, end) for start, end, _ in index.longest(self.words, 0, len(self.words))]

    def mention(self, start: int, end: int) -> Mention:
        """A cue within the words themselves does not deny them, so "no acute disease" can be affirmed."""
        sentence = self.sentence_at(start)
        parse = self.parse(sentence)
        mention = Mention(
            start, end, _SECTION_FLAGS.get(sentence.section, 0), "", "", sentence.section, start, end
        )
        change = age = None
        for scope in parse.scopes:
            kind = scope.kind
            within = start <= scope.cue_start and scope.cue_end <= end
            if not within and not (scope.start < end and start < scope.end):
                continue
            if kind in CHANGES:
                if not (within and kind == "resolved") and _is_closer(scope, change, start, end):
                    change = scope
            elif kind in _AGES:
                if not scope.given and not (within and kind == "old") and _is_closer(scope, age, start, end):
                    age = scope
            elif not within and not (scope.given and kind != "other_person" and scope.start <= start):
                mention.flags |= _FLAGS[kind]
                _widen(mention, scope)
        for low, high, _, _ in parse.cues:
            # A word of a longer cue, as "changed" is of "not changed".
            if low < start < high and not _NEGATORS.isdisjoint(self.words[low:start]):
                mention.flags |= NEGATED
                mention.first = min(mention.first, low)
        if age:
            mention.age = age.kind
            _widen(mention, age)
        if change and (change.own or not age):
            self._set_change(mention, change, parse)
        if mention.age == "old" and mention.change in ("", "stable"):
            mention.flags |= HISTORICAL
        return mention

    def _set_change(self, mention: Mention, change: Scope, parse: Parse) -> None:
        mention.change = change.kind
        for scope in parse.scopes:
            if (
                scope.start <= change.cue_start < scope.end
                and not scope.given
                and not mention.flags & NEGATED
            ):
                if scope.kind == "negated":  # "has not grown" and "is not new"
                    mention.change = "stable"
                    _widen(mention, scope)
                elif scope.kind == "hypothetical":  # "to confirm resolution"
                    mention.change = ""
                    return
        if mention.change == "resolved" and not change.own and change.cue_start < mention.start:
            mention.change = "" if self.words[mention.start - 1] in ("with", "residual") else "resolved"
        if mention.change == "resolved":
            mention.flags |= RESOLVED
        _widen(mention, change)

    def flags(self) -> NDArray[np.uint16]:
        """For each token, the bits of the scopes that it lies in, and CUE if it is part of a cue for one."""
        flags = np.zeros(len(self.words), np.uint16)
        for sentence in self.sentences:
            if flag := _SECTION_FLAGS.get(sentence.section):
                flags[sentence.start : sentence.end] |= flag
            for scope in self.parse(sentence).scopes:
                if (flag := _PAINTED.get(scope.kind)) and scope.given != "given":
                    flags[scope.start : scope.end] |= flag
                    flags[scope.cue_start : scope.cue_end] |= CUE
        return flags

    def negations(self) -> list[tuple[int, int, int, int]]:
        """The start and end of a negating cue, and of a stretch that it negates, for every such stretch."""
        return [
            (scope.cue_start, scope.cue_end, scope.start, scope.end)
            for sentence in self.sentences
            for scope in self.parse(sentence).scopes
            if scope.kind == "negated" and scope.given != "given"
        ]


_PAINTED = _FLAGS | {"old": HISTORICAL, "resolved": RESOLVED}


def _is_closer(scope: Scope, rival: Scope | None, start: int, end: int) -> bool:
    def remoteness(each: Scope) -> tuple[bool, int]:
        return not each.own, max(each.cue_start - end, start - each.cue_end)

    return rival is None or remoteness(scope) < remoteness(rival)


def _widen(mention: Mention, scope: Scope) -> None:
    mention.first, mention.last = min(mention.first, scope.cue_start), max(mention.last, scope.cue_end)
