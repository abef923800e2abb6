"""What every reader yields, whatever the file's format."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

SPLITS = ("train", "dev", "test")


class Stage(IntEnum):
    """How far along a report was when it was sent. A source that does not say gives FINAL."""

    PRELIMINARY = 0
    FINAL = 1
    CORRECTED = 2


@dataclass(frozen=True, slots=True, repr=False)  # a repr would put patient text in tracebacks
class Record:
    """One report as its source gave it, before de-identification."""

    source_id: str
    text: str
    source_patient: str = ""
    split: str = ""
    date: datetime.date | None = None
    icd_codes: tuple[str, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    # Pairs of a de-identification type (PATIENT, PROVIDER, NAME, ID, DATE, PHONE...) and a value.
    identifiers: tuple[tuple[str, str], ...] = ()
    file: str = ""
    row: int = 0
    stage: Stage = Stage.FINAL
    # When the source issued this version, as digits from the year down, so that it sorts.
    issued: str = ""
    # The text is to be added to the report with this source id, not put in its place.
    is_addendum: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that gave nothing to store. The reason never quotes the row."""

    file: str
    row: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}: {self.reason}."


@dataclass(frozen=True, slots=True, repr=False)
class Retraction(Skipped):
    """A row by which the source takes back a report, perhaps one that it sent earlier."""

    source_id: str
    source_patient: str = ""
    issued: str = ""
