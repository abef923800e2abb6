"""An encrypted file that can be read from any place, as a zip or a workbook needs."""

import io
import os
from typing import IO, Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from annotation.formats.errors import FormatError

_BLOCK = 64 * 1024
_TAG = 16


def _nonce(block: int) -> bytes:
    # Every file has its own key, so a block's number is never used twice with one key.
    return block.to_bytes(12, "big")


class SealedWriter:
    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.key = os.urandom(32)
        self.size = 0
        self._cipher = AESGCM(self.key)
        self._pending = b""

    def _seal(self, block: bytes) -> None:
        self.stream.write(self._cipher.encrypt(_nonce(self.size // _BLOCK), block, None))
        self.size += len(block)

    def write(self, data: bytes) -> None:
        data = self._pending + data
        whole = len(data) - len(data) % _BLOCK
        for start in range(0, whole, _BLOCK):
            self._seal(data[start : start + _BLOCK])
        self._pending = data[whole:]

    def finish(self) -> None:
        self._seal(self._pending)


class SealedReader(io.RawIOBase):
    def __init__(self, name: str, stream: IO[bytes], key: bytes, size: int) -> None:
        self._name, self._stream, self._cipher, self._size = name, stream, AESGCM(key), size
        self._position = 0
        self._held = -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError("negative position")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        block, offset = divmod(self._position, _BLOCK)
        if self._held[0] != block:
            self._stream.seek(block * (_BLOCK + _TAG))
            try:
                self._held = (
                    block,
                    self._cipher.decrypt(_nonce(block), self._stream.read(_BLOCK + _TAG), None),
                )
            except InvalidTag:
                raise FormatError(self._name, "its stored copy is damaged; upload it again") from None
        data = self._held[1][offset : offset + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
