"""What every reader yields, whatever the file's format."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple, NotRequired, TypedDict

SPLITS = ("train", "dev", "test")
UNKNOWN_SPLIT = "its set is not train, dev (for validation) or test"


class Stage(IntEnum):
    """How far along a report was when it was sent. A source that does not say gives FINAL."""

    PRELIMINARY = 0
    FINAL = 1
    CORRECTED = 2


# The authority of a FHIR resource's id, which is unrelated to a record number with the same digits.
FHIR_ID = "FHIR id"


class PatientNumber(NamedTuple):
    """One of a patient's numbers. Its authority is who assigned it, written `name&universal id` as in HL7."""

    value: str
    authority: str = ""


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
    # When the source issued this version, in UTC, as digits from the year down, so that it sorts.
    issued: str = ""
    # The text is to be added to the report with this source id, not put in its place.
    is_addendum: bool = False
    # For a document: the ids of those that it replaces, oldest first, and then its own.
    lineage: tuple[str, ...] = ()
    # All of the patient's numbers, where the source says more of them than `source_patient`.
    patient_numbers: tuple[PatientNumber, ...] = ()
    # The minute of `date`, from midnight, if the source gave a time.
    minute: int | None = None


class OriginalContent(TypedDict):
    """What is kept of a Record, encrypted, in its original."""

    text: str
    date: str | None
    identifiers: list[tuple[str, str]]
    stage: NotRequired[int]
    # A feed's body and addenda, as `parts.packed` gives them.
    parts: NotRequired[list[Any]]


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
    """A row by which the source takes back a report or addendum. Its fields are those of a Record."""

    source_id: str
    source_patient: str = ""
    issued: str = ""
    is_addendum: bool = False
    lineage: tuple[str, ...] = ()
    patient_numbers: tuple[PatientNumber, ...] = ()
