"""A suggestion as bytes: a line of JSON, and then its highlights as numbers, all compressed."""

import heapq
import json
import struct
import zlib
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from typing import Any

_NUMBER, _WIDTH = "i", 4
# A weight is kept as a whole number of these parts.
_PARTS = {"attention": 1000, "evidence": 10_000}
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode


def pack(suggested: Mapping[str, Mapping[str, Any]]) -> bytes:
    import numpy as np

    tasks, edges, weights = {}, [], []
    for key, task in suggested.items():
        tasks[key] = dict(task)
        for kind in task:
            if kind in _PARTS:
                starts, ends, strengths = map(np.asarray, _columns(task[kind]))
                tasks[key][kind] = len(starts)
                edges += [starts, ends - starts]
                weights.append(strengths * _PARTS[kind])
    content = _encode(tasks).encode() + b"\n"
    if weights:
        # As steps, offsets are the same small numbers for every task.
        steps = np.concatenate([[0], *edges[::2]])
        parts = [steps[1:] - steps[:-1], *edges[1::2], np.rint(np.concatenate(weights))]
        numbers = np.concatenate(parts).astype(f"<{_NUMBER}")
        # The numbers' high bytes are nearly all zero, and vanish once they stand together.
        content += numbers.view(np.uint8).reshape(-1, _WIDTH).T.tobytes()
    return zlib.compress(content, 1)


def _columns(spans: Any) -> tuple[Any, Any, Any]:
    if not isinstance(spans, list):
        return spans.starts, spans.ends, spans.weights
    starts, ends, weights = ([span[name] for span in spans] for name in ("start", "end", "weight"))
    return starts, ends, weights


def unpack(packed: bytes | memoryview, most: int | None = None) -> dict[str, dict[str, Any]]:
    """`most` keeps only so many of the strongest highlights, of each kind for each task."""
    head, _, body = zlib.decompress(packed).partition(b"\n")
    tasks: dict[str, dict[str, Any]] = json.loads(head)
    count, by_number = len(body) // _WIDTH, bytearray(len(body))
    for place in range(_WIDTH):
        by_number[place::_WIDTH] = body[place * count : (place + 1) * count]
    numbers, third = struct.unpack(f"<{count}{_NUMBER}", by_number), count // 3
    spans = zip(accumulate(numbers[:third]), numbers[third : 2 * third], numbers[2 * third :], strict=True)
    for task in tasks.values():
        for kind in task:
            if parts := _PARTS.get(kind):
                kept: Iterator[tuple[int, int, int]] = islice(spans, task[kind])
                if most is not None and task[kind] > most:
                    kept = iter(sorted(heapq.nlargest(most, kept, key=lambda span: abs(span[2]))))
                task[kind] = [
                    {"start": start, "end": start + length, "weight": weight / parts}
                    for start, length, weight in kept
                ]
    return tasks
