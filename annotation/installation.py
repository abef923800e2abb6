"""Makes the data folder, database and keys ready, and refuses keys that do not belong to the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation import keys
from annotation.models import Installation
from annotation.refusals import Refusal

_ADVISORY_LOCK = int.from_bytes(b"overread")


def open_installation() -> None:
    try:
        settings.OVERREAD_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection.ensure_connection()
    except OSError as error:
        raise Refusal(
            f"The data folder {settings.OVERREAD_HOME} cannot be used ({error.strerror}). "
            "Set OVERREAD_HOME to a folder that you can write to."
        ) from None
    except OperationalError as error:
        cause = str(error).splitlines()[0]
        raise Refusal(f"The database cannot be opened ({cause}). Check DATABASE_URL.") from None
    with _alone():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        _check_keys()


@contextmanager
def _alone() -> Iterator[None]:
    """Two processes that start together must not both migrate, nor both make keys."""
    if connection.vendor != "postgresql":
        with FileLock(settings.OVERREAD_HOME / "start.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])


def _check_keys() -> None:
    installation = Installation.objects.first()
    if installation is None:
        if not keys.exist():
            keys.write_new()
        Installation.objects.create(key_fingerprint=_fingerprint(), canary=keys.encrypt(b"overread"))
        return
    cure = f"Put its secret.keys file in {settings.OVERREAD_HOME}, or set OVERREAD_KEYS to that file's line."
    if not keys.exist():
        raise Refusal(f"This database was made with secret keys that are not here. {cure}")
    if installation.key_fingerprint != _fingerprint() or not _opens(installation.canary):
        raise Refusal(f"The secret keys are not the ones that this database was made with. {cure}")


def _fingerprint() -> str:
    return keys.keyed_hash("installation", "fingerprint")


def _opens(token: bytes | memoryview) -> bool:
    try:
        keys.decrypt(token)
    except InvalidToken:
        return False
    return True
