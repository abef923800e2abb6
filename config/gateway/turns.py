"""The pool of turns. Each has a database connection, and no study or client may take them all."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

# Python runs one thread at a time. The other turns let readers pass while some requests wait for a lock.
TURNS = 16
TURNS_PER_STUDY = 6
TURNS_PER_CLIENT = 2

# The names under which a request is counted, each with the most turns that it may hold.
Shares = dict[str, int]


class Turn:
    """One request's place in the pool. While it is held, this thread's queries use its connection."""

    def __init__(self, pool: "TurnPool", shares: Shares) -> None:
        self.pool, self.shares = pool, shares
        self.connection: BaseDatabaseWrapper | None = None
        self.granted, self.arrived = threading.Event(), time.monotonic()

    def take(self, timeout: float | None = None) -> bool:
        if not self.pool.acquire(self, timeout):
            return False
        assert self.connection, "A granted turn comes with a connection."
        connections[DEFAULT_DB_ALIAS] = self.connection
        return True

    def give_up(self) -> None:
        del connections[DEFAULT_DB_ALIAS]
        self.pool.release(self)

    @contextmanager
    def held(self) -> Iterator[None]:
        """For a request that has begun, and so must not be turned away."""
        self.take()
        try:
            yield
        finally:
            self.give_up()

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Lets others have the turn meanwhile, unless that would hand them an open transaction."""
        if self.connection is None or self.connection.in_atomic_block:
            yield
            return
        self.give_up()
        try:
            yield
        finally:
            self.take()


class TurnPool:
    """Turns go in order of arrival, passing over those who have their share."""

    def __init__(self, size: int = TURNS) -> None:
        self._lock = threading.Lock()
        self._waiting: list[Turn] = []
        self._working: set[Turn] = set()
        self._held: Counter[str] = Counter()
        # The last one returned is the next one used, so a quiet server opens few of them.
        self._free = [connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(size)]
        for connection in self._free:
            connection.inc_thread_sharing()

    def acquire(self, turn: Turn, timeout: float | None) -> bool:
        with self._lock:
            if self._grant(turn):
                return True
            turn.granted.clear()
            self._waiting.append(turn)
        turn.granted.wait(timeout)
        with self._lock:
            if turn.connection is None:
                self._waiting.remove(turn)
            return turn.connection is not None

    def release(self, turn: Turn) -> None:
        with self._lock:
            assert turn.connection is not None
            self._free.append(turn.connection)
            turn.connection = None
            self._working.remove(turn)
            self._held -= Counter(turn.shares.keys())
            self._waiting = [waiting for waiting in self._waiting if not self._grant(waiting)]

    def longest_request(self) -> float:
        """The age in seconds of the oldest request that has a turn or waits for one."""
        with self._lock:
            now = time.monotonic()
            return max((now - turn.arrived for turn in (*self._working, *self._waiting)), default=0)

    def _grant(self, turn: Turn) -> bool:
        if not self._free or any(self._held[name] >= most for name, most in turn.shares.items()):
            return False
        self._held.update(turn.shares.keys())
        turn.connection = self._free.pop()
        self._working.add(turn)
        turn.granted.set()
        return True
