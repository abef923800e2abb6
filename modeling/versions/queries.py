"""Finding model versions, and loading them."""

import hashlib
import re
from dataclasses import asdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from annotation.core.errors import Conflict, NotFound
from annotation.models import Study, SuggestionSource
from annotation.studies.queries import text_settings
from modeling.core.errors import as_user_errors
from modeling.ml.presets import PHRASES
from modeling.models import ModelVersion, Workbench
from modeling.rules.queries import current_rules, rulebook_in

if TYPE_CHECKING:
    from modeling.ml.predictor import Trainable


class Damaged(Conflict):
    code = "damaged_model"


def versions_of(study: Study) -> QuerySet[ModelVersion]:
    """The numbered versions, newest first."""
    return _with_rules(study).exclude(number=None).order_by("-number")


def _with_rules(study: Study) -> QuerySet[ModelVersion]:
    versions = study.model_versions.select_related("source", "created_by")
    return versions.defer("labelled_reports", "card", "rulebook")


def sources_on_offer(study: Study) -> QuerySet[SuggestionSource]:
    """The active one, and then the newest first. Rules that have been edited since are left out."""
    outdated = study.model_versions.filter(number=None, source__active=False)
    outdated = outdated.exclude(pk=Workbench.of(study).current_rules_id or 0)
    return study.suggestion_sources.exclude(version__in=outdated).order_by("-active", "-pk")


def active_version(study: Study) -> ModelVersion | None:
    """The active model version, which may be the rules."""
    return _with_rules(study).filter(source__active=True).first()


def version_named(study: Study, name: int | str) -> ModelVersion:
    """Find a version by its number, with or without a "v" in front."""
    digits = str(name).strip().lower().removeprefix("v")
    if (
        digits.isdecimal()
        and len(digits) < 10
        and (found := versions_of(study).filter(number=digits).first())
    ):
        return found
    latest = versions_of(study).first()
    cure = f"The latest is version {latest.number}." if latest else "Train one first."
    raise NotFound(f"This study has no model version {name}. {cure}")


def version_or_rules(study: Study, name: int | str) -> ModelVersion:
    """As `version_named`, but "rules" names the current rules, and "rules-2" those of an earlier time."""
    if not str(name).startswith(PHRASES):
        return version_named(study, name)
    found = current_rules(study) if name == PHRASES else _with_rules(study).filter(source__name=name).first()
    if found is None:
        raise NotFound("This study has no such rules. A lead writes them, or turns them on, under Phrases.")
    return found


def source_named(study: Study, name: str) -> SuggestionSource:
    """By the name that its suggestions carry, by its `address`, or by a version's number."""
    digits, sources = name.removeprefix("outside-"), study.suggestion_sources
    is_address = digits != name and digits.isdecimal() and len(digits) < 10
    if is_address and (found := sources.filter(outside=True, pk=digits).first()):
        return found
    if found := sources.filter(name=name, outside=True).first():
        return found
    if re.fullmatch(rf"v?\d+|{PHRASES}(-\d+)?", name.strip().lower()):
        return version_or_rules(study, name).source
    if found := sources.filter(name=name).first():
        return found
    names = ", ".join(source.name for source in sources_on_offer(study)[:20])
    raise NotFound(f"This study has no such model. {f'It has: {names}.' if names else 'It has none yet.'}")


def version_to_use(study: Study, name: int | str | None = None) -> ModelVersion:
    """The named version, or else the active one."""
    if name is not None:
        return version_or_rules(study, name)
    if active := active_version(study):
        return active
    if outside := study.suggestion_sources.filter(active=True).first():
        raise Conflict(
            f"The active model, {outside.name}, answers elsewhere, so it cannot be run here. "
            "Name one of the study's versions, or the rules."
        )
    if latest := versions_of(study).first():
        raise Conflict(
            f"No model version is active. Activate one, or name one: the latest is {latest.number}."
        )
    raise Conflict(
        f"This study has no model yet. Train one with `overread train {study.slug}`, "
        f"or give it rules: see `overread phrases {study.slug}`."
    )


def file_content(version: ModelVersion) -> bytes:
    return _content(str(version.file), version.checksum, version.number)


def load(version: ModelVersion) -> "Trainable":
    """Load a version's model and cache it. Any but the rules imports the learning libraries."""
    if version.is_rules:
        return _load_rules(version.pk, version.checksum)
    return _load(str(version.file), version.checksum, version.number, version.summary["settings"]["model"])


def preprocessing_of(study: Study) -> dict[str, Any]:
    """How the study prepares text. Its own lists of words are left out, since they may name people."""
    settings = asdict(text_settings(study))
    return {
        "deidentified": settings["deidentify"],
        "replacement": settings["options"]["mode"] if settings["deidentify"] else None,
        "sections": list(settings["sections"]),
    }


def _content(stored: str, checksum: str, number: int | None) -> bytes:
    cure = "Restore it from a backup, activate another version or train again."
    try:
        with default_storage.open(stored) as file:
            content = bytes(file.read())
    except OSError:
        raise Damaged(f"The file of model version {number} is missing or cannot be read. {cure}") from None
    if hashlib.sha256(content).hexdigest() != checksum:
        raise Damaged(f"The file of model version {number} is damaged: its checksum is wrong. {cure}")
    return content


@lru_cache(maxsize=2)
def _load(stored: str, checksum: str, number: int | None, model: str) -> "Trainable":
    content = _content(stored, checksum, number)
    from modeling.ml.kinds import class_of

    with as_user_errors():
        return class_of(model).load(content)


@lru_cache(maxsize=16)
def _load_rules(version_id: int, checksum: str) -> "Trainable":
    """Load stored rules. The checksum keys the cache, since a restored database may reuse the id."""
    from modeling.ml.untrained import rules_model

    return rules_model(rulebook_in(ModelVersion.objects.get(pk=version_id)))
