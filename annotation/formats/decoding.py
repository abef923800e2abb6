"""Bytes to text."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import TextIO

import charset_normalizer

from annotation.formats import limits
from annotation.formats.errors import BadValue, FormatError, Unreadable
from annotation.formats.sources import Source

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 64 * 1024
_HEAD_CHARACTERS = 256 * 1024
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_REST_OF_CHARACTER = re.compile(rb"(?s)\A(?:..)*?[\x00-\x7f]{2}|\A.*")
_NOT_TEXT = "it is a binary file, or text in an encoding other than UTF-8, UTF-16 or Windows-1252"


def _encoding(sample: bytes) -> str:
    # Any reading that decodes will do, in our order: clinical shorthand scores as badly as mojibake.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9)
    possible = [name for name in _ENCODINGS if any(name in match.could_be_from_charset for match in matches)]
    if not possible:
        raise BadValue(_NOT_TEXT)
    return possible[0].replace("utf_8", "utf_8_sig")


def decode(data: bytes) -> str:
    return data.decode("ascii" if data.isascii() else _encoding(data))


class TextFile:
    """A source read as text, with every kind of line end turned into a line feed."""

    def __init__(self, source: Source) -> None:
        self.source, self.name = source, source.name
        try:
            sample = self._sample()
            self.encoding = _encoding(sample) if sample else "utf_8"
        except BadValue as error:
            raise Unreadable(self.name, str(error)) from None

    def _sample(self) -> bytes:
        """The first stretch that is not plain ASCII, since only that tells the encodings apart."""
        with self.source.open() as stream:
            for block in iter(partial(stream.read, _BLOCK), b""):
                if not block.isascii():
                    # End on a pair of ASCII bytes, so as not to cut a character in two.
                    return block + bytes(_REST_OF_CHARACTER.findall(stream.read(_BLOCK))[0])
        return b""

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        with self.source.open() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding=self.encoding)
            except UnicodeError:
                raise FormatError(
                    self.name, "it mixes text encodings or is damaged; save it as UTF-8"
                ) from None

    def head(self) -> str:
        with self.open() as stream:
            head = stream.read(_HEAD_CHARACTERS)
        if len(_CONTROLS.findall(head, 0, 4096)) > 2 + min(len(head), 4096) // 50 or head.startswith("%PDF-"):
            raise Unreadable(self.name, _NOT_TEXT)
        return head

    def blocks(self) -> Iterator[str]:
        """The text in stretches that end with a line."""
        with self.open() as stream:
            lines = 0
            while block := stream.read(_BLOCK):
                lines += block.count("\n")
                rest = stream.readline(limits.ROW_CHARACTERS + 1)
                if len(block) - block.rfind("\n") - 1 + len(rest) > limits.ROW_CHARACTERS:
                    raise FormatError(
                        self.name, f"line {lines + 1:,} has over {limits.ROW_CHARACTERS:,} characters"
                    )
                lines += 1
                yield block + rest

    def lines(self) -> Iterator[str]:
        return lines_of(self.blocks())


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    # Not `splitlines`, which also splits at the form feeds and U+0085 that reports contain.
    return chain.from_iterable(io.StringIO(block, newline="\n") for block in blocks)
