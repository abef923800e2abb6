"""Reading a request's body without holding a turn, and noticing when it is cut off."""

import io
from typing import Any
from wsgiref.types import InputStream

from django.core.exceptions import BadRequest

from config.gateway.turns import Turn

BLOCK_BYTES = 64 * 1024


class Body(io.RawIOBase):
    """Raises BadRequest if the connection ends before the declared length has arrived."""

    def __init__(self, stream: InputStream, length: int | None, turn: Turn) -> None:
        self._stream, self._length, self._turn = stream, length, turn
        self._block = memoryview(b"")
        self.received, self.ended, self.broken = 0, length == 0, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._block:
            self.receive()
        size = min(len(buffer), len(self._block))
        buffer[:size], self._block = self._block[:size], self._block[size:]
        return size

    def receive(self) -> None:
        if self.broken:
            raise BadRequest
        if self.ended:
            return
        wanted = BLOCK_BYTES if self._length is None else min(BLOCK_BYTES, self._length - self.received)
        self.broken = True
        with self._turn.lent():
            # Never read in another thread to time it out: granian deadlocks if the reply comes first.
            block = self._stream.read(wanted)
        if len(block) < wanted and self._length is not None:
            raise BadRequest
        self._block, self.broken = memoryview(block), False
        self.received += len(block)
        self.ended = len(block) < wanted or self.received == self._length
