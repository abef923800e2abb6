"""Backing up a running installation, at whatever migration its database has reached."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from annotation.core import keys, timeouts
from annotation.core.atomic_files import atomic_write
from annotation.core.errors import UserError
from annotation.operations.backups import archive, tables
from annotation.operations.backups.archive import BackupWriter, Manifest, Progress
from annotation.operations.migration_state import MigrationState

_ATTEMPTS = 5
# A session's key opens its account, and must not be had from a backup. A kept reply may hold one.
_LEFT_EMPTY = {"django_session", "annotation_idempotentrequest"}


class _FileWent(Exception):
    """A file that the snapshot may name was deleted before it could be copied."""


def make_backup(path: Path, *, with_keys: bool = False, progress: Progress = lambda stage: None) -> Manifest:
    try:
        _check_destination(path)
        for _ in range(_ATTEMPTS):
            try:
                return _attempt(path, with_keys, progress)
            except _FileWent:
                progress("A file was deleted meanwhile, so the backup begins again")
    except OSError as error:
        cause = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
        raise UserError(
            f"No backup was made in {path} ({cause}). Check that its folder exists, is writable and has room."
        ) from None
    raise UserError(
        "Files kept being deleted while they were copied. Back up again when fewer jobs are running."
    )


def _check_destination(path: Path) -> None:
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise UserError(f"{path} is in the file store, which is itself backed up. Choose another folder.")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or archive.is_backup(path))):
        raise UserError(f"{path} exists and is not a backup, so it is left alone. Give another file name.")


def _attempt(path: Path, with_keys: bool, progress: Progress) -> Manifest:
    # A file is stored before any row names it, and never changes. So those that the snapshot names are among
    # those here just before it or just after, and if all of these can be copied then none is missing.
    before = set(stored_files())
    with atomic_write(path) as file, _snapshot():
        schema = MigrationState()
        names = before.union(stored_files())
        models = schema.tables(schema.applied)
        installation: Any = models["annotation_installation"]._default_manager.get()
        manifest = Manifest(
            version=version("overread"),
            made_at=timezone.now().isoformat(timespec="seconds"),
            migrations=sorted(map(list, schema.applied)),
            key_fingerprint=installation.key_fingerprint,
            key_ids=installation.key_ids,
        )
        with archive.writing(file, manifest) as writer:
            progress(f"Copying {len(names):,} files")
            _copy_files(writer, names)
            progress("Copying the database")
            for name, model in sorted(models.items()):
                columns = list(tables.column_types(model))
                facts = manifest.tables[name] = {
                    "columns": columns,
                    "rows": 0,
                    "last_id": tables.last_id(model),
                }
                lines = () if name in _LEFT_EMPTY else tables.dump(model, columns)
                writer.add(archive.table_entry(name), _counted(lines, facts), compress=True)
            if with_keys:
                writer.add(archive.KEYS, [_keys_for(manifest).line.encode()])
    return manifest


def _keys_for(manifest: Manifest) -> keys.Keys:
    held = keys.load()
    if not set(manifest.key_ids) <= set(held.ids):
        raise UserError("The keys were changed during the backup. Make it again.")
    return held


def _counted(lines: Iterable[bytes], facts: dict[str, Any]) -> Iterator[bytes]:
    for block in lines:
        facts["rows"] += block.count(b"\n")
        yield block


def _copy_files(writer: BackupWriter, names: Iterable[str]) -> None:
    # Uploads sort last and are the soonest deleted.
    for name in sorted(names, reverse=True):
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            raise _FileWent from None
        with file:
            writer.add(archive.FILES + name, archive.blocks(file))


def stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    # The store may be the data folder itself, whose keys and database are not stored files.
    if Path(default_storage.path(folder)).resolve() == settings.OVERREAD_HOME:
        folders, files = [name for name in folders if name != "backups"], []
    # Hidden names belong to the system, or to a health check.
    yield from (folder + name for name in files if not name.startswith("."))
    for name in folders:
        if name != "lost+found" and not name.startswith("."):
            yield from stored_files(f"{folder}{name}/")


@contextmanager
def _snapshot() -> Iterator[None]:
    """A read-only snapshot of the database, which blocks no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with timeouts.long_pauses(), transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        # Django's own transactions take the write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
