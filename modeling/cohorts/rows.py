"""A classification's predictions as arrays, with a row for each report."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.models import Split

Rows = NDArray[np.void]
NO_LABEL = -1
SPLITS = tuple(Split.values)


class RowLayout:
    """Labels are stored by their place among the task's codes, and splits by theirs in `SPLITS`."""

    def __init__(self, tasks: Sequence[Sequence[Any]]) -> None:
        self.codes: dict[str, list[str]] = {key: list(codes) for key, codes in tasks}
        fields: list[Any] = [("report", "<i8"), ("text", "<i8"), ("patient", "<i8"), ("split", "u1")]
        for key, codes in self.codes.items():
            fields += [(f"label {key}", "<i2"), (f"probabilities {key}", "<f4", (len(codes),))]
        self.dtype = np.dtype(fields)

    def read(self, stored: bytes | memoryview) -> Rows:
        return np.frombuffer(stored, self.dtype)

    def rows(
        self, places: Sequence[tuple[int, int, int, str]], suggested: Sequence[Mapping[str, Any]]
    ) -> Rows:
        """`places` gives each report's id, text version id, patient id and split."""
        rows = np.zeros(len(places), self.dtype)
        if not places:
            return rows
        rows["report"], rows["text"], rows["patient"], splits = zip(*places, strict=True)
        rows["split"] = [SPLITS.index(split) for split in splits]
        for key, codes in self.codes.items():
            answers = [tasks.get(key, {}) for tasks in suggested]
            numbers = {code: number for number, code in enumerate(codes)}
            rows[f"label {key}"] = [numbers.get(answer.get("label"), NO_LABEL) for answer in answers]
            spreads = (answer.get("probabilities") or {answer.get("label"): 1} for answer in answers)
            rows[f"probabilities {key}"] = [[spread.get(code, 0) for code in codes] for spread in spreads]
        return rows


def pack_ids(ids: NDArray[np.int64]) -> tuple[int, bytes]:
    """The first id, and a compressed bit for each id from there on."""
    first = int(ids.min())
    present = np.zeros(ids.max() - first + 1, bool)
    present[ids - first] = True
    return first, zlib.compress(np.packbits(present).tobytes())


class PackedIds:
    def __init__(self, first: int, packed: bytes | memoryview) -> None:
        self.first = first
        self.present = np.unpackbits(np.frombuffer(zlib.decompress(packed), np.uint8)).astype(bool)

    def holds(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        places = ids - self.first
        within = (places >= 0) & (places < len(self.present))
        return np.asarray(within & self.present.take(places, mode="clip"))
