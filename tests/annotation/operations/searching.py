"""Looking for planted strings in bytes, files and archives."""

import base64
import gzip
import io
import zipfile
from contextlib import suppress

import pyarrow.parquet


def _views(data):
    """The bytes, and all that is packed in them."""
    yield data
    if data.startswith(b"PK\x03\x04") and zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from _views(archive.read(name))
    elif data.startswith(b"\x1f\x8b\x08"):
        yield from _views(gzip.decompress(data))
    elif data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        yield str(pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()).encode()


def _in_base64(text):
    """However it is aligned: Celery's messages and a backup's bytes are written so."""
    for shift in range(3):
        whole = text[shift : shift + (len(text) - shift) // 3 * 3]
        yield base64.b64encode(whole)


def found_in(data, planted):
    """In any case, in UTF-8, -16 or -32, or in base64."""
    found = set()
    for view in _views(data):
        folded = view.replace(b"\0", b"").lower()
        for text in planted:
            encoded = [form for case in (text, text.lower()) for form in _in_base64(case.encode())]
            if text.lower().encode() in folded or any(form in view for form in encoded):
                found.add(text)
    return found


def found_under(folder, planted):
    """By file, its name included."""
    found = {}
    for path in folder.rglob("*"):
        # A running server's files come and go.
        with suppress(FileNotFoundError, IsADirectoryError):
            if hits := found_in(path.read_bytes(), planted) | found_in(path.name.encode(), planted):
                found[path.relative_to(folder).as_posix()] = hits
    return found
