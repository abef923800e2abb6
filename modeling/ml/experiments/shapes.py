"""What an experiment ends in: JSON that a page can show and a CSV file can hold."""

from collections.abc import Sequence
from typing import TypedDict

from modeling.ml.evaluation import FEW_CASES
from modeling.ml.intervals import Statistic

FEW_REPORTS = 100
Value = str | int | float | None


class Table(TypedDict):
    key: str
    title: str
    note: str
    columns: list[str]
    rows: list[list[Value]]


class Series(TypedDict):
    name: str
    # One for each category. It has `low` and `high` where there is an interval.
    values: list[Statistic | None]


class Plot(TypedDict):
    title: str
    measure: str
    categories: list[str]
    series: list[Series]


class Outcome(TypedDict):
    tables: list[Table]  # the first is the headline
    plots: list[Plot]
    warnings: list[str]


def spread(statistic: Statistic | None) -> list[Value]:
    """A statistic as three cells of a row."""
    return [statistic["value"], statistic.get("low"), statistic.get("high")] if statistic else [None] * 3


def spread_columns(name: str) -> list[str]:
    return [name, f"{name}, low", f"{name}, high"]


def small_sample(title: str, cases: Sequence[int], reports: str) -> list[str]:
    """A warning if a task has too few of the `reports`, or of one label, to rank models by."""
    if not sum(cases) or (sum(cases) >= FEW_REPORTS and min(cases) >= FEW_CASES):
        return []
    return [
        f"{title} has a small sample: {sum(cases):,} {reports}, {min(cases):,} with its rarest label. "
        "Differences between models may be chance."
    ]
