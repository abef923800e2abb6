"""A file on its way out, whichever door it leaves by."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotation.writers.shapes import left_out_sentence


class ExportCounts(NamedTuple):
    """Each of the study's reports is counted once, under the first of these that applies to it."""

    filtered: int
    excluded: int
    hidden: int
    unlabelled: int
    reports: int

    @property
    def causes(self) -> dict[str, int]:
        return {cause: count for cause, count in self._asdict().items() if cause != "reports"}

    @property
    def left_out(self) -> str:
        return left_out_sentence(self.causes)


@dataclass(frozen=True, repr=False)
class Download:
    name: str
    content_type: str
    chunks: Iterator[bytes]
    counts: ExportCounts | None = None
    size: int | None = None
