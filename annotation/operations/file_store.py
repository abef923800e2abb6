"""The mark by which every host knows that it has the same file store as the others."""

import secrets
from pathlib import Path

from django.conf import settings
from django.db import transaction

from annotation.core.atomic_files import atomic_write
from annotation.core.errors import UserError
from annotation.models import Installation


def _mark() -> Path:
    return Path(settings.MEDIA_ROOT) / ".overread-store"


@transaction.atomic
def require_shared() -> None:
    """Check that this host sees the same file store as the others, by a mark that the first one left."""
    installation = Installation.objects.select_for_update().get()
    if not installation.file_store_id:
        installation.file_store_id = secrets.token_hex(16)
        installation.save(update_fields=["file_store_id"])
        put_mark()
        return
    try:
        found, cause = _mark().read_bytes().strip(), "it is another installation's"
    except OSError as error:
        found, cause = b"", error.strerror or "it cannot be read"
    if found != installation.file_store_id.encode():
        raise UserError(
            f"{settings.MEDIA_ROOT} is not the file store that this database uses ({_mark().name}: {cause}). "
            "Set OVERREAD_FILES to the folder that all hosts share. If the files were moved here without "
            f"that one, write {installation.file_store_id} in {_mark()}."
        )


def put_mark() -> None:
    if not (store_id := Installation.objects.get().file_store_id):
        return
    try:
        _mark().parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(_mark()) as file:
            file.write(store_id.encode())
    except OSError as error:
        raise UserError(
            f"The file store {settings.MEDIA_ROOT} cannot be written ({error.strerror}). "
            "Set OVERREAD_FILES to a folder that you can write to."
        ) from None
