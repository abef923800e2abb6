"""Receiving uploads without their plain text ever reaching the disk."""

import hashlib
import tempfile
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from annotation.core.errors import Invalid, UserError
from annotation.formats import limits
from annotation.formats.sealed import SealedWriter
from annotation.importing.uploads import SealedFile
from annotation.web.idempotency import repeated_form
from annotation.web.pages import StudyRequest


class SealedUpload(UploadedFile):
    def __init__(self, sealed: SealedFile, sha256: str) -> None:
        super().__init__(sealed.stream, sealed.name, size=sealed.size)
        self.sealed, self.sha256 = sealed, sha256


class SealingHandler(FileUploadHandler):
    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.writer = SealedWriter(tempfile.TemporaryFile())  # noqa: SIM115 - the request closes its files
        self.digest = hashlib.sha256()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.writer.write(raw_data)
        self.digest.update(raw_data)

    def file_complete(self, file_size: int) -> SealedUpload:
        self.writer.finish()
        self.writer.stream.seek(0)
        sealed = SealedFile(self.file_name or "upload", self.writer.stream, self.writer.key, file_size)
        return SealedUpload(sealed, self.digest.hexdigest())


def read_files(request: HttpRequest) -> None:
    """Read the body, or say why it cannot be taken."""
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdigit() and int(length) > limits.UPLOAD_BYTES:
        raise Invalid(
            f"An upload may be {limits.in_words(limits.UPLOAD_BYTES)} at most. Compress the file, "
            "split it, or have the operator run `overread import`."
        )
    try:
        request.FILES  # noqa: B018 - reads the body
    except TooManyFilesSent:
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        raise Invalid(f"An upload may have {most} files at most. Put them in a zip.") from None
    except OSError:
        raise UserError("The upload was cut off, or the server's disk is full. Try again.") from None


def receives_uploads(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Decorates an upload page, inside `study_page`. It checks CSRF and repeats, which both read the body."""

    @csrf_exempt
    @wraps(view)
    def receiving(request: StudyRequest, **arguments: Any) -> HttpResponseBase:
        request.upload_handlers = [SealingHandler(request)]
        read_files(request)
        return repeated_form(request) or csrf_protect(view)(request, **arguments)

    return receiving
