"""An export line, and the flat table that the other formats hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NotRequired, TypedDict

Cell = str | int | float | bool | None
Row = Sequence[Cell]


class Reading(TypedDict):
    """One annotation, as last revised. The optional keys appear only where they have something to say."""

    annotator: str
    answers: dict[str, str]
    assisted: bool
    round: int
    round_kind: str
    text_version: int
    guideline_version: int | None
    unsure: bool
    seconds: float | None
    marks: NotRequired[list[dict[str, Any]]]
    # Tasks whose answers no longer count.
    retired: NotRequired[list[str]]
    # What enters agreement, where the reader changed an answer after seeing the others.
    blind_answers: NotRequired[dict[str, str]]


class Line(TypedDict):
    id: str
    source_id: NotRequired[str]
    patient: str
    split: str
    text: NotRequired[str]
    text_version: int
    labels: dict[str, str]
    label_sources: dict[str, str]
    metadata: NotRequired[dict[str, str | None]]
    annotations: NotRequired[list[Reading]]


@dataclass(frozen=True)
class Contents:
    """What a line holds beside its ids and final labels."""

    text: bool = True
    answers: bool = True
    source_ids: bool = False
    metadata: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Table:
    """`chunks` can be read once."""

    columns: dict[str, type]
    chunks: Iterable[Sequence[Row]]
