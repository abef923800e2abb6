"""How a supervisor tells that a child, though alive, has frozen."""

import multiprocessing
import sqlite3
import threading
import time
from contextlib import closing, suppress
from typing import Any

import psutil
from django.conf import settings

CHECK_SECONDS = 0.1
_BEAT_SECONDS = 0.5
# A running child may only be short of CPU, so it gets longer than a stopped one.
_LEASES_OF_SILENCE = 4
_WRITE_LOCK_SECONDS = 0.3


def beat(pipe: Any) -> None:
    """In the child. Each beat names its SQLite file, if any: the demo's is not its supervisor's."""
    database = settings.DATABASES["default"]
    file = str(database["NAME"]) if database["ENGINE"].endswith("sqlite3") else ""

    def forever() -> None:
        with suppress(OSError):
            while True:
                pipe.send(file)
                time.sleep(_BEAT_SECONDS)

    threading.Thread(target=forever, daemon=True).start()


class Pulse:
    def __init__(self) -> None:
        self._ours, self.childs_end = multiprocessing.Pipe(duplex=False)
        self._sqlite_file = ""
        # Counted in checks, since the clock also runs while the whole computer sleeps.
        self._silent_checks = 0

    def has_stopped(self, pid: int | None) -> bool:
        """Call it every CHECK_SECONDS."""
        self._silent_checks += 1
        while self._ours.poll():
            self._sqlite_file, self._silent_checks = self._ours.recv(), 0
        leases = self._silent_checks * CHECK_SECONDS / settings.OVERREAD_JOB_LEASE_SECONDS
        if not _is_suspended(pid):
            return bool(leases > _LEASES_OF_SILENCE)
        # SQLite has one write lock for all studies, and only its holder's death frees it.
        return leases > 1 or (self._writers_are_blocked() and _is_suspended(pid))

    def _writers_are_blocked(self) -> bool:
        if not self._sqlite_file:
            return False
        try:
            with closing(sqlite3.connect(self._sqlite_file, timeout=_WRITE_LOCK_SECONDS)) as connection:
                connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error:
            return True
        return False


def _is_suspended(pid: int | None) -> bool:
    try:
        return psutil.Process(pid).status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
    except psutil.Error:
        return False
