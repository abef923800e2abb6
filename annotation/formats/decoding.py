"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from typing import TextIO

import charset_normalizer

from annotation.formats import limits
from annotation.formats.errors import BadValue, FormatError, Unreadable
from annotation.formats.sources import Source
from annotation.formats.understanding import Understanding

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 64 * 1024
_HEAD_CHARACTERS = 256 * 1024
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_REST_OF_CHARACTER = re.compile(rb"(?s)\A(?:..)*?[\x00-\x7f]{2}|\A.*")
_NOT_TEXT = "it is a binary file, or text in an encoding that has to be named (--encoding)"


def _encoding(sample: bytes) -> str:
    if sample.isascii():
        return "utf_8"
    # Any reading that decodes will do, in our order: clinical shorthand scores as badly as mojibake.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9)
    possible = [name for name in _ENCODINGS if any(name in match.could_be_from_charset for match in matches)]
    if not possible:
        raise BadValue(_NOT_TEXT)
    return possible[0]


def codec_named(name: str) -> str:
    """Python's name for an encoding that a person or a message has named."""
    try:
        codec = codecs.lookup(name).name
        io.TextIOWrapper(io.BytesIO(), encoding=codec)
    except (LookupError, ValueError):
        raise BadValue(
            "the encoding that was named is unknown; some that are known are utf-8, windows-1252, "
            "mac-roman and gb18030"
        ) from None
    return "utf-8-sig" if codec == "utf-8" else codec


def decode(data: bytes, encoding: str = "") -> str:
    codec = codec_named(encoding or _encoding(data))
    try:
        return data.decode(codec)
    except UnicodeError:
        raise BadValue("its text is not in the encoding that was named") from None


def decode_claimed(data: bytes, claimed: str) -> tuple[str, str]:
    """Decode a message or attachment that names its own encoding. Returns the text and the encoding used.

    Interface engines convert to UTF-8 and leave the claim as it was, so valid UTF-8 outranks it.
    """
    for name in (claimed or "utf_8",) if data.isascii() else ("utf_8", claimed):
        with suppress(BadValue):
            # Senders that say Latin-1 also use the quotes and dashes of its Windows superset.
            codec = codec_named("cp1252" if codec_named(name) == "iso8859-1" else name)
            return decode(data, codec), _shown(codec)
    codec = codec_named(_encoding(data))
    return decode(data, codec), _shown(codec)


def _shown(codec: str) -> str:
    return codec.removesuffix("-sig").replace("cp125", "windows-125")


class TextFile:
    """A source read as text, with every kind of line end turned into a line feed."""

    def __init__(self, source: Source, encoding: str = "") -> None:
        self.source, self.name, self.encoding_is_named = source, source.name, bool(encoding)
        try:
            self.encoding = codec_named(encoding or _encoding(self._sample()))
        except BadValue as error:
            raise Unreadable(self.name, str(error)) from None

    def _sample(self) -> bytes:
        """The first stretch of bytes that is not plain ASCII, since only that tells encodings apart."""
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
                cause = (
                    f"it is not {_shown(self.encoding)} throughout: it has another encoding, mixes several "
                    "or is damaged. Save it as UTF-8, or name its encoding (--encoding)"
                )
                raise FormatError(self.name, cause) from None

    def report_encoding(self, understood: Understanding) -> None:
        understood.decoded_as(_shown(self.encoding))
        if self.encoding == "cp1252" and not self.encoding_is_named:
            understood.note(
                f"{self.source.container or self.name} is not all UTF-8, so Windows-1252 was assumed. If "
                "accents or other letters look wrong, names may escape de-identification: name the encoding "
                "(--encoding)."
            )

    def head(self) -> str:
        with self.open() as stream:
            head = stream.read(_HEAD_CHARACTERS)
        if len(_CONTROLS.findall(head, 0, 4096)) > 2 + min(len(head), 4096) // 50 or head.startswith("%PDF-"):
            raise Unreadable(self.name, _NOT_TEXT)
        return head

    def blocks(self) -> Iterator[str]:
        """The text in blocks, each ending at the end of a line."""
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
