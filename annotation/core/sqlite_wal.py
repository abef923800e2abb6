"""SQLite overwrites what is deleted, but its files hold the old pages until its log is emptied."""

from django.db import connection

# Every writer queues behind a checkpoint that waits for a reader, and a backup can read for minutes.
_PATIENCE_MILLISECONDS = 200


def empty() -> bool:
    """Truncate SQLite's write-ahead log. False means that a transaction blocked it, so try again."""
    if connection.vendor != "sqlite":
        return True
    if connection.in_atomic_block:
        return False
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_PATIENCE_MILLISECONDS}")
        try:
            return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
