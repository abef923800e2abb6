"""Finding what the rules look for in a report, and the state that each mention leaves it in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from annotation.text.context import HISTORICAL, Mention, Passage
from annotation.text.context.phrases import PhraseIndex
from annotation.text.context.sentences import Sentence
from modeling.ml.errors import ModelError

# The states in which a finding is there today.
PRESENT = (
    "new",  # or worse
    "acute",
    "stated",  # with no word of its age or of change
    "stable",  # or improving, or already known
    "chronic",
)
STATES = (
    *PRESENT,
    "vague",  # words such as "ischemic change", which mean nothing acute unless called acute or new
    "measure",  # words such as "the ventricles", which tell something only if said to have changed
    "old",
    "overruled",  # by the rest of the report
    *("historical", "resolved", "uncertain", "hypothetical", "other_person", "negated"),
)
NEAR = 9  # tokens
_CHANGE_STATES = {"new": "new", "worse": "new", "stable": "stable", "improving": "stable", "known": "stable"}
_CONDITIONS = ("near", "requires", "unless", "unless_beside")
_IGNORE = -1


@dataclass(frozen=True)
class Pattern:
    phrases: tuple[str, ...]
    near: tuple[str, ...] = ()  # one of these must be within NEAR tokens, in the same sentence
    requires: tuple[str, ...] = ()  # one of these must be in the sentence
    unless: tuple[str, ...] = ()  # none of these may be in the sentence
    unless_beside: tuple[str, ...] = ()  # none of these may be in the same part of the sentence
    state: str = "stated"  # what the phrases imply if the sentence gives no age or change
    indirect: bool = False  # a sign, which does not count if the finding is denied by name or explained
    needs_cause: bool = False  # a weak sign, which counts only beside a finding that this one follows

    def __post_init__(self) -> None:
        if self.state not in STATES:
            raise ModelError(f"The rules name an unknown state, {self.state!r}.")


@dataclass(frozen=True)
class Finding:
    """A finding with its phrases. Among findings of one name, a phrase does not match inside a longer one."""

    name: str
    labels: Mapping[str, Mapping[str, str]]  # by task, the label that each state argues for
    patterns: tuple[Pattern, ...]
    ignore: tuple[str, ...] = ()  # longer phrases that mean something else
    skip_sections: tuple[str, ...] = ()
    reconcile: bool = False  # whether a bare mention takes its state from the rest of the report
    follows: tuple[str, ...] = ()  # findings that cause it: if they are stable, so is a bare mention of it
    explained_by: tuple[str, ...] = ()  # findings that account for its indirect signs

    def __post_init__(self) -> None:
        if unknown := {state for by_state in self.labels.values() for state in by_state} - set(STATES):
            raise ModelError(f"The rules name an unknown state, {min(unknown)!r}.")

    def for_tasks(self, keys: set[str]) -> Self:
        return replace(self, labels={key: labels for key, labels in self.labels.items() if key in keys})

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        patterns = tuple(Pattern(**_with_tuples(pattern)) for pattern in values["patterns"])
        return cls(**_with_tuples(values) | {"patterns": patterns})


def _with_tuples(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}


@dataclass(slots=True)
class Sighting:
    mention: Mention
    state: str
    pattern: tuple[int, int]  # the number of the finding, and of its pattern


class Finder:
    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        patterns = [
            (number, place, pattern)
            for number, finding in enumerate(findings)
            for place, pattern in [(_IGNORE, Pattern(finding.ignore)), *enumerate(finding.patterns)]
        ]
        self._phrases = PhraseIndex(
            (phrase, (number, place)) for number, place, pattern in patterns for phrase in pattern.phrases
        )
        # Each list of conditions is known by a bit, so that one pass over a sentence serves every pattern.
        lists = dict.fromkeys(getattr(pattern, role) for _, _, pattern in patterns for role in _CONDITIONS)
        bits = {phrases: bool(phrases) << number for number, phrases in enumerate(lists)}
        self._conditions = PhraseIndex((phrase, bit) for phrases, bit in bits.items() for phrase in phrases)
        self._bits = {
            (number, place): needs
            for number, place, pattern in patterns
            if any(needs := [bits[getattr(pattern, role)] for role in _CONDITIONS])
        }

    def find(self, passage: Passage) -> dict[int, list[Sighting]]:
        """The mentions of each finding that has any, by the finding's number."""
        found: dict[int, list[Sighting]] = {}
        taken: dict[str, tuple[int, int]] = {}  # by name, the latest match
        surroundings = None
        for start, end, patterns in sorted(self._phrases.every(passage.words), key=_longest_first):
            if not surroundings or start >= surroundings.sentence.end:
                surroundings = _Surroundings(passage, passage.sentence_at(start), self._conditions)
            sentence = surroundings.sentence
            mention, claimed = None, None
            for key in patterns:
                number, place = key
                finding = self._findings[number]
                latest = taken.get(finding.name)
                if number == claimed or (latest and end <= latest[1] and latest != (start, end)):
                    continue
                if place != _IGNORE:
                    if sentence.section in finding.skip_sections:
                        continue
                    if key in self._bits and not surroundings.meet(start, end, *self._bits[key]):
                        continue
                    mention = mention or passage.mention(start, end)
                    state = _state(mention, finding.patterns[place].state)
                    found.setdefault(number, []).append(Sighting(mention, state, key))
                taken[finding.name], claimed = (start, end), number
        return found


def _longest_first(match: tuple[int, int, object]) -> tuple[int, int]:
    return match[0], -match[1]


class _Surroundings:
    """The phrases in one sentence that patterns' conditions ask about."""

    __slots__ = ("_bits", "_conditions", "_matches", "_passage", "sentence")

    def __init__(self, passage: Passage, sentence: Sentence, conditions: PhraseIndex[int]) -> None:
        self._passage, self.sentence, self._conditions = passage, sentence, conditions
        self._matches: list[tuple[int, int, int]] | None = None
        self._bits = 0

    def meet(self, start: int, end: int, near: int, requires: int, unless: int, unless_beside: int) -> bool:
        if self._matches is None:
            first, self._matches = self.sentence.start, []
            for low, high, bits in self._conditions.every(self._passage.words[first : self.sentence.end]):
                self._matches.append((first + low, first + high, lists := sum(bits)))
                self._bits |= lists
        if self._bits & unless or ~self._bits & (near | requires):
            return False
        if not near and not self._bits & unless_beside:
            return True
        is_near = not near
        for low, high, lists in self._matches:
            if lists & unless_beside and self._in_one_part(min(low, start), max(low, start)):
                return False
            if lists & near and start - NEAR < high and low < end + NEAR:
                is_near = True
        return is_near

    def _in_one_part(self, first: int, second: int) -> bool:
        between = (part for part in self._passage.parse(self.sentence).parts if first < part.start <= second)
        return all(part.joiner in ("place", "given", "colon", "open") for part in between)


def _state(mention: Mention, implied: str) -> str:
    if mention.flags and not (mention.flags == HISTORICAL and mention.age == "old"):
        return mention.status
    if implied == "measure":
        return "new" if mention.change == "worse" else implied
    if implied == "vague" and mention.age != "acute" and (mention.change != "new" or mention.age):
        return implied
    if mention.flags:
        return "old"
    if implied == "new" and mention.change == "known":
        return implied
    change = _CHANGE_STATES.get(mention.change)
    if change == "stable" and (mention.age or implied) == "chronic":
        return "chronic"
    return change or mention.age or implied
