"""Weighing a finding's mentions against the rest of a radiology report.

A report describes a finding several times and says only once that it is old or unchanged. So a bare mention
takes its state from the finding's other mentions, from what causes it, and from the impression.
"""

from collections.abc import Mapping, Sequence

from modeling.ml.context import Mention, Passage
from modeling.ml.findings import PRESENT, Finding, Pattern, Sighting

_COMPARED = ("stable", "improving")
_UNSPECIFIC = {"intracranial", "ischemic"}
_REQUESTS = ("indication", "history")


def reconcile(findings: Sequence[Finding], found: Mapping[int, list[Sighting]], passage: Passage) -> None:
    """Change the states of the sightings, which are given by their finding's number."""
    by_name = {findings[number].name: sightings for number, sightings in found.items()}
    for number in sorted(found):
        if findings[number].reconcile and any(each.state in PRESENT for each in found[number]):
            account = _Account(findings[number], found[number], by_name, passage)
            states = [account.revised(each) for each in found[number]]
            for each, state in zip(found[number], states, strict=True):
                each.state = state


class _Account:
    """All that a report says of one finding."""

    def __init__(
        self,
        finding: Finding,
        sightings: list[Sighting],
        others: Mapping[str, list[Sighting]],
        passage: Passage,
    ) -> None:
        self.finding, self.others, self.passage = finding, others, passage
        self.seen = [each for each in sightings if each.mention.section not in _REQUESTS]
        self.is_requested = len(self.seen) < len(sightings)
        self.states = {each.state for each in self.seen}
        self.impression = [each for each in self.seen if each.mention.section == "impression"]
        self.concluded = {each.state for each in self.impression if each.state in PRESENT}

    def revised(self, sighting: Sighting) -> str:
        state, mention = sighting.state, sighting.mention
        if state not in PRESENT:
            return state
        if mention.section in _REQUESTS:
            return "hypothetical"
        if self._pattern(sighting).indirect and state != "acute" and self._signs_are_explained():
            return "overruled"
        if state == "new":
            return "stable" if self.concluded == {"stable"} and _is_stable(self.impression) else state
        if state == "stable" and self._is_first_seen(mention):
            return mention.age or "stated"
        if (state == "stable" or (state == "stated" and self._is_general(mention))) and self._is_ruled_out():
            return "overruled"
        if state in ("stated", "acute"):
            return self._by_impression(state) or self._by_other_mentions(sighting)
        return state

    def _by_impression(self, state: str) -> str:
        """The state that an impression leaves a finding in by not affirming it."""
        if self.concluded:
            return ""
        overall = self.passage.overall
        doubted = (each.mention for each in self.impression if each.state in ("negated", "uncertain"))
        if "normal" in overall or any(map(self._is_plain, doubted)):
            return "overruled"
        if "nothing_acute" in overall:
            return "chronic" if state == "stated" else "stable"
        return ""

    def _by_other_mentions(self, sighting: Sighting) -> str:
        overall = self.passage.overall
        if _is_stable(self.seen) or ("stable" in self.states and "unchanged" in overall):
            return "stable"
        if sighting.state == "acute":
            return "acute"
        denials = [each for each in self.seen if each.state == "negated"]
        if "acute" not in self.states and (
            any(
                each.state in ("chronic", "old") and self._are_one(sighting.mention, each.mention)
                for each in self.seen
            )
            or (
                not self.concluded
                and any(each.mention.age == "acute" and self._is_general(each.mention) for each in denials)
            )
        ):
            return "chronic"
        causes = [each for name in self.finding.follows for each in self.others.get(name, ())]
        is_known = (
            ("stable" in self.states and "no_prior" not in overall)
            or "unchanged" in overall
            or any(
                each.mention.change in ("new", "worse") or self._pattern(each).state == "new"
                for each in denials
            )
            or (_is_stable(causes) and not any(each.state in ("new", "acute") for each in causes))
            or (self.is_requested and "follow_up" in overall)
        )
        return "stable" if is_known else "stated"

    def _signs_are_explained(self) -> bool:
        patterns = ((each.state, self._pattern(each)) for each in self.seen)
        named = {state for state, pattern in patterns if not pattern.indirect and pattern.state in PRESENT}
        if "new" in self.states or not named.isdisjoint(PRESENT):
            return False
        explanations = (each for name in self.finding.explained_by for each in self.others.get(name, ()))
        return "negated" in named or any(each.state in PRESENT for each in explanations)

    def _is_first_seen(self, mention: Mention) -> bool:
        """With no study to compare, "an evolving infarct" is new."""
        if "evolving" not in self.passage.words[mention.first : mention.last]:
            return False
        return "no_prior" in self.passage.overall or "prior" not in self.passage.overall

    def _is_ruled_out(self) -> bool:
        """After "no intracranial hemorrhage", a hematoma was drained, or lies outside the skull."""
        denials = (each.mention for each in self.seen if each.state == "negated")
        return not self.concluded and any(
            self.passage.words[each.start] == "intracranial" and self._is_plain(each) for each in denials
        )

    def _is_plain(self, mention: Mention) -> bool:
        return not mention.age and not mention.change and self._is_general(mention)

    def _is_general(self, mention: Mention) -> bool:
        """True of "no hemorrhage", but not of "no subdural hemorrhage" or "no other hemorrhage"."""
        words = set(self.passage.words[mention.start : mention.end]) - _UNSPECIFIC
        return len(words) <= 1 and not self.passage.makes_exception(mention.start)

    def _are_one(self, bare: Mention, other: Mention) -> bool:
        """Whether two mentions may be of one thing: they differ neither in kind nor in side."""
        words = self.passage.words
        sentences = (self.passage.sentence_at(each.start) for each in (bare, other))
        sides = [{"left", "right"}.intersection(words[each.start : each.end]) for each in sentences]
        same_kind = bare.end - bare.start == 1 or words[bare.start] in words[other.start : other.end]
        return same_kind and (not all(sides) or not sides[0].isdisjoint(sides[1]))

    def _pattern(self, sighting: Sighting) -> Pattern:
        return self.finding.patterns[sighting.pattern[1]]


def _is_stable(sightings: list[Sighting]) -> bool:
    """Whether a mention compares the finding with an earlier study, and finds it no worse."""
    return any(each.mention.change in _COMPARED and each.state in ("stable", "measure") for each in sightings)
