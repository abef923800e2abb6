"""Finding what the rules look for in a report, and the state that each mention leaves it in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from modeling.ml.context import HISTORICAL, Mention, Passage
from modeling.ml.context.phrases import PhraseIndex
from modeling.ml.errors import ModelError

# "new" takes in worse, "stable" takes in improving, and "stated" is said of a mention with no age or change.
PRESENT = ("new", "acute", "stated", "stable", "chronic")
# A "vague" mention, such as "ischemic change", means nothing acute unless it is called acute or new.
STATES = (
    *PRESENT,
    "vague",
    "old",
    "historical",
    "resolved",
    "uncertain",
    "hypothetical",
    "other_person",
    "negated",
)
NEAR = 9  # tokens
_CHANGE_STATES = {"new": "new", "worse": "new", "stable": "stable", "improving": "stable"}
_IGNORE = -1


@dataclass(frozen=True)
class Pattern:
    phrases: tuple[str, ...]
    near: tuple[str, ...] = ()  # one of these must be within NEAR tokens, in the same sentence
    requires: tuple[str, ...] = ()  # one of these must be in the sentence
    unless: tuple[str, ...] = ()  # none of these may be in the sentence
    unless_beside: tuple[str, ...] = ()  # none of these may be in the same part of the sentence
    state: str = "stated"  # what the phrases imply if the sentence gives no age or change

    def __post_init__(self) -> None:
        if self.state not in STATES:
            raise ModelError(f"The rules name an unknown state, {self.state!r}.")


@dataclass(frozen=True)
class Finding:
    """Among findings of one name, a phrase does not match within a longer one."""

    name: str
    labels: Mapping[str, Mapping[str, str]]  # by task, the label that each state argues for
    patterns: tuple[Pattern, ...]
    ignore: tuple[str, ...] = ()  # longer phrases that mean something else
    skip_sections: tuple[str, ...] = ()
    reconcile: bool = False  # whether a bare mention takes its state from the rest of the report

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
        self._phrases = PhraseIndex(
            (phrase, (finding.name, number, place))
            for number, finding in enumerate(findings)
            for place, phrases in [
                (_IGNORE, finding.ignore),
                *enumerate(each.phrases for each in finding.patterns),
            ]
            for phrase in phrases
        )
        self._conditions = {
            (number, place): PhraseIndex(
                (phrase, role)
                for role in ("near", "requires", "unless", "unless_beside")
                for phrase in getattr(pattern, role)
            )
            for number, finding in enumerate(findings)
            for place, pattern in enumerate(finding.patterns)
            if pattern.near or pattern.requires or pattern.unless or pattern.unless_beside
        }

    def find(self, passage: Passage) -> Iterator[tuple[Finding, list[Sighting]]]:
        """Each finding that the passage mentions, with its mentions."""
        found: defaultdict[int, list[Sighting]] = defaultdict(list)
        taken: dict[str, tuple[int, int]] = {}
        for start, end, entries in sorted(self._phrases.every(passage.words), key=lambda m: (m[0], -m[1])):
            sentence = passage.sentence_at(start)
            mention, claimed = None, _IGNORE
            for name, number, place in entries:
                last = taken.get(name)
                if number == claimed or (last and end <= last[1] and last != (start, end)):
                    continue
                finding = self._findings[number]
                if place != _IGNORE:
                    if end > sentence.end or sentence.section in finding.skip_sections:
                        continue
                    conditions = self._conditions.get((number, place))
                    if conditions and not _meets(finding.patterns[place], conditions, passage, start, end):
                        continue
                    mention = mention or passage.mention(start, end)
                    state = _state(mention, finding.patterns[place].state)
                    found[number].append(Sighting(mention, state, (number, place)))
                taken[name], claimed = (start, end), number
        for number, sightings in found.items():
            if self._findings[number].reconcile:
                _reconcile(sightings, passage)
            yield self._findings[number], sightings


def _meets(pattern: Pattern, conditions: PhraseIndex[str], passage: Passage, start: int, end: int) -> bool:
    sentence = passage.sentence_at(start)
    is_near, has_required = not pattern.near, not pattern.requires
    for low, high, roles in conditions.every(passage.words[sentence.start : sentence.end]):
        low, high = low + sentence.start, high + sentence.start
        if "unless" in roles or (
            "unless_beside" in roles and _same_part(passage, min(low, start), max(low, start))
        ):
            return False
        is_near = is_near or ("near" in roles and start - NEAR < high and low < end + NEAR)
        has_required = has_required or "requires" in roles
    return is_near and has_required


def _same_part(passage: Passage, first: int, second: int) -> bool:
    parts = passage.parse(passage.sentence_at(first)).parts
    return all(
        part.joiner in ("place", "given", "colon", "open") for part in parts if first < part.start <= second
    )


def _state(mention: Mention, implied: str) -> str:
    if mention.flags and not (mention.flags == HISTORICAL and mention.age == "old"):
        return mention.status
    if implied == "vague" and mention.age != "acute" and (mention.change != "new" or mention.age):
        return "vague"
    if mention.flags:
        return "old"
    change = _CHANGE_STATES.get(mention.change)
    if change == "stable" and "chronic" in (mention.age, implied):
        return "chronic"
    return change or mention.age or implied


def _reconcile(sightings: list[Sighting], passage: Passage) -> None:
    """A report describes a finding several times, and says only once that it is old or unchanged."""
    if not any(sighting.state in ("stated", "acute") for sighting in sightings):
        return
    denied = [sighting.mention for sighting in sightings if sighting.state == "negated"]
    states = {sighting.state for sighting in sightings}
    overall = passage.overall
    concluded = any(each.state in PRESENT and each.mention.section == "impression" for each in sightings)
    stated = acute = ""
    if (
        "stable" in states
        or "unchanged" in overall
        or any(each.change in ("new", "worse") for each in denied)
    ):
        stated = "stable"
        acute = "stable" if "stable" in states else ""
    if "acute" not in states and (
        states & {"chronic", "old"}
        or ("nothing_acute" in overall and not concluded)
        or any(each.age == "acute" and not concluded for each in denied)
    ):
        stated = "chronic"
    for sighting in sightings:
        sighting.state = {"stated": stated, "acute": acute}.get(sighting.state) or sighting.state
