"""Answers as an analyst wants them: one plain value in each column."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

NO_YES = {"0": "No", "1": "Yes"}


@dataclass(frozen=True)
class Variable:
    """A column of a table, with what its codebook says of it."""

    name: str
    title: str
    type: type = str
    # Names by code, if its cells are codes.
    labels: Mapping[str, str] = field(default_factory=dict)
    ordered: bool = False
    note: str = ""
    unit: str = ""
    # The least and the most that it may be.
    bounds: tuple[float | None, float | None] = (None, None)
    identifies: bool = False
    # Gives its cell from the value of what it describes.
    cell: Callable[[Any], str | int | float | None] = lambda value: value

    @property
    def caption(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


def no_or_yes(name: str, title: str, holds: Callable[[Any], bool] = bool, note: str = "") -> Variable:
    return Variable(name, title, labels=NO_YES, note=note, cell=lambda value: str(int(holds(value))))
