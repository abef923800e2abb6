"""Reading a request's body with a timeout, which the web server does not offer."""

import io
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from wsgiref.types import InputStream

from config.gateway.turns import Turn

BLOCK_BYTES = 64 * 1024
BLOCK_SECONDS = 30.0
CONNECTIONS = 2048

# A read that was given up on ends when the reply has closed its connection.
_receivers = ThreadPoolExecutor(CONNECTIONS, "receiver")


class Body(io.RawIOBase):
    """Raises OSError if the client is too slow, or leaves before it has sent the length that it declared."""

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
            raise ConnectionAbortedError
        if self.ended:
            return
        wanted = BLOCK_BYTES if self._length is None else min(BLOCK_BYTES, self._length - self.received)
        self.broken = True
        with self._turn.lent():
            block = _receivers.submit(self._stream.read, wanted).result(BLOCK_SECONDS)
        if len(block) < wanted and self._length is not None:
            raise ConnectionAbortedError
        self._block, self.broken = memoryview(block), False
        self.received += len(block)
        self.ended = len(block) < wanted or self.received == self._length
