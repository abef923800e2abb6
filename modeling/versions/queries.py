"""Finding model versions, and loading them."""

import hashlib
from dataclasses import asdict
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from annotation.core.errors import Conflict, NotFound
from annotation.models import Study, SuggestionSource
from annotation.studies.queries import text_settings
from modeling.core.errors import as_user_errors
from modeling.models import ModelVersion

if TYPE_CHECKING:
    from modeling.ml.model import Model


class Damaged(Conflict):
    code = "damaged_model"


def versions_of(study: Study) -> QuerySet[ModelVersion]:
    """Newest first."""
    versions = study.model_versions.select_related("source", "created_by").order_by("-number")
    return versions.defer("labelled_reports", "card")


def active_version(study: Study) -> ModelVersion | None:
    return versions_of(study).filter(source__active=True).first()


def version_named(study: Study, name: int | str) -> ModelVersion:
    """By its number, with or without a "v" in front."""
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


def source_named(study: Study, name: str) -> SuggestionSource:
    """A version's source or an outside model, by its `address`."""
    digits = name.removeprefix("outside-")
    if digits == name:
        return version_named(study, name).source
    known = digits.isdecimal() and len(digits) < 10
    if known and (found := study.suggestion_sources.filter(outside=True, pk=digits).first()):
        return found
    raise NotFound("This study has no such outside model.")


def address(source: SuggestionSource) -> str:
    """How URLs name a source. An outside model's own name may hold any character."""
    return f"outside-{source.pk}" if source.outside else source.name


def made_elsewhere(source: SuggestionSource) -> bool:
    """Then the study cannot know which of its reports the model has seen."""
    return source.outside or source.version.imported


def version_to_use(study: Study, name: int | str | None = None) -> ModelVersion:
    """The named version, or else the active one."""
    if name is not None:
        return version_named(study, name)
    if active := active_version(study):
        return active
    if latest := versions_of(study).first():
        raise Conflict(
            f"No model version is active. Activate one, or name one: the latest is {latest.number}."
        )
    raise Conflict(f"This study has no model yet. Train one with `overread train {study.slug}`.")


def file_content(version: ModelVersion) -> bytes:
    return _content(str(version.file), version.checksum, version.number)


def load(version: ModelVersion) -> "Model":
    """This imports the learning libraries. The model stays in memory for the worker's next job."""
    return _load(str(version.file), version.checksum, version.number)


def preprocessing_of(study: Study) -> dict[str, Any]:
    """How the study prepares text. Its own lists of words are left out, since they may name people."""
    settings = asdict(text_settings(study))
    return {
        "deidentified": settings["deidentify"],
        "replacement": settings["options"]["mode"] if settings["deidentify"] else None,
        "sections": list(settings["sections"]),
    }


def _content(stored: str, checksum: str, number: int) -> bytes:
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
def _load(stored: str, checksum: str, number: int) -> "Model":
    content = _content(stored, checksum, number)
    from modeling.ml import files

    with as_user_errors():
        return files.load(content)
