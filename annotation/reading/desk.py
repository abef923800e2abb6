"""The desk: a report with its questions beside it, on which both reading and adjudicating are done."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from annotation.models import Study, Task
from annotation.questions import BadAnswer, Values
from annotation.questions.conditions import labels_of


@dataclass(frozen=True)
class Option:
    """A label to choose or, beside a field, an answer that somebody else gave."""

    code: str
    name: str
    key: str = ""
    chosen: bool = False
    # The letters of the readers who gave it.
    readers: Sequence[str] = ()
    suggested: bool = False
    confidence: float | None = None


@dataclass(frozen=True)
class Question:
    task: Task
    options: list[Option]
    by_rules: bool = False
    # The answer on record as it is typed, "" for none, or None for "not stated".
    typed: str | None = ""
    # As JSON for the page's script: the question on the page that it depends on, and the labels that show it.
    condition: str = ""
    # Whether the suggesting model quoted words that are not in the report.
    unquoted: bool = False

    @property
    def template(self) -> str:
        return f"desk/questions/{self.task.question.kind}.html"


def questions(
    study: Study,
    keys: Sequence[str],
    *,
    chosen: Values | None = None,
    suggestions: Mapping[str, Mapping[str, Any]] | None = None,
    readers: Sequence[tuple[str, Mapping[str, str]]] = (),
) -> list[Question]:
    """`readers` pairs each reader's letter with their stored labels."""
    own, asked = labels_of(study.questions, chosen or {}), []
    for key, task in study.scheme.items():
        if key not in keys:
            continue
        suggestion = (suggestions or {}).get(key, {})
        given = [(letter, labels[key]) for letter, labels in readers if key in labels]
        by_rules = suggestion.get("by_rules", False)
        suggested = _suggested_label(task, suggestion)
        if task.names:
            chances = suggestion.get("probabilities", {})
            # Rules, and an outside model that gave only a label, store a 1 that is no probability.
            chances = {} if by_rules or set(chances.values()) <= {0, 1} else chances
            options = _labels(task, own.get(key), given, suggested, chances)
        else:
            options = _offers(task, given, suggested)
        typed = _as_typed(task, own[key]) if key in own else ""
        unquoted = suggestion.get("unquoted", False)
        asked.append(Question(task, options, by_rules, typed, _condition(study, key, keys), unquoted))
    return asked


def _suggested_label(task: Task, suggestion: Mapping[str, Any]) -> str | None:
    try:
        return task.question.encode(suggestion["label"]) if suggestion else None
    except BadAnswer:  # The scheme has changed since it was suggested.
        return None


def _labels(
    task: Task,
    own: str | None,
    given: Sequence[tuple[str, str]],
    suggested: str | None,
    chances: Mapping[str, float],
) -> list[Option]:
    def holds(label: str | None, code: str) -> bool:
        return label is not None and code in (task.question.codes(label) or [""])

    listed = list(zip(task.names, task.names.values(), _shortcuts(task), strict=True))
    if task.question.takes_several:
        # An empty form is no answer, so "none" must be said too.
        listed.append(("", "None of these", "" if "0" in _shortcuts(task) else "0"))
    return [
        Option(
            code,
            name,
            shortcut,
            chosen=holds(own, code),
            readers=[letter for letter, label in given if holds(label, code)],
            suggested=holds(suggested, code),
            confidence=chances.get(code),
        )
        for code, name, shortcut in listed
    ]


def _offers(task: Task, given: Sequence[tuple[str, str]], suggested: str | None) -> list[Option]:
    return [
        Option(
            _as_typed(task, label) or "",
            task.question.display(label),
            readers=[letter for letter, each in given if each == label],
            suggested=label == suggested,
        )
        for label in dict.fromkeys([*(label for _, label in given), *filter(None, [suggested])])
    ]


def _as_typed(task: Task, label: str) -> str | None:
    value = task.question.decode(label)
    return None if value is None else str(value)


def _condition(study: Study, key: str, keys: Sequence[str]) -> str:
    """A parent that is not on the page is settled, so the question then depends on what that depends on."""
    while condition := study.scheme[key].question.show_if:
        if (key := condition.task) in keys:
            return json.dumps(asdict(condition))
    return ""


def _shortcuts(task: Task) -> list[str]:
    # Someone who knows the scheme as 0, 1, 2 must not get label 0 by pressing 1.
    if all(code in set("0123456789") for code in task.names):
        return list(task.names)
    return [str(number) if number < 10 else "" for number in range(1, len(task.names) + 1)]


def script_data(
    study: Study, marks: Sequence[Mapping[str, Any]], highlights: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    titles = {key: task.title for key, task in study.scheme.items()}
    return {"highlights": highlights or {}, "marks": marks, "titles": titles}


def highlights(suggestions: Mapping[str, Mapping[str, Any]] | None) -> dict[str, dict[str, Any]]:
    """A suggestion's highlights, by kind and then by task, for the page's script."""
    by_kind = {
        kind: {key: task[kind] for key, task in (suggestions or {}).items() if task.get(kind)}
        for kind in ("attention", "evidence")
    }
    return {kind: tasks for kind, tasks in by_kind.items() if tasks}
