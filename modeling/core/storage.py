"""Model files and word vectors, kept through Django's storage API."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import InterfaceError, OperationalError, transaction

from annotation.models import Study


@contextmanager
def saving(study: Study, name: str, content: "File[Any]") -> Iterator[str]:
    """Store a file and yield its name. The file is deleted if the block fails to record it."""
    stored = default_storage.save(f"studies/{study.pk}/models/{secrets.token_hex(8)}-{name}", content)
    try:
        yield stored
    except (InterfaceError, OperationalError):
        # A commit whose reply was lost may have gone through, and its row would then need the file.
        raise
    except BaseException:
        default_storage.delete(stored)
        raise


def delete_on_commit(stored: str | None) -> None:
    if stored:
        transaction.on_commit(partial(default_storage.delete, stored), robust=True)
