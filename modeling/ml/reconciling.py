"""Weighing a finding's mentions against the rest of a radiology report.

A report describes a finding several times and says only once that it is old or unchanged. So a bare mention
takes its state from the finding's other mentions, from what causes it, and from the impression.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from annotation.text.context import Mention, Passage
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
    """All that a report says of one finding. Each question is answered once, however many the mentions."""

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
        self.denials = [each for each in self.seen if each.state == "negated"]
        self.impression = [each for each in self.seen if each.mention.section == "impression"]
        self.concluded = {each.state for each in self.impression if each.state in PRESENT}

    def revised(self, sighting: Sighting) -> str:
        state, mention = sighting.state, sighting.mention
        if state not in PRESENT:
            return state
        if mention.section in _REQUESTS:
            return "hypothetical"
        if self._pattern(sighting).indirect and state != "acute" and self._signs_are_explained:
            return "overruled"
        if self._pattern(sighting).needs_cause and state == "stated" and not self._causes:
            return "overruled"
        if state == "new":
            return "stable" if self._is_concluded_stable else state
        if state == "stable" and self._is_first_seen(mention):
            return mention.age or "stated"
        if (state == "stable" or (state == "stated" and self._is_general(mention))) and self._is_ruled_out:
            return "overruled"
        if state == "stated" and self._is_general(mention) and self._is_denied_later(mention):
            return "overruled"
        return self._of_bare_mention(state, mention) if state in ("stated", "acute") else state

    def _of_bare_mention(self, state: str, mention: Mention) -> str:
        """The state of a mention that is not compared with an earlier study."""
        if self._impression_denies:
            return "overruled"
        if not self.concluded and "nothing_acute" in self.passage.overall:
            return "chronic" if state == "stated" else "stable"
        if self._is_compared_stable:
            return "stable"
        if state == "acute":
            return state
        if "acute" not in self.states and (self._acute_is_denied or self._is_called_old(mention)):
            return "chronic"
        return "stable" if self._is_known else state

    @cached_property
    def _impression_denies(self) -> bool:
        doubted = (each.mention for each in self.impression if each.state in ("negated", "uncertain"))
        return not self.concluded and ("normal" in self.passage.overall or any(map(self._is_plain, doubted)))

    @cached_property
    def _is_concluded_stable(self) -> bool:
        return self.concluded == {"stable"} and _is_stable(self.impression)

    @cached_property
    def _is_compared_stable(self) -> bool:
        return _is_stable(self.seen) or ("stable" in self.states and "unchanged" in self.passage.overall)

    @cached_property
    def _is_ruled_out(self) -> bool:
        """After "no intracranial hemorrhage", a hematoma was drained, or lies outside the skull."""
        return not self.concluded and any(
            self.passage.words[each.mention.start] == "intracranial" and self._is_plain(each.mention)
            for each in self.denials
        )

    def _is_denied_later(self, mention: Mention) -> bool:
        """In "Suspected stroke. No infarct", a mention on no side is the reason for the study."""
        return not self.concluded and mention.start < self._last_plain_denial and not self._side(mention)

    @cached_property
    def _last_plain_denial(self) -> int:
        """Where the sentence with the last plain denial of the finding starts."""
        places = (each.mention.start for each in self.denials if self._is_plain(each.mention))
        return max((self.passage.sentence_at(place).start for place in places), default=0)

    @cached_property
    def _causes(self) -> list[Sighting]:
        causes = (each for name in self.finding.follows for each in self.others.get(name, ()))
        return [each for each in causes if each.state in PRESENT]

    @cached_property
    def _acute_is_denied(self) -> bool:
        denied = (each.mention for each in self.denials if each.mention.age == "acute")
        return not self.concluded and any(map(self._is_general, denied))

    @cached_property
    def _is_known(self) -> bool:
        """Whether the report implies that an earlier study showed the finding, as "no new bleed" does."""
        overall, causes = self.passage.overall, self._causes
        return (
            "unchanged" in overall
            or ("stable" in self.states and "no_prior" not in overall)
            or (self.is_requested and "follow_up" in overall)
            or any(each.mention.change in ("new", "worse") for each in self.denials)
            or any(self._pattern(each).state == "new" for each in self.denials)
            or (_is_stable(causes) and not any(each.state in ("new", "acute") for each in causes))
        )

    @cached_property
    def _signs_are_explained(self) -> bool:
        patterns = ((each.state, self._pattern(each)) for each in self.seen)
        named = {state for state, pattern in patterns if not pattern.indirect and pattern.state in PRESENT}
        if "new" in self.states or not named.isdisjoint(PRESENT):
            return False
        explanations = (each for name in self.finding.explained_by for each in self.others.get(name, ()))
        return "negated" in named or any(each.state in PRESENT for each in explanations)

    @cached_property
    def _old_words(self) -> dict[str, set[str]]:
        """The words of the mentions that are old or chronic, by their side."""
        words: dict[str, set[str]] = {}
        for mention in (each.mention for each in self.seen if each.state in ("chronic", "old")):
            words.setdefault(self._side(mention), set()).update(
                self.passage.words[mention.start : mention.end]
            )
        return words

    def _is_called_old(self, mention: Mention) -> bool:
        """Whether an old mention may be of the same thing: it differs neither in side nor in kind."""
        kind, side = self.passage.words[mention.start], self._side(mention)
        return any(
            (not side or not other or side == other) and (mention.end - mention.start == 1 or kind in words)
            for other, words in self._old_words.items()
        )

    def _side(self, mention: Mention) -> str:
        sentence = self.passage.sentence_at(mention.start)
        sides = {"left", "right"}.intersection(self.passage.words[sentence.start : sentence.end])
        return sides.pop() if len(sides) == 1 else ""

    def _is_first_seen(self, mention: Mention) -> bool:
        """Whether a finding is new because there is no study to compare, as with "an evolving infarct"."""
        if "evolving" not in self.passage.words[mention.first : mention.last]:
            return False
        return "no_prior" in self.passage.overall or "prior" not in self.passage.overall

    def _is_plain(self, mention: Mention) -> bool:
        return not mention.age and not mention.change and self._is_general(mention)

    def _is_general(self, mention: Mention) -> bool:
        """True of "no hemorrhage", but not of "no subdural hemorrhage" or "no other hemorrhage"."""
        words = set(self.passage.words[mention.start : mention.end]) - _UNSPECIFIC
        return len(words) <= 1 and not self.passage.makes_exception(mention.start)

    def _pattern(self, sighting: Sighting) -> Pattern:
        return self.finding.patterns[sighting.pattern[1]]


def _is_stable(sightings: list[Sighting]) -> bool:
    """Whether a mention compares the finding with an earlier study, and finds it no worse."""
    return any(each.mention.change in _COMPARED and each.state in ("stable", "measure") for each in sightings)
