"""The file store."""

import logging
import os
from contextlib import suppress
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from annotation.core.errors import Unavailable
from annotation.core.log_events import event

logger = logging.getLogger(__name__)


class FsyncStorage(FileSystemStorage):
    """A file is on the disk before the database names it, and a write that fails leaves nothing behind."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            with self.open(name, "r+b") as file:
                os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                self.delete(name)
            cause = error.strerror or type(error).__name__
            logger.error("The file store refused a write", extra=event("files.refused", cause=cause))
            raise Unavailable(
                f"The server could not store a file ({cause}). Its disk may be full or read-only. "
                "Tell the operator, and try again once that is mended."
            ) from None
        return name
