"""Figures as people read them, the same on the page, in plots and in the terminal."""

from typing import Literal, cast

from annotation.stats.shapes import LeftOut, Statistic, ValueMeasures

Unit = Literal["coefficient", "share", "points", "seconds", "amount"]

MEASURES: dict[str, tuple[str, Unit]] = {
    "percent_agreement": ("Percent agreement", "share"),
    "cohen_kappa": ("Cohen's kappa", "coefficient"),
    "linear_kappa": ("Kappa, linear weights", "coefficient"),
    "quadratic_kappa": ("Kappa, quadratic weights", "coefficient"),
    "fleiss_kappa": ("Fleiss' kappa", "coefficient"),
    "krippendorff_alpha": ("Krippendorff's alpha", "coefficient"),
    "ordinal_alpha": ("Krippendorff's alpha, ordinal", "coefficient"),
    "masi_alpha": ("Krippendorff's alpha, MASI", "coefficient"),
    "icc": ("Intraclass correlation", "coefficient"),
    "interval_alpha": ("Krippendorff's alpha, interval", "coefficient"),
    "gwet_ac1": ("Gwet's AC1", "coefficient"),
}
LIMITS: dict[Literal["mean_difference", "lower_limit", "upper_limit"], str] = {
    "mean_difference": "Mean difference",
    "lower_limit": "Lower limit of agreement",
    "upper_limit": "Upper limit of agreement",
}
COMPARISONS: dict[Literal["final", "gold", "calibration", "repeats"], str] = {
    "final": "With final labels",
    "gold": "With gold reports",
    "calibration": "In calibration",
    "repeats": "With themselves",
}
LEFT_OUT = {
    "single_reads": "on reports read once",
    "excluded": "on excluded reports",
    "retired": "retired",
    "calibration": "from calibration",
    "gold": "on gold reports",
    "repeats": "from repeats",
    "earlier_rounds": "from earlier rounds",
    "after_unblinding": "given after unblinding",
    "not_applicable": "where no other reader was asked",
}


def number(value: float, unit: Unit = "coefficient") -> str:
    """Format a figure. A value short of 1 never prints as 1, which would claim perfect agreement."""
    if unit == "amount":
        return f"{value:z,.0f}" if abs(value) >= 100 else f"{value:z.3g}"
    if unit != "seconds" and 0.999 < value < 1:
        value = 0.999
    formats = {"coefficient": "{:z.3f}", "share": "{:z.1%}", "points": "{:+z.1%}", "seconds": "{:,.1f} s"}
    return formats[unit].format(value)


def strength_of(kappa: float) -> str:
    """Landis and Koch's (1977) word for a kappa, judged on the figure as it is printed."""
    shown = round(kappa, 3)
    bands = {0.8: "almost perfect", 0.6: "substantial", 0.4: "moderate", 0.2: "fair", 0: "slight"}
    return next((word for floor, word in bands.items() if shown > floor), "no better than chance")


def interval(statistic: Statistic, unit: Unit = "coefficient") -> str:
    low, high = statistic["low"], statistic["high"]
    return "" if low is None or high is None else f"{number(low, unit)} to {number(high, unit)}"


def with_interval(statistic: Statistic, unit: Unit = "coefficient", *, reason: bool = False) -> str:
    if statistic["value"] is None:
        return f"undefined. {statistic['reason']}" if reason else "undefined"
    return f"{number(statistic['value'], unit)} ({interval(statistic, unit)})"


def headline(task: ValueMeasures) -> tuple[str, Statistic] | None:
    """The name and value of the coefficient that stands in place of kappa, if the task's kind has one."""
    return next(((MEASURES[key][0], task[key]) for key in ("masi_alpha", "icc") if key in task), None)  # type: ignore[literal-required]


def left_out(counts: LeftOut) -> str:
    parts = [f"{count:,} {LEFT_OUT[why]}" for why, count in cast(dict[str, int], counts).items() if count]
    return f"Answers left out: {', '.join(parts)}." if parts else "No answer was left out."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
