"""Bundles, out and in. Workers make and read them, since that takes the learning libraries."""

from collections.abc import Iterable
from typing import IO, Any

from django.core.files import File
from django.db import transaction

from annotation import audit
from annotation.core.checksums import checksum
from annotation.core.errors import Conflict, Invalid, NotFound
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, require_role
from annotation.jobs.services import enqueue
from annotation.models import Job, Role, Study
from annotation.text import tokens
from modeling.core import job_kinds, storage
from modeling.models import ModelVersion
from modeling.sharing.queries import vocabulary_of, why_not_shareable

MAX_BUNDLE_BYTES = 1024**3


def review_vocabulary(*, actor: Actor, study: Study, version: ModelVersion) -> list[str]:
    require_role(actor, study, Role.LEAD)
    words = vocabulary_of(version)
    audit.record(actor, "model.vocabulary_viewed", study, version=version.number)
    return words


@allow_closed()
def request_bundle(*, actor: Actor, study: Study, version: ModelVersion, strike: Iterable[str] = ()) -> Job:
    """Ask for a model bundle. `strike` are words of the vocabulary that it must not hold."""
    require_role(actor, study, Role.LEAD)
    if reason := why_not_shareable(version):
        raise Conflict(reason)
    # The words may be names, so they are kept, and given to the job, as their places in the vocabulary.
    places = {word: place for place, word in enumerate(vocabulary_of(version))}
    struck = set()
    for position, word in enumerate(strike, 1):
        known = [places[each] for each in map(tokens.normalise, tokens.split(word)) if each in places]
        if not known:
            raise Invalid(f"Word {position} of those to strike out is not in the vocabulary.", "strike")
        struck.update(known)
    with transaction.atomic():
        lock(study)
        version.refresh_from_db(fields=["bundle"])
        storage.delete_on_commit(version.bundle.name)
        version.bundle, version.struck_words = "", sorted(struck)
        version.save(update_fields=["bundle", "struck_words"])
        audit.record(actor, "model.bundle_requested", study, version=version.number, struck=len(struck))
        return enqueue(
            actor=actor,
            study=study,
            title=f"Bundling version {version.number}",
            kind=job_kinds.MAKE_BUNDLE,
            arguments={"version": version.number},
            key=f"source {version.source_id} bundle",
        )


def open_bundle(*, actor: Actor, study: Study, version: ModelVersion) -> tuple[str, IO[bytes]]:
    """A name for the file, and its content."""
    require_role(actor, study, Role.LEAD)
    if reason := why_not_shareable(version):
        raise Conflict(reason)
    try:
        content = version.bundle.storage.open(version.bundle.name) if version.bundle.name else None
    except OSError:
        content = None
    if content is None:
        raise NotFound("This version has no bundle yet. Review its vocabulary, and make one.")
    audit.record(actor, "model.bundle_downloaded", study, version=version.number)
    return f"{study.slug}-v{version.number}.zip", content


def request_import(*, actor: Actor, study: Study, content: "File[Any]") -> Job:
    """Import a bundle as a version, scored on this study's dev labels but not activated."""
    require_role(actor, study, Role.LEAD)
    if not 0 < content.size <= MAX_BUNDLE_BYTES:
        raise Invalid(f"A bundle is a zip file of at most {MAX_BUNDLE_BYTES >> 30} GB.", "bundle")
    sha256 = checksum(content)
    with storage.saving(study, "bundle.zip", content) as stored, transaction.atomic():
        job = enqueue(
            actor=actor,
            study=study,
            title="Importing a bundle",
            kind=job_kinds.IMPORT_BUNDLE,
            arguments={"file": stored, "checksum": sha256},
        )
        audit.record(actor, "model.import_requested", study, job=job.pk)
    return job
