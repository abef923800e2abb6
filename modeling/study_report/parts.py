"""What a part of the report is made of, and what it is made from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from annotation.models import Study, SuggestionSource
from annotation.writers.documents import IntervalCell, PrintedTable
from modeling.study_report.census import StudyCensus, take_census
from modeling.study_report.characteristics import MOST_CATEGORIES


@dataclass(frozen=True)
class Subject:
    study: Study
    # The model that is reported on, if the study has any.
    source: SuggestionSource | None
    # Counts of patients' characteristics from 1 to below this are hidden.
    min_cell: int
    # The metadata columns to break down by. Empty for those that look like categories.
    columns: tuple[str, ...] = ()
    source_was_named: bool = False

    @cached_property
    def census(self) -> StudyCensus:
        return take_census(self.study)

    def breaks_down_by(self, column: str) -> bool:
        """Whether to break results down by a column.

        One with many or long values may identify, so it is opt-in.
        """
        if self.columns:
            return column in self.columns
        values = self.census.columns.get(column, {})
        return column == "year" or (len(values) <= MOST_CATEGORIES and None not in values)


class Blank(str):
    """A gap in the study report that only the authors can fill."""

    blank = True


@dataclass(frozen=True)
class FlowBox:
    """A box of the flow diagram, with what left or joined on the way to it."""

    count: int
    words: str
    changes: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Part:
    # Also its key in checklists.toml.
    name: str
    title: str
    said: list[str] = field(default_factory=list)
    tables: list[PrintedTable] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    stages: list[FlowBox] = field(default_factory=list)
    svg: str = ""
    # False where the study has done nothing of the kind, so that the part serves no checklist item.
    done: bool = True


def not_done(name: str, title: str, why: str) -> Part:
    return Part(name, title, [why], done=False)


def estimate(statistic: Mapping[str, Any] | None, *, percent: bool = False) -> IntervalCell:
    given = statistic or {}
    return IntervalCell(given.get("value"), given.get("low"), given.get("high"), percent)


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def span(counts: Iterable[int]) -> str:
    least, *more = sorted(set(counts))
    return f"{least:,} to {more[-1]:,}" if more else f"{least:,}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def was(count: int) -> str:
    return f"{count:,} {'was' if count == 1 else 'were'}"
