"""Rules that label a report from the findings that it affirms. They need no labelled reports."""

import hashlib
import json
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Self

from annotation.text.context import Passage
from annotation.text.phrases import phrase_problem
from modeling.ml.data import Task
from modeling.ml.errors import ModelError
from modeling.ml.findings import PRESENT, Finder, Finding, Pattern, Sighting
from modeling.ml.reconciling import reconcile

STARTERS = ("head-ct", "ams")


@dataclass(frozen=True)
class Match:
    """A phrase found in a text. Places are in code points."""

    start: int
    end: int
    shown_start: int  # with `shown_end`, the stretch that takes in the cues too: "no … hemorrhage"
    shown_end: int
    label: str | None  # what it argues for; None if it does not count
    status: (
        str  # "affirmed", "negated", "uncertain", "hypothetical", "historical", "other_person", "resolved"
    )
    change: str
    section: str


@dataclass(frozen=True, repr=False)
class Verdict:
    """One task's label for one report."""

    label: str
    passage: Passage
    sightings: Sequence[tuple[Sighting, str | None]]  # each with the label that it argues for

    @property
    def unsure(self) -> bool:
        """Whether the report hedges, or its mentions argue for different labels."""
        labels = {label for _, label in self.sightings if label}
        return len(labels) > 1 or any(sighting.state == "uncertain" for sighting, _ in self.sightings)

    @property
    def deciding_tokens(self) -> list[int]:
        """The places of the tokens in the mentions that argue for the label."""
        mentions = [sighting.mention for sighting, label in self.sightings if label == self.label]
        return sorted({place for mention in mentions for place in range(mention.start, mention.end)})

    @property
    def matches(self) -> list[Match]:
        """Every phrase found, in the text's order, whether it counts or not."""
        place = self.passage.characters
        found = (
            Match(*place(m.start, m.end), *place(m.first, m.last), label, m.status, m.change, m.section)
            for m, label in ((sighting.mention, label) for sighting, label in self.sightings)
        )
        return sorted(dict.fromkeys(found), key=lambda match: (match.start, match.end))


@dataclass(frozen=True, repr=False)
class Rulebook:
    """A scheme's rules. Where findings argue for several labels of a task, the last in the scheme wins."""

    tasks: tuple[Task, ...] = ()  # those that have rules
    defaults: Mapping[str, str] = field(default_factory=dict)  # by task, for a report in which nothing counts
    findings: tuple[Finding, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.tasks)

    @classmethod
    def of(cls, tasks: Iterable[Mapping[str, Any]], starter: str = "") -> Self:
        """The rules of a scheme's tasks: their labels' `phrases`, and the starter rules that are named.

        A task that has lost a label that the starter rules give goes without them.
        """
        shipped_defaults, shipped = _starter(starter) if starter else ({}, ())
        ruled, defaults, findings, started = [], {}, [], set()
        for task in tasks:
            key = task["key"]
            phrases = {label["code"]: tuple(label.get("phrases", ())) for label in task.get("labels", ())}
            given = {label for finding in shipped for label in finding.labels.get(key, {}).values()}
            if key in shipped_defaults and phrases.keys() >= given | {shipped_defaults[key]}:
                started.add(key)
                defaults[key] = shipped_defaults[key]
            elif any(phrases.values()):
                defaults[key] = min(phrases, key=lambda code: bool(phrases[code]))
            else:
                continue
            ruled.append(Task(key, tuple(phrases)))
            findings += _phrase_findings(key, phrases)
        return cls(tuple(ruled), defaults, (*_for_tasks(shipped, started), *findings))

    def only(self, keys: Iterable[str]) -> Self:
        """The rules of these tasks alone."""
        kept = set(keys)
        tasks = tuple(task for task in self.tasks if task.key in kept)
        return type(self)(
            tasks, {task.key: self.defaults[task.key] for task in tasks}, _for_tasks(self.findings, kept)
        )

    def read(self, text: str | Passage) -> dict[str, Verdict]:
        """The rules' verdict on a text, by task key."""
        passage = Passage(text) if isinstance(text, str) else text
        by_task: dict[str, list[tuple[Sighting, str | None]]] = {task.key: [] for task in self.tasks}
        found = self._sightings(passage)
        passage.drop_parses()
        for number, sightings in found.items():
            for key, labels in self.findings[number].labels.items():
                by_task[key] += [(sighting, labels.get(sighting.state)) for sighting in sightings]
        return {key: Verdict(label, passage, by_task[key]) for key, label in self._decide(found).items()}

    def labels(self, text: str | Passage) -> dict[str, str]:
        """The labels that `read` gives, without the reasons for them."""
        return self._decide(self._sightings(Passage(text) if isinstance(text, str) else text))

    def _sightings(self, passage: Passage) -> dict[int, list[Sighting]]:
        found = self._finder.find(passage)
        reconcile(self.findings, found, passage)
        return found

    def _decide(self, found: Mapping[int, list[Sighting]]) -> dict[str, str]:
        labels = {task.key: self.defaults[task.key] for task in self.tasks}
        ranks: dict[str, int] = {}
        for number, sightings in found.items():
            arguments = self._arguments[number]
            for sighting in sightings:
                for key, label, rank in arguments.get(sighting.state, ()):
                    if rank > ranks.get(key, -1):
                        labels[key], ranks[key] = label, rank
        return labels

    @cached_property
    def _arguments(self) -> list[dict[str, list[tuple[str, str, int]]]]:
        """By finding and state: the task, the label argued for, and that label's place in the scheme."""
        order = {task.key: task.labels for task in self.tasks}
        arguments: list[dict[str, list[tuple[str, str, int]]]] = [{} for _ in self.findings]
        for by_state, finding in zip(arguments, self.findings, strict=True):
            for key, labels in finding.labels.items():
                for state, label in labels.items():
                    by_state.setdefault(state, []).append((key, label, order[key].index(label)))
        return arguments

    def matches(self, text: str) -> dict[str, list[Match]]:
        return {key: verdict.matches for key, verdict in self.read(text).items()}

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.findings)

    @cached_property
    def digest(self) -> str:
        """A hash that is equal for equal rules."""
        return hashlib.sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()

    def to_json(self) -> dict[str, Any]:
        return dict(json.loads(json.dumps(asdict(self))))

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        tasks = tuple(Task(task["key"], tuple(task["labels"])) for task in values["tasks"])
        findings = tuple(map(Finding.from_json, values["findings"]))
        labels = {task.key: set(task.labels) for task in tasks}
        given = [
            (key, label)
            for each in findings
            for key, by_state in each.labels.items()
            for label in by_state.values()
        ]
        if values["defaults"].keys() != labels.keys() or any(
            label not in labels.get(key, ()) for key, label in [*given, *values["defaults"].items()]
        ):
            raise ModelError("The rules give a label that their questions do not have.")
        return cls(tasks, dict(values["defaults"]), findings)


def _phrase_findings(key: str, phrases: Mapping[str, tuple[str, ...]]) -> list[Finding]:
    for phrase in (phrase for listed in phrases.values() for phrase in listed):
        if problem := phrase_problem(phrase):
            raise ModelError(problem)
    return [
        Finding(
            name=f"phrases of {key}", labels={key: dict.fromkeys(PRESENT, code)}, patterns=(Pattern(listed),)
        )
        for code, listed in phrases.items()
        if listed
    ]


def _for_tasks(findings: Sequence[Finding], keys: set[str]) -> tuple[Finding, ...]:
    """The findings that give these tasks a label, and those that they are weighed against."""
    wanted = [finding for finding in findings if keys & finding.labels.keys()]
    names = {name for each in wanted for name in (each.name, *each.follows, *each.explained_by)}
    return tuple(finding.for_tasks(keys) for finding in findings if finding.name in names)


@cache
def _starter(name: str) -> tuple[dict[str, str], tuple[Finding, ...]]:
    if name not in STARTERS:
        raise ModelError(f"There are no starter rules named {name!r}. Choose from {', '.join(STARTERS)}.")
    source = files(__package__).joinpath("starter_rules", f"{name}.toml")
    document = tomllib.loads(source.read_text(encoding="utf-8"))
    findings = (
        Finding.from_json({"name": key, **document.get("every_finding", {}), **values})
        for key, values in document["findings"].items()
    )
    return document["defaults"], tuple(findings)
