"""The backup file. Every later version must read what this one writes.

It is a zip: `tables/NAME.jsonl`, `files/PATH`, perhaps `secret.keys`, then `manifest.json`, which lists them
with their checksums, and `manifest.mac`, a keyed hash of the manifest.
"""

import hashlib
import hmac
import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from annotation.core import keys
from annotation.core.checksums import checksum
from annotation.core.errors import UserError

FORMAT = 1
FILES, KEYS = "files/", "secret.keys"
_MANIFEST, _MAC, _BLOCK = "manifest.json", "manifest.mac", 1 << 20
# Is given a sentence about the stage that begins.
Progress = Callable[[str], None]


@dataclass
class Manifest:
    version: str
    made_at: str
    migrations: list[list[str]]
    key_fingerprint: str
    key_ids: list[str]
    # By name: {"columns", "rows", "last_id"}.
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    sha256: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def files(self) -> list[str]:
        return [name.removeprefix(FILES) for name in self.sha256 if name.startswith(FILES)]

    def summary(self) -> dict[str, Any]:
        return {
            "made_at": self.made_at,
            "version": self.version,
            "studies": self.tables["annotation_study"]["rows"],
            "reports": self.tables["annotation_report"]["rows"],
            "rows": sum(table["rows"] for table in self.tables.values()),
            "files": len(self.files),
            "with_keys": KEYS in self.sha256,
        }


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


def blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _BLOCK), b"")


def _mac(held: keys.Keys, manifest: bytes) -> bytes:
    return held.digest("backup", hashlib.sha256(manifest).hexdigest()).hex().encode()


class BackupWriter:
    def __init__(self, archive: zipfile.ZipFile, manifest: Manifest) -> None:
        self._archive, self.manifest = archive, manifest

    def add(self, name: str, data: Iterable[bytes], *, compress: bool = False) -> None:
        self._archive.compression = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as entry:
            for block in data:
                digest.update(block)
                entry.write(block)
        self.manifest.sha256[name] = digest.hexdigest()


@contextmanager
def writing(file: IO[bytes], manifest: Manifest) -> Iterator[BackupWriter]:
    with zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        yield BackupWriter(archive, manifest)
        listing = json.dumps(asdict(manifest), indent=1).encode()
        archive.writestr(_MANIFEST, listing)
        archive.writestr(_MAC, _mac(keys.load(), listing))


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _MAC in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def from_later_version(path: Path) -> UserError:
    return UserError(f"{path} was made by a later version of Overread. Upgrade this one, then restore it.")


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    """Report any error from a corrupt zip or manifest as a damaged backup."""
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        LookupError,
        ValueError,
        TypeError,
        RuntimeError,
    ):
        raise UserError(
            f"{path} is damaged, cut off, or not an Overread backup. Nothing was restored. "
            "Copy it again as it was made, or use another backup."
        ) from None


class BackupReader:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        with _as_damage(path):
            self._archive = zipfile.ZipFile(file)
            self._listing, self._mac = self._archive.read(_MANIFEST), self._archive.read(_MAC)
            listed = json.loads(self._listing)
            if listed["format"] > FORMAT:
                raise from_later_version(path)
            self.manifest = Manifest(**listed)

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(name)

    def own_keys(self) -> keys.Keys | None:
        with _as_damage(self.path):
            if KEYS not in self.manifest.sha256:
                return None
            return keys.parse(self._archive.read(KEYS).decode(), self.path)

    def verify(self, held: keys.Keys) -> None:
        with _as_damage(self.path):
            if not hmac.compare_digest(self._mac, _mac(held, self._listing)):
                raise ValueError
            for name, expected in self.manifest.sha256.items():
                with self.open(name) as entry:
                    if checksum(entry) != expected:
                        raise ValueError


@contextmanager
def reading(path: Path) -> Iterator[BackupReader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(
            f"{path} cannot be read ({error.strerror}). Name a file made by `overread backup`."
        ) from None
    with file:
        yield BackupReader(path, file)
