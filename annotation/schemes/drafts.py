"""A scheme as the editor holds it, where keys and codes may be blank and are then made from the words.

A draft is a list of tasks. Its conditions point at a task and its labels by their places, counted from 0.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

from django.utils.text import slugify

from annotation.core.errors import Invalid
from annotation.formats.table import column_key
from annotation.questions import DEFAULT_KIND, KINDS
from annotation.schemes import MAX_LABELS, MAX_TASKS, RESERVED_KEYS

Draft = list[dict[str, Any]]
# Longer names are cut by REDCap, and leave Stata no room for a suffix.
_KEY_LENGTH = 26
# Whichever comes first, these are coded as an analyst would assume.
_ZERO_AND_ONE = [("no", "yes"), ("absent", "present"), ("false", "true"), ("negative", "positive")]


def draft_of(tasks: Sequence[Mapping[str, Any]], start: int = 0) -> Draft:
    """`start` is the place of the first of them in the draft that they will join."""
    places = {task["key"]: place for place, task in enumerate(tasks)}
    draft = [dict(task) for task in tasks]
    for task in draft:
        if condition := task.get("show_if"):
            parent = places[condition["task"]]
            codes = [label["code"] for label in tasks[parent]["labels"]]
            task["show_if"] = {"task": start + parent, "labels": list(map(codes.index, condition["labels"]))}
    return draft


def parse(sent: str) -> Draft:
    """A draft of the right shape. What it says is checked later, by `check_tasks`."""
    try:
        draft: Draft = json.loads(sent, parse_constant=str)
        json.dumps(draft, ensure_ascii=False).encode()
        if isinstance(draft, list) and len(draft) <= 2 * MAX_TASKS and all(_fits(t, draft) for t in draft):
            return draft
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise Invalid("The questions did not arrive whole. Reload the page.")


def _fits(task: dict[str, Any], draft: Draft) -> bool:
    labels, condition = task["labels"], task.get("show_if")
    texts = [task["key"], task["title"], *(label[part] for label in labels for part in ("code", "name"))]
    if condition and not all(draft[condition["task"]]["labels"][place] for place in condition["labels"]):
        return False
    return (
        all(isinstance(text, str) for text in texts)
        and len(labels) <= 2 * MAX_LABELS
        and task.get("kind", DEFAULT_KIND) in KINDS
        and (not condition or condition["task"] in range(len(draft)))
    )


def tasks_of(draft: Draft, saved: Mapping[str, Collection[str]]) -> list[dict[str, Any]]:
    """The draft with its blanks filled. `saved` gives the study's present codes by key.

    Nothing new takes a saved key or code, since it would inherit the answers of what it replaced.
    """
    taken = set(map(column_key, [*RESERVED_KEYS, *saved, *(task["key"] for task in draft)]))
    tasks = []
    for given in draft:
        key = given["key"].strip() or _new_name(given["title"], "question", taken)
        kind = KINDS[given.get("kind", DEFAULT_KIND)]
        settings = {name: given[name] for name in kind.settings if given.get(name) not in (None, "")}
        labels = _coded(given["labels"], saved.get(key, ()), kind.categorical) if kind.fewest_labels else []
        tasks.append({"key": key, "title": given["title"], "kind": kind.kind, "labels": labels, **settings})
    for task, given in zip(tasks, draft, strict=True):
        if condition := given.get("show_if"):
            parent = tasks[condition["task"]]
            labels = [label for place, label in enumerate(parent["labels"]) if place in condition["labels"]]
            task["show_if"] = {"task": parent["key"], "labels": [x["code"] for x in labels if x["code"]]}
    for task in tasks:
        task["labels"] = [label for label in task["labels"] if label["code"]]
    return tasks


def _coded(labels: list[dict[str, Any]], saved: Collection[str], numbered: bool) -> list[dict[str, Any]]:
    """A row that is wholly blank keeps its blank code."""
    used = {*saved, *(label["code"].strip() for label in labels)} - {""}
    names = {label["name"].strip().casefold() for label in labels} - {""}
    pair = next((pair for pair in _ZERO_AND_ONE if names >= set(pair) and not used), ())
    numbers = (str(number) for number in count(len(pair)) if str(number) not in used)
    taken = set(map(column_key, used))

    def code(name: str) -> str:
        if not name:
            return ""
        if not numbered:
            return _new_name(name, "option", taken)
        return str(pair.index(name)) if name in pair else next(numbers)

    return [{**x, "code": x["code"].strip() or code(x["name"].strip().casefold())} for x in labels]


def _new_name(words: str, fallback: str, taken: set[str]) -> str:
    """A name from the first of the words, which joins those `taken`."""
    stem = slugify(words.replace("/", " ")).replace("-", "_")
    if not stem[:1].isalpha():
        stem = f"{fallback}_{stem}".rstrip("_")
    if len(stem) > _KEY_LENGTH:
        stem = stem[: _KEY_LENGTH + 1].rsplit("_", 1)[0][:_KEY_LENGTH]
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    name = next(name for name in names if column_key(name) not in taken)
    taken.add(column_key(name))
    return name
