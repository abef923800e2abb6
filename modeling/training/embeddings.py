"""Word vectors that outlive a training: those that a lead supplies, and those that were learnt."""

from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.text import get_valid_filename

from annotation import audit
from annotation.core.checksums import checksum
from annotation.core.errors import Invalid
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, require_role
from annotation.models import Role, Study
from modeling.core import storage
from modeling.models import VectorFile, Workbench

MAX_VECTOR_BYTES = 8 * 1024**3


def supply_vectors(*, actor: Actor, study: Study, content: "File[Any]") -> VectorFile:
    """Keep a file of vectors for trainings to use. Its content is checked when one does."""
    require_role(actor, study, Role.LEAD)
    if not 0 < content.size <= MAX_VECTOR_BYTES:
        raise Invalid(
            f"A file of vectors must hold something, and at most {MAX_VECTOR_BYTES >> 30} GB.", "vectors"
        )
    sha256 = checksum(content)
    # The ending says how the file is read.
    name = get_valid_filename(f"_{PurePath(content.name or 'vectors').name}")[1:][-100:]
    with transaction.atomic():
        lock(study)
        if same := study.vector_files.filter(checksum=sha256, name=name).first():
            study.vector_files.filter(pk=same.pk).update(supplied_at=timezone.now())
            audit.record(actor, "model.vectors_supplied", study, vectors=same.pk)
            return same
    with storage.saving(study, name, content) as stored, transaction.atomic():
        lock(study)
        vectors = study.vector_files.create(name=name, file=stored, checksum=sha256)
        audit.record(actor, "model.vectors_supplied", study, vectors=vectors.pk)
    return vectors


@transaction.atomic
def discard_if_unused(vectors: VectorFile) -> None:
    lock(vectors.study)
    if not vectors.versions.exists():
        storage.delete_on_commit(vectors.file.name)
        vectors.delete()


@needs_lock
def discard_learnt(study: Study) -> None:
    """Discard the learnt word vectors, since text that they were learnt from has been erased."""
    workbench = Workbench.of(study)
    storage.delete_on_commit(workbench.embeddings.name)
    workbench.embeddings, workbench.text_erased_at = "", timezone.now()
    workbench.save()
