"""An export line, and the flat table that the other formats hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, NotRequired, TypedDict

from annotation.questions import Question, Value

Cell = str | int | float | bool | None
Row = Sequence[Cell]

_LEFT_OUT = {
    "filtered": "outside the filters",
    "excluded": "excluded from the study",
    "hidden": "hidden for a reported leak",
    "unlabelled": "still short of final labels",
}


def left_out_sentence(causes: Mapping[str, int]) -> str:
    """A sentence on what an export left out, or "" if nothing was."""
    said = ", ".join(f"{causes[cause]:,} {words}" for cause, words in _LEFT_OUT.items() if causes[cause])
    return f"Left out: {said}." if said else ""


def blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, 1 << 20), b"")


class ShownReport(TypedDict):
    """An earlier report of the patient, as a reader saw it."""

    id: str
    text_version: int


class ExportedReading(TypedDict):
    """One annotation, as last revised. The optional keys appear only where they have something to say."""

    annotator: str
    answers: dict[str, Value]
    assisted: bool
    round: int
    round_kind: str
    text_version: int
    guideline_version: int | None
    unsure: bool
    seconds: float | None
    marks: NotRequired[list[dict[str, Any]]]
    earlier_reports: NotRequired[list[ShownReport]]
    # Tasks whose answers no longer count.
    retired: NotRequired[list[str]]
    # What enters agreement, where the reader changed an answer after seeing the others.
    blind_answers: NotRequired[dict[str, Value]]


class Line(TypedDict):
    id: str
    source_id: NotRequired[str]
    patient: str
    split: str
    text: NotRequired[str]
    text_version: int
    labels: dict[str, Value]
    label_sources: dict[str, str]
    metadata: NotRequired[dict[str, str | None]]
    annotations: NotRequired[list[ExportedReading]]


@dataclass(frozen=True)
class Contents:
    """What a line holds beside its ids and final labels."""

    text: bool = True
    answers: bool = True
    source_ids: bool = False
    metadata: tuple[str, ...] = ()
    # What people typed as answers. Like a report's text, it may still hold an identifier.
    text_answers: bool = False

    def asked(self, questions: Iterable[Question]) -> list[Question]:
        """The questions whose answers are exported."""
        return [question for question in questions if self.text_answers or not question.may_identify]


@dataclass(frozen=True, repr=False)
class FlatTable:
    """A table's columns and its rows in chunks, which can be read only once."""

    columns: dict[str, type]
    chunks: Iterable[Sequence[Row]]
    # What its columns mean, for a format that has room for it.
    codebook: "FlatTable | None" = None
