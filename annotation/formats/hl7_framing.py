"""Splits a file of HL7 v2 into its messages."""

import re
from collections.abc import Iterator

from annotation.formats import limits
from annotation.formats.decoding import TextFile
from annotation.formats.errors import FormatError

_LINE_BREAK = re.compile(r"[\n\x0b]|<R>|<SB>|(?=\x1c|<EB>)")
_MESSAGE_START = re.compile(r"MSH[^\w\s]{4}")
_MESSAGE_END = re.compile(r"\x1c|<EB>|[BF][HT]S[^\w\s]|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
# Python's names for the codes of HL7 table 0211, where it does not know them by HL7's.
_CHARACTER_SETS = {
    "ASCII": "", "ISO IR6": "", "UNICODE": "", "UNICODE UTF-8": "utf_8", "UNICODE UTF-16": "",
    "ISO IR14": "shift_jis", "ISO IR87": "iso2022_jp", "ISO IR159": "iso2022_jp_1", "ISO IR100": "latin_1",
    "GB 18030-2000": "gb18030", "KS X 1001": "euc_kr", "BIG-5": "big5",
}  # fmt: skip
# The second is a UTF-8 byte-order mark in a file that has not been decoded yet.
_BYTE_ORDER_MARKS = "\ufeff\xef\xbb\xbf"


def messages(file: TextFile) -> Iterator[str]:
    """Each message, with CR between its segments and without MLLP framing, batch envelopes and log lines."""
    segments: list[str] = []
    length = 0
    for line in file.lines():
        for piece in filter(None, _LINE_BREAK.split(line)):
            bare = piece.lstrip(f" \t{_BYTE_ORDER_MARKS}")
            starts = _MESSAGE_START.match(bare)
            if segments and (starts or _MESSAGE_END.match(piece)):
                yield _joined(segments)
                segments, length = [], 0
            length += len(piece) if segments else 0
            if length > limits.ROW_CHARACTERS:
                raise FormatError(file.name, f"a message has over {limits.ROW_CHARACTERS:,} characters")
            if starts or (
                segments and bare[3:4] == segments[0][3] and bare[:3].isalnum() and bare[:3].isupper()
            ):
                segments.append(bare)
            elif segments and bare.strip(" \x1a") and len(segments) > 1:
                # A line break that the sender forgot to escape.
                segments.append(f"ADD{segments[0][3]}\n{piece}")
    if segments:
        yield _joined(segments)


def _joined(segments: list[str]) -> str:
    return "\r".join(segments).replace(f"\rADD{segments[0][3]}", "")


def character_set(message: str) -> str:
    """The encoding that MSH-18 names, or "". Where it repeats, the last is the one that goes beyond ASCII."""
    fields = message.partition("\r")[0].split(message[3])
    named = "".join(fields[17:18]).rpartition(message[5])[2].strip().upper()
    return _CHARACTER_SETS.get(named, named.replace("8859/", "iso8859_"))
