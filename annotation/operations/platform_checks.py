"""Refuses at the start, in a sentence, a platform that would fail later or lose data."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import psutil
from django.db import connection

from annotation.core.errors import UserError

# Earlier versions take only 999 values in a statement.
_OLDEST_SQLITE = (3, 32)
_NETWORK_FILE_SYSTEMS = {
    *("afpfs", "afs", "ceph", "cifs", "davfs", "glusterfs", "lustre", "nfs", "nfs4", "rclone", "s3fs"),
    *("smb3", "smbfs", "sshfs", "webdav"),
}


def require_fit_sqlite(database: Path) -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise UserError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Overread needs 3.32 or newer. "
            "Install a newer Python, or set DATABASE_URL to a PostgreSQL database."
        )
    if _is_on_network(database.resolve()):
        raise UserError(
            f"{database.parent} is on a network drive, where SQLite can corrupt its database. Move the "
            "folder to this computer's own disk and set OVERREAD_HOME to it, or use PostgreSQL."
        )


def _is_on_network(path: Path) -> bool:
    """On Windows, resolving a path has already turned a mapped drive into its server's name."""
    if path.drive.startswith("\\\\") and not path.drive.endswith(":"):
        return True
    mounts = [mount for mount in psutil.disk_partitions(all=True) if path.is_relative_to(mount.mountpoint)]
    # Of two mounts at one place, the later hides the earlier.
    nearest = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    return nearest is not None and nearest.fstype.removeprefix("fuse.") in _NETWORK_FILE_SYSTEMS


def require_own_session() -> None:
    """Locks, timeouts and prepared statements all belong to a PostgreSQL session."""
    ours = connection.connection
    session = _session_of(ours)
    # A pooler makes up the process id that it tells its client.
    if session == ours.info.backend_pid:
        return
    database: Any = connection.Database  # type: ignore[attr-defined]
    with closing(database.connect(**connection.get_connection_params())) as other:
        # The other's open transaction takes an idle session, which in transaction mode may be ours.
        for _ in range(20):
            shared = _session_of(other) == session or _session_of(ours) != session
            other.rollback()
            if shared:
                raise UserError(
                    "DATABASE_URL leads to a pooler that shares sessions, such as PgBouncer in transaction "
                    "mode. Set its pool_mode to session, or connect to PostgreSQL directly."
                )


def _session_of(raw_connection: Any) -> int:
    return int(raw_connection.execute("SELECT pg_backend_pid()", prepare=False).fetchone()[0])


def require_may_create_tables() -> None:
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT quote_ident(current_user), coalesce(quote_ident(current_schema()), 'public'), "
            "has_schema_privilege(current_schema(), 'CREATE')"
        )
        role, schema, allowed = cursor.fetchone()
    if not allowed:
        raise UserError(
            f"The PostgreSQL role {role} may not create tables, which a first start or an upgrade must do. "
            f"Have the database's owner run: GRANT USAGE, CREATE ON SCHEMA {schema} TO {role};"
        )
