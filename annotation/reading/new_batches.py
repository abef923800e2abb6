"""Making a batch's row. Every way of putting reports before readers starts here."""

from collections.abc import Sequence
from typing import Any

from annotation.core.errors import Invalid
from annotation.core.permissions import Actor, as_user, members_holding
from annotation.core.validation import check_model
from annotation.models import Batch, Role, Study


def create_batch(actor: Actor, study: Study, **fields: Any) -> Batch:
    batch = new_batch(study, created_by=as_user(actor), **fields)
    batch.save()
    return batch


def new_batch(study: Study, **fields: Any) -> Batch:
    """Build and validate a batch, without saving it."""
    batch = Batch(study=study, **{"readers": study.readers, "method": Batch.Method.CHOSEN, **fields})
    batch.name = batch.name or f"Batch {study.batches.count() + 1}"
    check_batch(study, batch)
    return batch


def check_batch(study: Study, batch: Batch, allowed_before: Sequence[int] = ()) -> None:
    check_model(batch)
    annotators = {member.user_id for member in members_holding(study, Role.ANNOTATOR)}
    if not set(batch.allowed_readers) <= {*annotators, *allowed_before}:
        raise Invalid("Only the study's annotators can read a batch.", "allowed_readers")
    if batch.kind == Batch.Kind.READING and 0 < len(set(batch.allowed_readers)) < batch.readers:
        raise Invalid(
            f"Each report needs {batch.readers} readers, so allow at least that many.", "allowed_readers"
        )
