"""Writers take turns, so while people read, bulk work goes in small steps and rests between them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from annotation.models import Assignment

PAUSE_SECONDS = 0.03
# With this many readers, steps are half as large and bulk work rests for as long as it writes.
_CROWD = 12


def readers_at_work() -> int:
    leased = Assignment.objects.filter(state=Assignment.State.LEASED, lease_ends_at__gt=timezone.now())
    return leased.count()


class Pace:
    def __init__(self) -> None:
        self._readers = 0

    def step_size(self, alone: int, beside_readers: int) -> int:
        self._readers = readers_at_work()
        return max(1, beside_readers * _CROWD // (_CROWD + self._readers - 1)) if self._readers else alone

    @contextmanager
    def step(self) -> Iterator[None]:
        """Run one step, then pause for other writers.

        The wait for the lock counts, so contention slows it.
        """
        began = time.monotonic()
        yield
        if self._readers:
            time.sleep(min(2, max(PAUSE_SECONDS, (time.monotonic() - began) * self._readers / _CROWD)))
