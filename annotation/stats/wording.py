"""Figures as people read them, the same on the page, in plots and in the terminal."""

from typing import Literal

from annotation.stats.shapes import Statistic

Unit = Literal["coefficient", "share", "points", "seconds"]

LEFT_OUT = {
    "single_reads": "on reports read once",
    "excluded": "on excluded reports",
    "retired": "retired",
    "calibration": "from calibration",
    "gold": "on gold reports",
    "repeats": "from repeats",
    "earlier_rounds": "from earlier rounds",
    "after_unblinding": "given after unblinding",
}


def number(value: float, unit: Unit = "coefficient") -> str:
    """A value short of 1 never prints as 1, which would claim perfect agreement."""
    if unit != "seconds" and 0.999 < value < 1:
        value = 0.999
    formats = {"coefficient": "{:z.3f}", "share": "{:z.1%}", "points": "{:+z.1%}", "seconds": "{:,.1f} s"}
    return formats[unit].format(value)


def interval(statistic: Statistic, unit: Unit = "coefficient") -> str:
    low, high = statistic["low"], statistic["high"]
    return "" if low is None or high is None else f"{number(low, unit)} to {number(high, unit)}"


def with_interval(statistic: Statistic, unit: Unit = "coefficient") -> str:
    value = statistic["value"]
    return "undefined" if value is None else f"{number(value, unit)} ({interval(statistic, unit)})"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
