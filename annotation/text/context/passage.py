"""A text, read for what it says of any stretch of its words."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from annotation.text import tokens
from annotation.text.context import sentences
from annotation.text.context.phrases import PhraseIndex
from annotation.text.context.scopes import CHANGES, Cue, Parse, Scope
from annotation.text.context.words import DATA, word_set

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
] + [(RESOLVED, "resolved")]
_SECTION_FLAGS = {
    key: _FLAGS[section["means"]] for key, section in DATA["sections"].items() if "means" in section
}
_TOKEN_FLAGS = _FLAGS | {"old": HISTORICAL, "resolved": RESOLVED}
# A mention has one cue of each aspect at most. The other kinds of cue add up.
_ASPECTS = (
    dict.fromkeys(CHANGES, "change")
    | dict.fromkeys(("acute", "chronic", "old"), "age")
    | dict.fromkeys(("historical", "current"), "time")
)
_DESCRIPTIVE = {"acute", "chronic", *CHANGES} - {"resolved"}  # these count even within the mention
_PERVASIVE = {"other_person", "hypothetical"}  # these reach even what is taken for granted
_NEGATORS, _EXCEPTIONS = word_set("negators"), word_set("exceptions")
_CONCLUSIONS = ("normal", "nothing_acute")
_NEGATING = PhraseIndex(
    (phrase, True)
    for form, phrases in DATA["cues"]["negated"].items()
    if form != "none"
    for phrase in phrases
)
_OVERALL = PhraseIndex((phrase, key) for key, phrases in DATA["overall"].items() for phrase in phrases)


@dataclass(slots=True)
class Mention:
    """What a text says of some of its words. Places count tokens, as `tokens.split` gives them."""

    start: int
    end: int
    flags: int
    change: str  # "new", "worse", "stable", "improving", "resolved", "known" or ""
    age: str  # "acute", "chronic", "old" or ""
    section: str  # a key under [sections] in cues.toml, or ""
    first: int  # with `last`, the stretch that takes in the cues as well
    last: int

    @property
    def status(self) -> str:
        """Either "affirmed", or the chief reason why the mention is not."""
        for flag, name in _STATUSES:
            if self.flags & flag:
                return name
        return "affirmed"

    def take_in(self, cue: Cue) -> None:
        if cue.start < self.first:
            self.first = cue.start
        if cue.end > self.last:
            self.last = cue.end


class Passage:
    """A text to query for mentions. Sentences are parsed on demand, so few mentions cost little."""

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

    def drop_parses(self) -> None:
        """Free most of the passage's memory. A sentence is parsed again if it is asked about."""
        self._parses.clear()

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
        for start, end, keys in _OVERALL.every(self.words):
            sentence = self.sentence_at(start)
            is_last = sentence == self.sentences[-1] and start == sentence.start
            concludes = is_last or sentence.section == "impression" or "intracranial" in self.words[start:end]
            if not self.makes_exception(start):
                said.update(key for key in keys if concludes or key not in _CONCLUSIONS)
        return said

    def makes_exception(self, place: int) -> bool:
        """Whether the sentence at this place speaks of the rest, as in "otherwise no acute finding"."""
        sentence = self.sentence_at(place)
        return not _EXCEPTIONS.isdisjoint(self.words[sentence.start : sentence.end])

    def find(self, *phrases: str) -> list[Mention]:
        """Every mention of these phrases. To search many texts, build a `Rulebook` once instead."""
        index = PhraseIndex((phrase, True) for phrase in phrases)
        return [self.mention(start, end) for start, end, _ in index.longest(self.words, 0, len(self.words))]

    def mention(self, start: int, end: int) -> Mention:
        """The context of some words.

        A cue inside them does not count, so "no acute disease" can be affirmed.
        """
        sentence = self.sentence_at(start)
        parse = self.parse(sentence)
        flags = _SECTION_FLAGS.get(sentence.section, 0)
        mention = Mention(start, end, flags, "", "", sentence.section, start, end)
        if not parse.cues:
            return mention
        nearest: dict[str, Scope] = {}  # by aspect
        for scope in parse.scopes:
            cue = scope.cue
            if start <= cue.start and cue.end <= end:
                if cue.kind not in _DESCRIPTIVE:
                    continue
            elif scope.start >= end or start >= scope.end:
                continue
            aspect = _ASPECTS.get(cue.kind)
            if scope.given and scope.start <= start and aspect != "change" and cue.kind not in _PERVASIVE:
                continue
            if aspect is None:
                mention.flags |= _FLAGS[cue.kind]
                mention.take_in(cue)
            elif aspect not in nearest or _rank(scope, mention) < _rank(nearest[aspect], mention):
                nearest[aspect] = scope
        for cue in parse.cues:
            # The mention may be a word of a longer cue, as "changed" is of "not changed".
            if cue.start < start < cue.end and not _NEGATORS.isdisjoint(self.words[cue.start : start]):
                mention.flags |= NEGATED
                mention.take_in(cue)
        if nearest:
            _describe(mention, nearest, parse)
        return mention

    def flags(self) -> NDArray[np.uint16]:
        """For each token, the bits of the scopes that it lies in, and CUE if it is part of a cue for one."""
        flags = [0] * len(self.words)
        for sentence in self.sentences:
            if flag := _SECTION_FLAGS.get(sentence.section):
                flags[sentence.start : sentence.end] = [flag] * (sentence.end - sentence.start)
            for scope in self.parse(sentence).scopes:
                if (flag := _TOKEN_FLAGS.get(scope.cue.kind)) and scope.given != "given":
                    for place in range(scope.start, scope.end):
                        flags[place] |= flag
                    for place in range(scope.cue.start, scope.cue.end):
                        flags[place] |= CUE
        return np.array(flags, np.uint16)

    def _sentences_that_may_negate(self) -> list[sentences.Sentence]:
        places = list(compress(count(), map(_NEGATORS.__contains__, self.words)))
        places += [start for start, _, _ in _NEGATING.every(self.words)]
        return sorted(set(map(self.sentence_at, places)))

    def negations(self) -> list[tuple[int, int, int, int]]:
        """The start and end of a negating cue, and of a stretch that it negates, for every such stretch."""
        found = []
        for parse in map(self.parse, self._sentences_that_may_negate()):
            for scope in parse.scopes:
                if scope.cue.kind == "negated" and scope.given != "given" and scope.start < scope.end:
                    found.append((scope.cue.start, scope.cue.end, scope.start, scope.end))
            for cue in parse.cues:
                # A cue of another kind may deny its own last words, as "not changed" does.
                if cue.kind != "negated" and not _NEGATORS.isdisjoint(self.words[cue.start : cue.end - 1]):
                    end = next(i for i in range(cue.start, cue.end) if self.words[i] in _NEGATORS) + 1
                    found.append((cue.start, end, end, cue.end))
        return found


def _rank(scope: Scope, mention: Mention) -> tuple[bool, bool, int, bool]:
    """Of cues that disagree, the nearest counts, except that "known" yields to any other change."""
    cue = scope.cue
    distance = max(cue.start - mention.end, mention.start - cue.end)
    return not scope.own, cue.kind == "known", distance, cue.kind == "historical"


def _describe(mention: Mention, nearest: dict[str, Scope], parse: Parse) -> None:
    age, change, time = nearest.get("age"), nearest.get("change"), nearest.get("time")
    if age:
        mention.age = age.cue.kind
        mention.take_in(age.cue)
    if change and (change.own or not age):
        mention.change = change.cue.kind
        mention.take_in(change.cue)
        if not mention.flags & NEGATED:
            _check_change(mention, change.cue, parse)
    if mention.change == "resolved":
        mention.flags |= RESOLVED
    # What has grown or shrunk "since 2019", or since "the old hematoma" was first seen, is there today.
    if mention.change in ("", "stable", "known", "resolved") and mention.age == "old":
        mention.flags |= HISTORICAL
    # In "a history of dementia and worsening confusion", the confusion is today's.
    if time and not time.own and mention.change == "worse":
        return
    if time and time.cue.kind == "historical" and (time.cue.form != "time" or not mention.change):
        mention.flags |= HISTORICAL
        mention.take_in(time.cue)


def _check_change(mention: Mention, change: Cue, parse: Parse) -> None:
    """The change may itself be denied ("has not grown") or only hoped for ("to confirm resolution")."""
    for scope in parse.scopes:
        if scope.start <= change.start < scope.end and not scope.given:
            if scope.cue.kind == "negated":
                mention.change = "stable"
                mention.take_in(scope.cue)
            elif scope.cue.kind == "hypothetical":
                mention.change = ""
