"""How alike two texts are: the share of their three-word runs that they have in common."""

import re
import struct
import zlib
from collections.abc import Iterable

NEAR_DUPLICATE = 0.8
# A sketch keeps the smallest hashes of a text's runs. It is exact up to this many, then within about 0.04.
_SKETCH_SIZE = 128
_WORD = re.compile(r"\w+")

Sketch = frozenset[int]


def sketch(text: str) -> Sketch:
    words = _WORD.findall(text.lower())
    runs = (
        map(" ".join, zip(words, words[1:], words[2:], strict=False)) if len(words) > 2 else [" ".join(words)]
    )
    return frozenset(sorted(set(map(zlib.crc32, map(str.encode, runs))))[:_SKETCH_SIZE])


def pack(hashes: Sketch) -> bytes:
    return struct.pack(f"<{len(hashes)}I", *hashes)


def unpack(packed: bytes) -> Sketch:
    return frozenset(struct.unpack(f"<{len(packed) // 4}I", packed))


def first_near_duplicate(text: Sketch, others: Iterable[tuple[int, Sketch]]) -> tuple[int, float] | None:
    """The key and similarity of the first of the others that the text nearly repeats."""
    for key, other in others:
        shared = text & other
        # Most pairs fail this bound, which spares the sorting.
        if len(shared) >= NEAR_DUPLICATE * len(text):
            sample = sorted(text | other)[:_SKETCH_SIZE]
            if (similarity := len(shared.intersection(sample)) / len(sample)) >= NEAR_DUPLICATE:
                return key, similarity
    return None
