"""Makes the data folder, database and keys ready, and refuses keys that do not belong to the database."""

import hashlib
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from filelock import BaseFileLock, FileLock, Timeout

from annotation.core import keys, timeouts
from annotation.core.errors import Unavailable, UserError
from annotation.models import Installation
from annotation.operations import platform_checks
from annotation.operations.backups.create import make_backup
from annotation.operations.migration_state import MigrationState

_ADVISORY_LOCK = int.from_bytes(b"overread")
_INSTALL_LOCK_SECONDS = 600
_SHARED_FILE_BYTES = 32 * 1024
_UPGRADE_BACKUP = "backups/before-upgrade-{}.zip"


def open_installation(*, upgrade: bool = True, every_key: bool = True) -> None:
    """Prepare the database and keys for use. `upgrade` migrates; `every_key` requires all encryption keys."""
    connect()
    with install_lock():
        bring_up_to_date(upgrade=upgrade, every_key=every_key, back_up=connection.vendor == "sqlite")


def open_for_backup() -> None:
    """On a full disk, SQLite cannot make the file by which processes share it. Alone, it needs none."""
    database = Path(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and database.exists():
        shared = Path(f"{database}-shm")
        in_use = shared.exists() and shared.stat().st_size >= _SHARED_FILE_BYTES
        if not in_use and shutil.disk_usage(database.parent).free < _SHARED_FILE_BYTES:
            options = connection.settings_dict["OPTIONS"]
            options["init_command"] = f"PRAGMA locking_mode=EXCLUSIVE; {options['init_command']}"
    open_installation(upgrade=False)


def connect() -> None:
    try:
        settings.OVERREAD_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        if connection.vendor == "sqlite":
            platform_checks.require_fit_sqlite(Path(connection.settings_dict["NAME"]))
        connection.ensure_connection()
        if connection.vendor == "postgresql":
            platform_checks.require_own_session()
    except OSError as error:
        raise UserError(
            f"The data folder {settings.OVERREAD_HOME} cannot be used ({error.strerror}). "
            "Set OVERREAD_HOME to a folder that you can write to."
        ) from None
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        on_sqlite = connection.vendor == "sqlite"
        cure = f"that {settings.OVERREAD_HOME} is writable and has room" if on_sqlite else "DATABASE_URL"
        raise UserError(f"The database cannot be opened ({cause}). Check {cure}.") from None


@contextmanager
def install_lock() -> Iterator[None]:
    """A lock across processes, so that two that start together do not both migrate or make keys."""
    if connection.vendor != "postgresql":
        file = FileLock(settings.OVERREAD_HOME / "start.lock")
        _wait_for(partial(_try_file_lock, file))
        try:
            yield
        finally:
            file.release()
        return
    with timeouts.long_pauses():
        _wait_for(partial(_advisory, "pg_try_advisory_lock"))
        try:
            yield
        finally:
            _advisory("pg_advisory_unlock")


def _try_file_lock(file: BaseFileLock) -> bool:
    try:
        file.acquire(blocking=False)
    except Timeout:
        return False
    except OSError as error:
        raise UserError(
            f"{file.lock_file} cannot be opened ({error.strerror}). "
            "Give the data folder and all that is in it to the user who runs Overread."
        ) from None
    return True


def _advisory(function: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [_ADVISORY_LOCK])
        return bool(cursor.fetchone()[0])


def _wait_for(try_lock: Callable[[], bool]) -> None:
    other = "Another Overread process is upgrading or restoring the database, or changing its keys."
    for tenths in range(10 * _INSTALL_LOCK_SECONDS):
        if try_lock():
            return
        if tenths == 50:
            print(f"{other} Waiting for it.", file=sys.stderr, flush=True)
        time.sleep(0.1)
    raise Unavailable(f"{other} Try again when it has finished, or stop it if it has frozen.")


def bring_up_to_date(*, back_up: bool, upgrade: bool = True, every_key: bool = True) -> None:
    """Migrate the database, and make the keys of a new one. Call it inside `install_lock`."""
    schema = MigrationState()
    require_known(schema)
    behind = schema.is_behind
    if found := _stored():
        _check_keys(found, every_key)
        if behind and not upgrade:
            return
        if behind and back_up:
            _back_up_first(schema)
    if behind or not _keeps_tallies():
        platform_checks.require_may_create_tables()
        call_command("migrate", verbosity=0, skip_checks=True)
    if not found:
        if not keys.exist():
            keys.write(keys.generate(), keys.key_file())
        Installation.objects.create(key_fingerprint=keys.load().fingerprint, key_ids=keys.load().ids[:1])
    elif every_key:
        note_key_in_use()


def require_known(schema: MigrationState) -> None:
    if schema.unknown(schema.applied):
        raise UserError(
            "This database was upgraded by a later version of Overread, and this one would damage it. "
            "Install that version again, or restore a backup from before the upgrade into a new folder."
        )


def note_key_in_use() -> None:
    """Record a key before anything is encrypted with it, so that a host without it refuses to start."""
    needed, newest = Installation.objects.get().key_ids, keys.load().ids[0]
    require_not_retired(newest)
    if newest not in needed:
        Installation.objects.update(key_ids=[newest, *needed])


def require_not_retired(key_id: str) -> None:
    if key_id in Installation.objects.get().retired_key_ids:
        raise UserError(
            f"The encryption key {key_id} was retired, and these keys would put it back in use. "
            "Give the line that `overread keys retire` left."
        )


def upgrade_backups() -> list[Path]:
    return sorted(settings.OVERREAD_HOME.glob(_UPGRADE_BACKUP.format("*")))


def _stored() -> dict[str, Any] | None:
    """The installation's row, with only the columns that every version has."""
    if Installation._meta.db_table not in connection.introspection.table_names():
        return None
    found = Installation.objects.values("key_fingerprint", "key_ids").first()
    return dict(found) if found else None


def _check_keys(stored: dict[str, Any], every_key: bool) -> None:
    cure = f"Put its secret.keys file in {settings.OVERREAD_HOME}, or set OVERREAD_KEYS to that file's line."
    if not keys.exist():
        raise UserError(f"This database was made with secret keys that are not here. {cure}")
    if stored["key_fingerprint"] != keys.load().fingerprint:
        raise UserError(f"The secret keys are not the ones that this database was made with. {cure}")
    if every_key and (missing := set(stored["key_ids"]) - set(keys.load().ids)):
        raise UserError(
            "The secret keys are not the ones that this database uses: they lack the encryption key "
            f"{', '.join(sorted(missing))}. Give the whole present line. A key may be left out only after "
            "`overread keys retire`."
        )


def _back_up_first(schema: MigrationState) -> None:
    # Named for the schema, so that trying a failed upgrade again does not fill the disk.
    state = hashlib.sha256(repr(sorted(schema.applied)).encode()).hexdigest()[:8]
    path = settings.OVERREAD_HOME / _UPGRADE_BACKUP.format(state)
    print(f"Backing up to {path} before upgrading. Delete it once all is well.", file=sys.stderr, flush=True)
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        make_backup(path)
    except (OSError, UserError) as error:
        raise UserError(
            f"The database was not upgraded, for want of a backup. {error} "
            "Or run `overread backup` to another disk, and then `overread migrate`."
        ) from None


def _keeps_tallies() -> bool:
    """Whether the counting triggers exist. They are made after migrating, and a process can die between."""
    on_sqlite = connection.vendor == "sqlite"
    triggers, name = ("sqlite_master", "name") if on_sqlite else ("pg_trigger", "tgname")
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {triggers} WHERE {name} = 'tally_reports_insert'")
        return cursor.fetchone() is not None
