"""SQLite's own waiting backs off to a tenth of a second, so whoever has waited longest tries least often.

Here a process's threads queue, and the one at the front tries every millisecond.
"""

import sqlite3
import threading
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from config.sqlite3.operations import DatabaseFeatures, DatabaseOperations

_POLL_SECONDS = 0.001
_front_of_queue = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = DatabaseFeatures
    ops_class = DatabaseOperations

    def _start_transaction_under_autocommit(self) -> None:
        timeout = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + timeout
        if not _front_of_queue.acquire(timeout=timeout):
            raise OperationalError("database is locked")
        try:
            with self.wrap_database_errors:
                self.connection.execute("PRAGMA busy_timeout = 0")
                try:
                    self._begin_by(deadline)
                finally:
                    self.connection.execute(f"PRAGMA busy_timeout = {round(timeout * 1000)}")
        finally:
            _front_of_queue.release()

    def _begin_by(self, deadline: float) -> None:
        while True:
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                name = error.sqlite_errorname
                # An unfinished read of older data never gets its turn, and would hold up the whole queue.
                may_pass = name.startswith("SQLITE_BUSY") and name != "SQLITE_BUSY_SNAPSHOT"
                if not may_pass or time.monotonic() >= deadline:
                    raise
            time.sleep(_POLL_SECONDS)
