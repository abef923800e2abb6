"""Which words of a sentence each cue governs. cues.toml describes the forms of cue and the joiners."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotation.text.context.phrases import PhraseIndex
from annotation.text.context.sizes import change_in_size
from annotation.text.context.words import DATA, JOIN, word_set

CHANGES = frozenset({"new", "worse", "stable", "improving", "resolved", "known"})

_CUES = PhraseIndex(
    [
        (phrase, (kind, form))
        for kind, forms in DATA["cues"].items()
        for form, phrases in forms.items()
        for phrase in phrases
    ]
    + [(phrase, (joiner, "joiner")) for joiner, phrases in DATA["joiners"].items() for phrase in phrases]
)
_VERBS, _SEEN, _OPENERS, _CLOSERS = map(word_set, ("verbs", "seen", "openers", "closers"))
_DETERMINERS, _PARTICULARS = word_set("determiners"), word_set("particulars")
# By a cue's kind or form, the words at which its scope ends even within a part, and the word after
# which they do not: "a history of being found down", "without evidence that she fell".
_ENDERS = {
    "other_person": (word_set("patient"), ""),
    "historical": (word_set("arrivals"), "being"),
    "preposition": (word_set("subjects"), "that"),
}
_EVENTS, _THRESHOLDS = word_set("events"), word_set("thresholds")
_FILLERS = word_set("fillers") | _VERBS | _SEEN | {JOIN}
_STOPS, _GIVEN, _WITH = ("stop", "subject"), ("place", "given"), ("with", "implies")
# A longer sentence may have lost its punctuation, so in it a scope goes only some tokens into any one part.
_LONG_SENTENCE, _FURTHEST = 50, 14
_LONGEST_FIELD = 12


@dataclass(slots=True)
class Part:
    """A stretch of a sentence between commas, conjunctions and the like."""

    joiner: str  # the kind that opens it; "stop" for the first
    start: int
    end: int


@dataclass(slots=True)
class Cue:
    kind: str
    form: str
    start: int
    end: int
    part: int


@dataclass(slots=True)
class Scope:
    """Some words that a cue governs. A cue has a scope in each part that it reaches."""

    cue: Cue
    start: int
    end: int
    own: bool = True  # whether this is the part that the cue is chiefly said of
    given: str = ""  # the joiner, if the words are taken for granted, as in "no shift from the hematoma"


class Parse:
    """One sentence's parts, its cues, and their scopes."""

    __slots__ = ("cues", "parts", "reach", "scopes", "words")

    def __init__(self, words: list[str], start: int, end: int) -> None:
        part = Part("stop", start, end)
        self.words, self.parts = words, [part]
        self.reach = _FURTHEST if end - start > _LONG_SENTENCE else _LONG_SENTENCE
        self.cues: list[Cue] = []
        self.scopes: list[Scope] = []
        for low, high, (kind, form) in _CUES.longest(words, start, end):
            if form != "joiner":
                self.cues.append(Cue(kind, form, low, high, len(self.parts) - 1))
            elif low == start and kind != "open":
                part.start = high
            else:
                part.end = low
                self.parts.append(part := Part(kind, high, end))
        for cue in self.cues:
            if cue.kind == "former_size":
                cue.kind = change_in_size(words[start : cue.start], words[cue.start : end])
                cue.form = cue.form if cue.kind else "none"
            if cue.form != "none":
                self.scopes += self._scopes(cue)

    def _scopes(self, cue: Cue) -> Iterator[Scope]:
        form, words, part = cue.form, self.words, self.parts[cue.part]
        if form == "prefix":
            yield Scope(cue, cue.end, min(cue.end + 1 + (words[cue.end : cue.end + 1] == [JOIN]), part.end))
        elif form == "suffix":
            yield Scope(cue, max(cue.start - 1 - (words[cue.start - 1] == JOIN), part.start), cue.start)
        elif form == "time":
            yield from self._clause(cue)
        elif form == "after" or (form in ("either", "adjective") and self._ends_phrase(cue)):
            # In "Unchanged since May, a hematoma" and "Not seen: blood", nothing stands before the cue.
            alone = self._is_empty(part.start, cue.start)
            if alone and (part.joiner in _STOPS or cue.kind in CHANGES):
                yield from self._forward(cue)
            yield from self._backward(cue)
        else:
            if cue.kind == "negated" and part.joiner in ("colon", "dash", "open") and self._is_answer(cue):
                yield from self._backward(cue, answers=True)
                if self._is_empty(cue.end, part.end) or self._next_joiner(cue.part) == "colon":
                    return
            if form != "answer":
                yield from self._forward(cue)

    def _next_joiner(self, number: int) -> str:
        return self.parts[number + 1].joiner if number + 1 < len(self.parts) else ""

    def _ends_phrase(self, cue: Cue) -> bool:
        part = self.parts[cue.part]
        if cue.end < part.end:
            return self.words[cue.end] in _CLOSERS
        # In "no new or larger bleed", "new" is the first of two adjectives.
        is_paired = self._next_joiner(cue.part) in ("and", "or") and self.words[cue.start - 1] not in _FILLERS
        return not is_paired or cue.kind == "negated"

    def _is_empty(self, start: int, end: int) -> bool:
        return _FILLERS.issuperset(self.words[start:end])

    def _has_verb(self, part: Part) -> bool:
        return not _VERBS.isdisjoint(self.words[part.start : part.end])

    def _is_answer(self, cue: Cue) -> bool:
        """True of the cues in "Hemorrhage: none", "Hemorrhage: no acute blood" and "Hemorrhage - no"."""
        part = self.parts[cue.part]
        first, last = self._is_empty(part.start, cue.start), self._is_empty(cue.end, part.end)
        if part.joiner != "colon":
            return first and last and cue.part > 0
        is_short = cue.start - self.parts[0].start <= _LONGEST_FIELD
        return first or (cue.form == "answer" and last and is_short)

    def _forward(self, cue: Cue) -> Iterator[Scope]:
        parts, given, depth = self.parts, "", 0
        start, waiting = cue.end, True  # "Denies: fever" waits a part for its first word
        for number in range(cue.part, len(parts)):
            part = parts[number]
            if number > cue.part:
                joiner, start = part.joiner, part.start
                depth += (joiner == "open") - (joiner == "close")
                if joiner in _STOPS or depth < 0:
                    return
                if joiner in _GIVEN:
                    if cue.form == "adjective" or (not waiting and self._is_only_the_site(cue, number)):
                        return
                    given = given or joiner
                elif not ((waiting and joiner != "aside") or depth or self._runs_on(cue, number)):
                    return
                elif joiner in ("or", "comma", "implies"):
                    given = ""
            if start == part.end:
                continue
            end = min(part.end, start + self.reach)
            if rule := _ENDERS.get(cue.kind) or _ENDERS.get(cue.form):
                enders, unless_after = rule
                places = (place for place in range(start, end) if self.words[place] in enders)
                end = next((place for place in places if self.words[place - 1] != unless_after), end)
            yield Scope(cue, start, end, waiting or (bool(given) and number == cue.part + 1), given)
            if end < part.end:
                return
            waiting = False

    def _is_only_the_site(self, cue: Cue, number: int) -> bool:
        """True of the infarct in "new blood within the infarct", but not in "new growth of the infarct"."""
        return cue.kind in ("new", "worse") and self.words[self.parts[number - 1].end] != "of"

    def _runs_on(self, cue: Cue, number: int) -> bool:
        """Whether a scope that has come this far goes on into the numbered part."""
        parts = self.parts
        joiner, words = parts[number].joiner, self.words[parts[number].start : parts[number].end]
        if joiner == "colon" or (joiner == "comma" and self._next_joiner(number) == "colon"):
            return False
        if joiner in ("or", "close") or not words:
            return True
        has_verb = not _VERBS.isdisjoint(words)
        if cue.kind in CHANGES:
            # "Stable hematoma with mild mass effect" says both are stable; resolution is not passed on so.
            passes = cue.kind != "resolved" or joiner in ("and", "comma")
            return passes and not (has_verb and self._has_verb(parts[cue.part]))
        if cue.form == "adjective" or joiner in ("aside", "dash"):
            return False
        if joiner in _WITH:
            # In "a lesion without edema consistent with a scar", it is the lesion that is the scar.
            stops = cue.form == "preposition" and (
                joiner == "with" or "with" in self.words[parts[number - 1].end : parts[number].start]
            )
            return not stops and cue.kind in ("negated", "hypothetical", "other_person")
        if words[0] in _EVENTS and cue.form != "verb":
            return False
        if has_verb and (_SEEN.isdisjoint(words) or self._has_verb(parts[cue.part])):
            return False
        ends_list = joiner == "and" and number > cue.part + 1 and parts[number - 1].joiner == "comma"
        within_list = words[0] in _THRESHOLDS and joiner == self._next_joiner(number) == "comma"
        states = (
            (cue.form == "verb" and not self._lists_adjectives(cue))
            or words[0] in _DETERMINERS
            or (words[0] in _OPENERS and not ends_list and not within_list)
            or (cue.kind == "negated" and not _PARTICULARS.isdisjoint(words))
        )
        return not states or self._or_follows(number)

    def _lists_adjectives(self, cue: Cue) -> bool:
        """True of "not displaced, compressed, dilated", but not of "not eating, weak, confused"."""
        rest = self.parts[cue.part + 1 :]
        is_list = len(rest) > 1 and all(self._is_empty(part.start + 1, part.end) for part in rest)
        return is_list and self.words[self.parts[cue.part].end - 1].endswith("ed")

    def _or_follows(self, number: int) -> bool:
        """Whether the numbered part is an item in a list that ends in "or"."""
        denials = {cue.part for cue in self.cues if cue.kind == "negated"}
        for later in range(number, len(self.parts)):
            joiner = self.parts[later].joiner
            if joiner == "or":
                return True
            if joiner in (*_STOPS, *_WITH, "aside", "colon") or later in denials:
                break
        return False

    def _backward(self, cue: Cue, *, answers: bool = False) -> Iterator[Scope]:
        parts, number = self.parts, cue.part
        part = parts[number]
        end = part.start if answers else cue.start
        # In "the hematoma, now 2 cm, is unchanged" the cue's own part has no subject, so one is sought.
        seeks = self._is_empty(part.start, end)
        has_verb = not _VERBS.isdisjoint(self.words[part.start : end + 1])
        # Three items make a list even with no "and": "blood, edema, mass effect were not seen".
        listed = has_verb and number > 1 and part.joiner == parts[number - 1].joiner == "comma"
        own, in_name = True, False
        while True:
            joiner = part.joiner
            if part.start < end:
                start = max(part.start, end - self.reach)
                yield Scope(cue, start, end, own, joiner if joiner in _GIVEN else "")
                if start > part.start:
                    return
            if joiner in _STOPS or (joiner == "colon" and (in_name or not seeks)):
                return
            was_empty = self._is_empty(part.start, end)
            number -= 1
            part, end = parts[number], parts[number].end
            in_name = in_name or joiner == "colon"
            if joiner in (*_GIVEN, "colon", "close"):
                continue
            if in_name and part.joiner == "colon":
                return
            own = own and was_empty
            if seeks and (own or has_verb or in_name or cue.kind in CHANGES):
                continue
            own, listed = False, listed or joiner in ("and", "or")
            if not self._runs_back(cue, number, listed, has_verb):
                return

    def _runs_back(self, cue: Cue, number: int, listed: bool, has_verb: bool) -> bool:
        """Whether a scope that has come this far goes back into the numbered part."""
        part, following = self.parts[number : number + 2]
        joiner, words = following.joiner, self.words[part.start : part.end]
        if self._has_verb(part):
            return False
        if joiner in _WITH:
            return has_verb and cue.kind != "uncertain"
        if joiner in ("and", "comma") and listed:
            # In "small infarcts in the pons and left thalamus are not seen", the list is one of places.
            is_place = (
                "in" in words or part.joiner == "place" or (number > 0 and not _PARTICULARS.isdisjoint(words))
            )
            return cue.kind in CHANGES or is_place or _OPENERS.isdisjoint(words[:1])
        return joiner in ("or", "open")

    def _clause(self, cue: Cue) -> Iterator[Scope]:
        """A time dates the whole of a statement: "he was admitted last winter and became confused"."""
        parts = self.parts
        part = parts[cue.part]
        opens = self._is_empty(parts[0].start, cue.start)
        tells = opens or part.joiner == "subject" or not _VERBS.isdisjoint(self.words[part.start : cue.end])
        first = last = cue.part
        while first and self._continues_statement(first, cue):
            first -= 1
        while (joiner := self._next_joiner(last)) not in ("", "stop"):
            if joiner == "comma" and not opens:
                goes_on = tells and self._is_item(last + 1)
            else:
                goes_on = tells or joiner in (*_GIVEN, "or", "open", "close")
            if not goes_on:
                break
            last += 1
        yield Scope(cue, parts[first].start, cue.start)
        yield Scope(cue, cue.end, parts[last].end)

    def _is_item(self, number: int) -> bool:
        return not self._has_verb(self.parts[number]) and self._next_joiner(number) not in ("", "stop")

    def _continues_statement(self, number: int, cue: Cue) -> bool:
        part = self.parts[number]
        if part.joiner in ("comma", "dash", "colon"):
            return number == cue.part and self._is_empty(part.start, cue.start)
        if part.joiner == "subject":
            return self.words[self.parts[number - 1].end] == "when"
        return part.joiner != "stop" and not (part.joiner == "and" and self._has_verb(part))
