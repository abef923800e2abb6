"""Bounds on PostgreSQL's waits, so that a frozen process cannot keep a study locked."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection as default_connection

_LONG_SECONDS = 3600


def _set(connection: Any, lock_seconds: float, idle_seconds: float) -> None:
    if connection.vendor == "postgresql":
        # Not through Django's cursor, so that it is never counted among a request's queries.
        with connection.wrap_database_errors:
            connection.connection.execute(
                f"SET lock_timeout = {round(1000 * lock_seconds)}; "
                f"SET idle_in_transaction_session_timeout = {round(1000 * idle_seconds)}",
                prepare=False,
            )


def limit_waits(connection: Any, **_: object) -> None:
    """Called for every new connection."""
    _set(connection, settings.OVERREAD_LOCK_SECONDS, settings.OVERREAD_IDLE_TRANSACTION_SECONDS)


@contextmanager
def long_pauses() -> Iterator[None]:
    """For a backup, a restore or an upgrade, which copy files or compute inside a transaction."""
    default_connection.ensure_connection()
    _set(default_connection, _LONG_SECONDS, _LONG_SECONDS)
    try:
        yield
    finally:
        with suppress(DatabaseError):
            if default_connection.connection:
                limit_waits(default_connection)


def end_stuck_sessions() -> None:
    """End the database sessions that locked a study and froze mid-statement, which no timeout covers."""
    if default_connection.vendor != "postgresql":
        return
    with default_connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND usename = current_user AND state = 'active' "
            "AND wait_event_type = 'Client' AND query_start < now() - %s * interval '1 second' AND pid IN "
            "(SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted)",
            [settings.OVERREAD_IDLE_TRANSACTION_SECONDS],
        )
