"""Which words of a sentence each cue governs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from modeling.ml.context.phrases import PhraseIndex
from modeling.ml.context.words import DATA, JOIN, word_set

CHANGES = frozenset({"new", "worse", "stable", "improving", "resolved"})


class Cue(NamedTuple):
    kind: str
    form: str  # how it stands to what it governs; cues.toml describes the forms


class Scope(NamedTuple):
    kind: str
    start: int
    end: int
    cue_start: int
    cue_end: int
    own: bool  # in the same part of the sentence as the cue, or the part that the cue is said of
    given: str  # "place" or "given" if these words are taken for granted, as in "no shift from the hematoma"


@dataclass(slots=True)
class Part:
    """A stretch of a sentence between commas, conjunctions and the like."""

    joiner: str  # what opens it; "stop" if a new statement does
    start: int
    end: int


_CUES = PhraseIndex(
    [
        (phrase, Cue(kind, form))
        for kind, forms in DATA["cues"].items()
        for form, phrases in forms.items()
        for phrase in phrases
    ]
    + [(phrase, Cue(joiner, "joiner")) for joiner, phrases in DATA["joiners"].items() for phrase in phrases]
)
_VERBS, _SEEN, _OPENERS, _CLOSERS = map(word_set, ("verbs", "seen", "openers", "closers"))
_FILLERS = word_set("fillers") | _VERBS | _SEEN | {JOIN}
_GIVEN = ("place", "given")


class Parse:
    """One sentence's parts, its cues, and their scopes."""

    __slots__ = ("cues", "parts", "scopes", "words")

    def __init__(self, words: list[str], start: int, end: int) -> None:
        self.words = words
        self.cues: list[tuple[int, int, Cue, int]] = []  # each with the number of its part
        self.scopes: list[Scope] = []
        part = Part("stop", start, end)
        self.parts = parts = [part]
        for low, high, cue in _CUES.longest(words, start, end):
            if cue.form != "joiner":
                self.cues.append((low, high, cue, len(parts) - 1))
            elif low == start and cue.kind != "open":
                part.start = high
            else:
                part.end = low
                parts.append(part := Part(cue.kind, high, end))
        for low, high, cue, number in self.cues:
            self._govern(low, high, cue, number)

    def _govern(self, low: int, high: int, cue: Cue, number: int) -> None:
        kind, form = cue
        if form == "none":
            return
        part = self.parts[number]
        forward = form not in ("after", "answer", "suffix")
        backward = form == "after"
        if form in ("either", "adjective") and (high == part.end or self.words[high] in _CLOSERS):
            # "Unchanged since May, a small hematoma" has nothing before the cue for it to be said of.
            opens = part.joiner == "stop" and self._is_empty(part.start, low)
            backward, forward = not opens, opens or (kind in CHANGES and self._is_empty(part.start, low))
        elif kind == "negated" and self._answers_field(low, high, form, number):
            backward, forward = True, forward and not self._is_empty(high, part.end)
            low = part.start if form == "answer" else low
        found: list[tuple[int, int, bool, str]] = []
        if form == "prefix":
            found.append((high, min(high + 1 + (self.words[high : high + 1] == [JOIN]), part.end), True, ""))
        elif form == "suffix":
            found.append((max(low - 1 - (self.words[low - 1] == JOIN), part.start), low, True, ""))
        elif forward:
            found += self._forward(high, kind, form, number)
        if backward:
            found += self._backward(low, kind, number)
        self.scopes += [
            Scope(kind, start, end, low, high, own, given) for start, end, own, given in found if start < end
        ]

    def _is_empty(self, start: int, end: int) -> bool:
        return _FILLERS.issuperset(self.words[start:end])

    def _answers_field(self, low: int, high: int, form: str, number: int) -> bool:
        """True of the cues in "Hemorrhage: none", "Hemorrhage: no acute blood" and "Hemorrhage - no"."""
        part = self.parts[number]
        if part.joiner == "colon":
            return self._is_empty(part.start, low) or (form == "answer" and self._is_empty(high, part.end))
        return (
            part.joiner in ("dash", "open")
            and self._is_empty(part.start, low)
            and self._is_empty(high, part.end)
        )

    def _forward(self, start: int, kind: str, form: str, number: int) -> Iterator[tuple[int, int, bool, str]]:
        parts, given, depth = self.parts, "", 0
        yield start, parts[number].end, True, ""
        waiting = start == parts[number].end  # as in "Denies: fever"
        for later in range(number + 1, len(parts)):
            part = parts[later]
            joiner = part.joiner
            depth += (joiner == "open") - (joiner == "close")
            if joiner == "stop" or depth < 0:
                return
            if waiting:
                pass
            elif joiner == "colon" or (
                later + 1 < len(parts) and parts[later + 1].joiner == "colon" and joiner == "comma"
            ):
                return
            elif joiner in _GIVEN:
                if form == "adjective" and kind not in CHANGES:
                    return
                given = given or joiner
            elif not depth and not self._runs_on(kind, form, number, later):
                return
            elif joiner in ("or", "comma"):
                given = ""
            yield part.start, part.end, waiting or (joiner in _GIVEN and later == number + 1), given
            waiting = waiting and part.start == part.end

    def _runs_on(self, kind: str, form: str, number: int, later: int) -> bool:
        """Whether a scope that began in one part goes on into a later one."""
        part = self.parts[later]
        joiner, words = part.joiner, self.words[part.start : part.end]
        if joiner in ("or", "close") or not words:
            return True
        has_verb = not _VERBS.isdisjoint(words)
        if kind in CHANGES:
            return not has_verb or not self._has_verb(number)
        if form == "adjective" or joiner in ("aside", "dash"):
            return False
        if joiner == "with":
            return form != "preposition" and kind in ("negated", "hypothetical", "other_person")
        if has_verb and (_SEEN.isdisjoint(words) or self._has_verb(number)):
            return False
        return (words[0] not in _OPENERS and form != "verb") or self._or_follows(later)

    def _has_verb(self, number: int) -> bool:
        return not _VERBS.isdisjoint(self.words[self.parts[number].start : self.parts[number].end])

    def _or_follows(self, number: int) -> bool:
        """Whether the part is an item in a list that ends in "or"."""
        denials = {part for _, _, cue, part in self.cues if cue.kind == "negated"}
        for later in range(number, len(self.parts)):
            joiner = self.parts[later].joiner
            if joiner == "or":
                return True
            if joiner in ("stop", "aside", "colon", "with") or later in denials:
                break
        return False

    def _backward(self, end: int, kind: str, number: int) -> Iterator[tuple[int, int, bool, str]]:
        parts = self.parts
        part = parts[number]
        # In "the hematoma, now 2 cm, is unchanged", the subject is some parts back.
        seeking = self._is_empty(part.start, end)
        predicate = not _VERBS.isdisjoint(self.words[part.start : end + 1])
        own, listed, in_label = True, False, False
        while True:
            joiner = part.joiner
            yield part.start, min(part.end, end), own, joiner if joiner in _GIVEN else ""
            if joiner == "stop" or (joiner == "colon" and (in_label or not seeking)):
                return
            number -= 1
            part = parts[number]
            in_label = in_label or joiner == "colon"
            if joiner in _GIVEN or joiner in ("colon", "close"):
                continue
            if part.joiner == "colon" and in_label:
                return
            if seeking and (own or predicate or in_label or kind in CHANGES):
                # A part with no subject of its own speaks of the part just before it, and perhaps of more.
                own = own and self._is_empty(parts[number + 1].start, min(parts[number + 1].end, end))
                if own or predicate or in_label or kind in CHANGES:
                    continue
            own, listed = False, listed or joiner in ("and", "or")
            if self._has_verb(number):
                return
            if joiner == "with":
                goes_on = predicate and kind != "uncertain"
            else:
                opens = self.words[part.start] in _OPENERS and self.words[part.start] != "the"
                goes_on = joiner in ("or", "open") or (
                    listed and joiner in ("and", "comma") and (kind in CHANGES or not opens)
                )
            if not goes_on:
                return
