"""Checks of what people send, shared by every door."""

from collections.abc import Collection, Mapping

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from annotation.core.errors import Invalid, NotFound
from annotation.models import Study
from annotation.questions import Value, Values
from annotation.questions.base import titles_with_keys
from annotation.questions.conditions import Refused, checked_answers

MAX_NOTE_LENGTH = 2000


def check_answers(
    study: Study,
    answers: Values,
    asked: Collection[str],
    optional: Collection[str] = (),
    standing: Mapping[str, str] | None = None,
) -> dict[str, Value]:
    """The answers in their one form. Each task that is asked and applies needs one, unless it is optional."""
    try:
        return checked_answers(study.questions, answers, asked, optional, standing)
    except Refused as refusal:
        raise Invalid(str(refusal), f"answers.{refusal.key}") from None


def check_task_keys(study: Study, keys: Collection[str], field: str) -> None:
    for key in keys:
        if key not in study.scheme:
            listed = titles_with_keys(study.questions.values())
            raise Invalid(f"There is no question “{key}”. The questions are: {listed}.", field)


def clean_note(note: str) -> str:
    note = note.replace("\r\n", "\n").replace("\0", "").strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise Invalid(f"A note may have {MAX_NOTE_LENGTH:,} characters at most.", "note")
    return note


def refuse_nul_in(path: str) -> None:
    """Refuse a value that holds a NUL character, on which PostgreSQL would fail."""
    if "\0" in path:
        raise NotFound("There is nothing at this address.")


def check_model(instance: Model) -> None:
    try:
        instance.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        if field == NON_FIELD_ERRORS:
            raise Invalid(messages[0]) from None
        raise Invalid(f"{field}: {messages[0]}", field) from None


def save_changes(instance: Model, wanted: Mapping[str, object], allowed: Collection[str]) -> list[str]:
    """Save the fields that changed, and return their names."""
    if unknown := set(wanted) - set(allowed):
        raise Invalid(f"“{min(unknown)}” cannot be changed here.", min(unknown))
    changed = [name for name, value in wanted.items() if getattr(instance, name) != value]
    if changed:
        for name in changed:
            setattr(instance, name, wanted[name])
        check_model(instance)
        instance.save(update_fields=changed)
    return changed
