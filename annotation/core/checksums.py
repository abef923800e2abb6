import hashlib
from typing import IO


def checksum(file: IO[bytes]) -> str:
    """The SHA-256 of the whole file."""
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
