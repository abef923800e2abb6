"""What every reader yields, whatever the file's format."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field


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


@dataclass(frozen=True, slots=True)
class Skipped:
    """A row that gave no report. The reason never quotes the row."""

    file: str
    row: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}: {self.reason}"
