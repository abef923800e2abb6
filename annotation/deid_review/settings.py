"""A study's choices about de-identification. They apply to text as it is imported or made again."""

from collections.abc import Iterable
from dataclasses import asdict
from importlib.util import find_spec
from typing import Any

from django.db import transaction

import deid
from annotation import audit
from annotation.core.errors import Invalid, NotAllowed
from annotation.core.locking import lock
from annotation.core.permissions import Actor, is_administrator, require_role
from annotation.models import Role, Study
from annotation.models.imports import seal, unseal
from annotation.studies.queries import text_settings

MAX_TERMS, MAX_TERM_LENGTH = 2000, 200


def deid_settings(study: Study) -> dict[str, Any]:
    return {"deidentify": study.deidentify, **asdict(text_settings(study).options)}


def checked_terms(study: Study) -> tuple[str, ...]:
    """Words that stayed, and that a lead has looked at and found harmless."""
    sealed = study.deid_options.get("sealed_terms")
    return tuple(unseal(sealed.encode()).get("checked", ())) if sealed else ()


def update_deid_settings(*, actor: Actor, study: Study, **changes: Any) -> None:
    """Change de-identification settings. `changes` has keys of `deid_settings`, or `checked`."""
    require_role(actor, study, Role.LEAD)
    if "transformer" in changes:
        name = (changes.pop("transformer") or "").strip() or None
        # This may ask the hub, so the study is not yet locked.
        if name != deid_settings(study)["transformer"]:
            _check_transformer(actor, name)
            changes["transformer"] = name
    _update(actor, study, changes)


@transaction.atomic
def _update(actor: Actor, study: Study, changes: dict[str, Any]) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    before = deid_settings(study) | {"checked": checked_terms(study)}
    after = before | changes
    if after["mode"] not in deid.MODES:
        raise Invalid(f"The mode must be one of: {', '.join(deid.MODES)}.", "mode")
    after["always"], after["never"] = _terms(after["always"], "always"), _terms(after["never"], "never")
    always = {term.casefold() for term in after["always"]}
    if any(term.casefold() in always for term in after["never"]):
        number = next(n for n, term in enumerate(after["never"], 1) if term.casefold() in always)
        raise Invalid(f"Term {number} is also among those always removed. Keep it in one list.", "never")
    # These change no text, so the oldest can make room.
    after["checked"] = _terms(after["checked"][-MAX_TERMS:], "checked")

    if changed := [name for name in before if after[name] != before[name]]:
        study.deidentify = after.pop("deidentify")
        terms = {name: after.pop(name) for name in ("always", "never", "checked")}
        if any(terms.values()):
            # They often name people.
            after["sealed_terms"] = seal(terms).decode()
        study.deid_options = {name: list(v) if isinstance(v, tuple) else v for name, v in after.items()}
        study.save(update_fields=["deidentify", "deid_options"])
        audit.record(actor, "study.deid_changed", study, settings=changed)


def _terms(typed: Iterable[str], field: str) -> tuple[str, ...]:
    terms: dict[str, str] = {}
    for number, term in enumerate(filter(None, (" ".join(line.split()) for line in typed)), 1):
        if len(term) > MAX_TERM_LENGTH:
            raise Invalid(f"Term {number} is over {MAX_TERM_LENGTH} characters. Give one term a line.", field)
        if not any(character.isalnum() for character in term):
            raise Invalid(f"Term {number} has no letter or digit.", field)
        terms.setdefault(term.casefold(), term)
        if len(terms) > MAX_TERMS:
            raise Invalid(f"A list may have {MAX_TERMS:,} terms at most.", field)
    return tuple(terms.values())


def _check_transformer(actor: Actor, name: str | None) -> None:
    if not is_administrator(actor):
        raise NotAllowed(
            "The server loads whatever transformer is named, so only an administrator may set it."
        )
    if name and find_spec("transformers") is None:
        raise Invalid("A transformer needs Overread's [transformers] extra. Install it first.", "transformer")
    if name:
        try:
            deid.check_transformer(name)
        except deid.TransformerError as error:
            raise Invalid(str(error), "transformer") from None
