"""Writers take turns, so while people read, bulk work goes in small steps and rests between them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from annotation.models import Assignment, Study

PAUSE_SECONDS = 0.03
# Someone who took their report longer ago than this has probably walked away from it.
_AT_WORK = timedelta(minutes=3)
# With this many readers, bulk work rests for as long as it writes.
_CROWD = 12
# More readers than this slow it no further, so that it still ends.
_MOST_COUNTED = 48


def readers_at_work(study: Study) -> int:
    """Those whom a write to this study can hold up: on SQLite, the readers of every study."""
    taken = Assignment.objects.filter(state=Assignment.State.LEASED, claimed_at__gt=timezone.now() - _AT_WORK)
    return (taken if connection.vendor == "sqlite" else taken.filter(study=study)).count()


class Pace:
    def __init__(self, study: Study) -> None:
        self._study, self._readers = study, 0

    def step_size(self, alone: int, beside_readers: int) -> int:
        """`beside_readers` is for a handful. One or two seldom meet a step, and a crowd always does."""
        readers = self._readers = min(_MOST_COUNTED, readers_at_work(self._study))
        if not readers:
            return alone
        return max(1, alone // (4 * readers), beside_readers * _CROWD // (_CROWD + readers - 1))

    @contextmanager
    def step(self) -> Iterator[None]:
        """Run one step, then pause for other writers.

        The wait for the lock counts, so contention slows it.
        """
        began = time.monotonic()
        yield
        if self._readers:
            time.sleep(min(2, max(PAUSE_SECONDS, (time.monotonic() - began) * self._readers / _CROWD)))
