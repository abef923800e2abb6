"""The desk: a report with its questions beside it, on which both reading and adjudicating are done."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.models import Study, Task


@dataclass(frozen=True)
class Option:
    code: str
    name: str
    key: str
    chosen: bool
    # The letters of the readers who gave it.
    readers: list[str]


@dataclass(frozen=True)
class Question:
    task: Task
    options: list[Option]
    suggested: str = ""
    confidence: float | None = None
    by_rules: bool = False


def questions(
    study: Study,
    keys: Sequence[str],
    *,
    chosen: Mapping[str, str] | None = None,
    suggestions: Mapping[str, Mapping[str, Any]] | None = None,
    readers: Sequence[tuple[str, Mapping[str, str]]] = (),
) -> list[Question]:
    asked = []
    for key, task in study.scheme.items():
        if key not in keys:
            continue
        options = [
            Option(
                code,
                name,
                shortcut,
                chosen=(chosen or {}).get(key) == code,
                readers=[letter for letter, answers in readers if answers.get(key) == code],
            )
            for (code, name), shortcut in zip(task.names.items(), _shortcuts(task), strict=True)
        ]
        suggestion = (suggestions or {}).get(key, {})
        label, by_rules = suggestion.get("label", ""), suggestion.get("by_rules", False)
        confidence = None if by_rules else suggestion.get("probabilities", {}).get(label)
        asked.append(Question(task, options, label, confidence, by_rules))
    return asked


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
