"""Telling audit events as sentences, with names in place of ids. The wording is in `sentences.toml`."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from django.db.models import Model

from annotation.models import AuditEvent, Batch, Job, Release, Study, SuggestionSource, User

# Details that hold an id, with the row's field that names it and how that is written.
_NAMED: dict[str, tuple[type[Model], str, str]] = {
    "user": (User, "username", "{}"),
    "batch": (Batch, "name", "“{}”"),
    "release": (Release, "name", "{}"),
    "source": (SuggestionSource, "name", "“{}”"),
    "job": (Job, "title", "“{}”"),
}
_TASK_KEYS = ("task", "tasks", "added", "removed")
_CODES = ("kind", "method", "reason", "settings", "step")
_PLAINER = {"mended": "fixed", "served": "given to a reader", "dev": "validation", "train": "training"}
_FIELD = re.compile(r"\{(\w+)(?::([^}]+))?\}")
_PART = re.compile(rf"\[(?P<optional>[^\]]*)\]|{_FIELD.pattern}")


@cache
def wordings() -> dict[str, str]:
    topics = tomllib.loads(files(__package__).joinpath("sentences.toml").read_text(encoding="utf-8"))
    return {f"{topic}.{name}": wording for topic, named in topics.items() for name, wording in named.items()}


def title_of(event: str) -> str:
    words = re.split(r"[_ ]", event.replace(".", ": ").replace("scheme:", "questions:"))
    return " ".join(_PLAINER.get(word, word) for word in words).capitalize()


def sentences(study: Study | None, events: Sequence[AuditEvent]) -> list[str]:
    """A sentence for each event. Anything that has since been erased is called by its number."""
    tasks = {key: f"“{task.title}”" for key, task in study.scheme.items()} if study else {}
    words: dict[str, Callable[[Any], str]] = {
        **dict.fromkeys(_TASK_KEYS, lambda key: tasks.get(key, str(key))),
        **dict.fromkeys(_CODES, lambda code: str(code).replace("oidc", "single sign-on").replace("_", " ")),
        "split": lambda split: _PLAINER.get(split, str(split)),
        **{detail: _namer(detail, events) for detail in _NAMED},
    }
    return [_sentence(event, words) for event in events]


def _namer(detail: str, events: Sequence[AuditEvent]) -> Callable[[Any], str]:
    model, field, form = _NAMED[detail]
    ids = {pk for event in events if isinstance(pk := event.details.get(detail), int)}
    names = dict(model._base_manager.filter(pk__in=ids).values_list("pk", field))
    return lambda pk: form.format(names[pk]) if names.get(pk) else f"no. {pk}"


def _sentence(event: AuditEvent, words: Mapping[str, Callable[[Any], str]]) -> str:
    facts = {**event.details, "actor": event.actor_name or "The operator", "person": event.actor_name}

    def write(name: str, noun: str | None = None) -> str:
        value = facts.get(name)
        if noun in ("?", "!"):
            return ""
        if noun:
            count = len(value) if isinstance(value, list) else value
            return f"{count:,} {noun}{'s' * (count != 1)}" if isinstance(count, int) else f"some {noun}s"
        return ", ".join(map(words.get(name, str), value if isinstance(value, list) else [value]))

    def fill(part: re.Match[str]) -> str:
        if (optional := part["optional"]) is None:
            return write(part[2], part[3])
        holds = all(bool(facts.get(name)) != (noun == "!") for name, noun in _FIELD.findall(optional))
        return _FIELD.sub(lambda field: write(field[1], field[2]), optional) if holds else ""

    if wording := wordings().get(event.event):
        return _PART.sub(fill, wording)
    details = "; ".join(f"{name.replace('_', ' ')}: {write(name):.60}" for name in event.details)
    return (
        f"{title_of(event.event)}, by {event.actor_name or 'the operator'}{f' ({details})' * bool(details)}."
    )
