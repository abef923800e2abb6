"""Making an installation from a backup. The database is built in one transaction, whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from annotation import audit
from annotation.core import counters, keys
from annotation.core.bulk import refresh_statistics
from annotation.core.checksums import checksum
from annotation.core.errors import Conflict, UserError
from annotation.core.permissions import OPERATOR
from annotation.operations import file_store, installation, platform_checks
from annotation.operations.backups import archive, tables
from annotation.operations.backups.archive import BackupReader, Manifest, Progress
from annotation.operations.backups.create import stored_files
from annotation.operations.migration_state import MigrationState, Step


def check_backup(path: Path, *, keys_file: Path | None = None) -> Manifest:
    """Check that a backup is whole and that the keys fit it, without opening a database."""
    with archive.reading(path) as backup:
        backup.verify(_keys_for(backup, keys_file))
        return backup.manifest


def restore(
    path: Path, *, keys_file: Path | None = None, progress: Progress = lambda stage: None
) -> Manifest:
    with archive.reading(path) as backup:
        installation.connect()
        with installation.install_lock():
            _require_unused()
            platform_checks.require_may_create_tables()
            held = _keys_for(backup, keys_file)
            progress("Checking the backup")
            backup.verify(held)
            steps = {(app, name) for app, name in backup.manifest.migrations}
            if MigrationState().unknown(steps):
                raise archive.from_later_version(path)
            wanted = _files_to_write(backup)
            with _all_or_nothing() as undo:
                # First, since a migration may have to read the originals.
                _install_keys(held, undo)
                _drop_unused_tables()
                progress("Restoring the database")
                _restore_tables(backup, steps)
                progress(f"Restoring {len(wanted):,} files")
                _restore_files(backup, wanted, undo)
            installation.bring_up_to_date(back_up=False)
            file_store.put_mark()
    refresh_statistics()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    audit.record(OPERATOR, "backup.restored", made_at=backup.manifest.made_at)
    return backup.manifest


def _require_unused() -> None:
    """Refuse to restore over data. An installation with no user and no study counts as empty."""
    with connection.cursor() as cursor:
        for table in {"annotation_user", "annotation_study"} & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                setting = "OVERREAD_HOME to a new folder"
                if connection.vendor == "postgresql":
                    setting = "DATABASE_URL to a new, empty database"
                raise Conflict(
                    f"This installation already holds data, which a restore never overwrites. Set {setting}."
                )


def _keys_for(backup: BackupReader, keys_file: Path | None) -> keys.Keys:
    """The keys that the restored installation will run with."""
    given = keys.read(keys_file) if keys_file else backup.own_keys()
    if given:
        _require_fit(backup.manifest, given, keys_file or backup.path)
    if settings.OVERREAD_KEYS:
        _require_fit(backup.manifest, keys.load(), "OVERREAD_KEYS")
        return keys.load()
    if given:
        return given
    if (
        keys.exist()
        and (present := keys.read(keys.key_file())).fingerprint == backup.manifest.key_fingerprint
    ):
        _require_fit(backup.manifest, present, keys.key_file())
        return present
    raise UserError(
        f"{backup.path} holds no keys, and cannot be used without them. "
        "Give --keys with the secret.keys file of the installation that made it."
    )


def _require_fit(manifest: Manifest, held: keys.Keys, source: object) -> None:
    if held.fingerprint != manifest.key_fingerprint:
        raise UserError(
            f"The keys in {source} are another installation's. Give those that the backup was made with."
        )
    if missing := set(manifest.key_ids) - set(held.ids):
        raise UserError(
            f"The backup needs the encryption key {', '.join(sorted(missing))}, which {source} lacks. "
            f"Give the keys as they were on {manifest.made_at[:10]}."
        )


def _files_to_write(backup: BackupReader) -> dict[str, Path]:
    """The files still to restore.

    Any that exist already, as after a killed restore, must match the backup.
    """
    try:
        wanted = {name: Path(default_storage.path(name)) for name in backup.manifest.files}
    except (SuspiciousFileOperation, ValueError):
        raise UserError(f"{backup.path} names a file outside the file store. Use another backup.") from None
    for name in {*stored_files(), *(name for name, path in wanted.items() if path.exists())}:
        with default_storage.open(name) as file:
            if checksum(file) != backup.manifest.sha256.get(archive.FILES + name):
                raise Conflict(
                    f"{settings.MEDIA_ROOT} already holds other files, which a restore never overwrites. "
                    "Set OVERREAD_HOME, or OVERREAD_FILES, to a new folder."
                )
        del wanted[name]
    return wanted


@contextmanager
def _all_or_nothing() -> Iterator[ExitStack]:
    """A transaction with a stack of clean-ups, which run only if it does not commit."""
    try:
        # SQLite can make tables inside a transaction only with its foreign keys off.
        with ExitStack() as undo, connection.constraint_checks_disabled():
            with transaction.atomic():
                yield undo
            undo.pop_all()
    except OSError as error:
        raise UserError(
            f"Nothing was restored, since a file could not be written ({error.strerror}). "
            f"Check that {settings.MEDIA_ROOT} is writable and has room."
        ) from None
    except DatabaseError as error:
        # Later lines may quote a row.
        cause = str(error).splitlines()[0]
        raise UserError(f"Nothing was restored, since the database refused it ({cause}).") from None


def _drop_unused_tables() -> None:
    schema = MigrationState()
    if not schema.applied:
        return
    installation.require_known(schema)
    _require_unused()
    counters.stop()
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in schema.tables(schema.applied):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} {cascade}")
    for app, name in schema.applied:
        MigrationRecorder(connection).record_unapplied(app, name)


def _restore_tables(backup: BackupReader, steps: set[Step]) -> None:
    schema = MigrationState()
    models, listed = schema.tables(steps), backup.manifest.tables
    expected = {name: set(tables.column_types(model)) for name, model in models.items()}
    if expected != {name: set(facts["columns"]) for name, facts in listed.items()}:
        raise UserError(
            f"{backup.path} has tables that no release of Overread had. "
            f"Restore it with the build that made it, of version {backup.manifest.version}."
        )
    schema.build(steps)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # Adding a foreign key makes it immediate for the rest of the transaction.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    for name, facts in listed.items():
        with backup.open(archive.table_entry(name)) as lines:
            tables.load(models[name], facts["columns"], lines)
        if facts["last_id"]:
            tables.set_last_id(models[name], facts["last_id"])
    connection.check_constraints()


def _restore_files(backup: BackupReader, wanted: dict[str, Path], undo: ExitStack) -> None:
    partial = Path(default_storage.path(".restoring"))
    undo.callback(partial.unlink, missing_ok=True)
    for name, path in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=0o600)
        with backup.open(archive.FILES + name) as source, partial.open("wb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        undo.callback(path.unlink, missing_ok=True)
        partial.replace(path)


def _install_keys(held: keys.Keys, undo: ExitStack) -> None:
    path = keys.key_file()
    if settings.OVERREAD_KEYS or (path.exists() and path.read_bytes().strip() == held.line.encode()):
        return
    undo.callback(keys.forget)
    if path.exists():
        # They may be the only copy of what opens some other backup.
        aside = path.with_name(f"{path.name}.replaced-{keys.key_id(path.read_bytes().hex())}")
        path.replace(aside)
        undo.callback(aside.replace, path)
    undo.callback(path.unlink, missing_ok=True)
    undo.callback(path.unlink, missing_ok=True)
    keys.write(held.line, path)
