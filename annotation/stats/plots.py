"""The forest plot across tasks, kappa over time, and Bland and Altman's plot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor, log10, sqrt
from textwrap import wrap

from annotation.stats.shapes import (
    Agreement,
    Slice,
    Statistic,
    TaskAgreement,
    ValueAgreement,
    by_label,
    by_value,
)
from annotation.stats.svg import ACCENT, Canvas
from annotation.stats.wording import LIMITS, number, with_interval

GRID, FAINT = 0.15, 0.75
ROW = 24
TITLE_CHARACTERS, REASON_CHARACTERS = 30, 56


@dataclass(frozen=True)
class KappaAxis:
    """Kappa from `lowest` to 1, laid between two pixel positions."""

    lowest: float
    start: float
    end: float

    @classmethod
    def fitting(cls, statistics: Iterable[Statistic], start: float, end: float) -> "KappaAxis":
        lowest = min([0, *(statistic["low"] or 0 for statistic in statistics)])
        return cls(max(floor(lowest * 5) / 5, -1), start, end)

    def at(self, kappa: float | None) -> float:
        return self.start + (self.end - self.start) * ((kappa or 0) - self.lowest) / (1 - self.lowest)

    @property
    def ticks(self) -> list[float]:
        return [step / 5 for step in range(round(self.lowest * 5), 6)]


def forest_plot(tasks: Sequence[TaskAgreement]) -> Canvas:
    """Each task's kappa and interval, with its unassisted kappa beneath once any reading was assisted."""
    both = any(task["unassisted"]["n"] != task["n"] for task in tasks)
    rows = [[task["cohen_kappa"], *[task["unassisted"]["cohen_kappa"]] * both] for task in tasks]
    top, band = 34, 2 * ROW + 8 if both else ROW + 16
    bottom = top + band * len(tasks)
    described = "; ".join(f"{task['title']} {with_interval(task['cohen_kappa'])}" for task in tasks)
    canvas = Canvas(860, bottom + 52, f"Cohen's kappa by question, with 95% intervals: {described}")
    axis = KappaAxis.fitting((statistic for row in rows for statistic in row), 240, 590)
    for tick in axis.ticks:
        canvas.line(axis.at(tick), top, axis.at(tick), bottom, opacity=FAINT if tick == 0 else GRID)
        canvas.text(axis.at(tick), bottom + 14, f"{tick:g}", "middle", opacity=FAINT)
    canvas.text((axis.start + axis.end) / 2, bottom + 36, "Cohen's kappa", "middle")
    canvas.text(615, 16, "Kappa (95% interval)", font_weight="600")
    canvas.text(850, 16, "Reports", "end", font_weight="600")
    if both:
        for x, name, hollow in (
            (axis.start + 5, "All readings", False),
            (axis.start + 125, "Unassisted", True),
        ):
            _marker(canvas, x, 16, hollow=hollow)
            canvas.text(x + 12, 16, name)
    for place, (task, row) in enumerate(zip(tasks, rows, strict=True)):
        middle = top + band * (place + 0.5)
        canvas.line(10, top + band * place, 850, top + band * place, opacity=GRID)
        lines = wrap(task["title"], TITLE_CHARACTERS, max_lines=2, placeholder="…")
        for index, words in enumerate(lines):
            canvas.text(10, middle + 16 * (index - (len(lines) - 1) / 2), words)
        for index, statistic in enumerate(row):
            _forest_row(
                canvas, axis, middle + ROW * (index - (len(row) - 1) / 2), statistic, hollow=index > 0
            )
    return canvas


def time_plot(task: TaskAgreement) -> Canvas:
    """Kappa and its interval in each period, against the overall kappa.

    With several pairs of readers it is Fleiss' kappa: each pair shares few reports in one period, and the
    mean of their Cohen's kappas would sink below the overall line for that reason alone.
    """
    pooled = len(task["pairs"]) > 1
    name = "Fleiss' kappa" if pooled else "Cohen's kappa"

    def kappa_of(part: Slice) -> Statistic:
        return part["fleiss_kappa"] if pooled else part["cohen_kappa"]

    parts, period = task["slices"]["time"], task["slices"]["period"]
    left, right, top, bottom = 56, 840, 40, 230
    canvas = Canvas(860, bottom + 56, f"{name} by {period}, with 95% intervals: {task['title']}")
    axis = KappaAxis.fitting(map(kappa_of, parts), bottom, top)
    canvas.text(10, 14, f"{task['title']}: {name} by {period}", font_weight="600")
    for tick in axis.ticks:
        canvas.line(left, axis.at(tick), right, axis.at(tick), opacity=FAINT if tick == 0 else GRID)
        canvas.text(left - 10, axis.at(tick), f"{tick:g}", "end", opacity=FAINT)
    if (overall := kappa_of(task["slices"]["whole"])["value"]) is not None:
        canvas.line(left, axis.at(overall), right, axis.at(overall), stroke_dasharray=4, opacity=FAINT)
        canvas.line(right - 86, 14, right - 54, 14, stroke_dasharray=4, opacity=FAINT)
        canvas.text(right, 14, "Overall", "end")
    canvas.text(left - 10, bottom + 38, "n", "end", opacity=FAINT)
    days = [date.fromisoformat(part["name"]).toordinal() for part in parts]
    named_at = counted_at = -100.0
    for day, part in zip(days, parts, strict=True):
        along = (day - days[0]) / (days[-1] - days[0]) if len(days) > 1 else 0.5
        x, kappa = left + 36 + (right - left - 72) * along, kappa_of(part)
        if x - named_at >= 100:
            canvas.text(x, bottom + 18, part["name"], "middle")
            named_at = x
        if x - counted_at >= 7 * len(f"{part['n']:,}") + 6:
            canvas.text(x, bottom + 38, f"{part['n']:,}", "middle", opacity=FAINT, font_size=11)
            counted_at = x
        if kappa["value"] is None:
            canvas.text(x, (top + bottom) / 2, "undefined", "middle", opacity=FAINT, writing_mode="tb")
        else:
            canvas.line(x, axis.at(kappa["low"]), x, axis.at(kappa["high"]), ACCENT, stroke_width=2)
            _marker(canvas, x, axis.at(kappa["value"]), tip=f"{part['name']}: {with_interval(kappa)}")
    return canvas


def bland_altman_plot(task: ValueAgreement) -> Canvas:
    """Each difference between two readers against their mean, with the limits and their intervals."""
    points, limits = task["points"], task["bland_altman"]
    lines = {name: limits[key] for key, name in LIMITS.items() if limits[key]["value"] is not None}
    unit = f" ({task['unit']})" if task["unit"] else ""
    described = "; ".join(f"{name} {with_interval(line, 'amount')}" for name, line in lines.items())
    left, right, top, bottom = 72, 660, 56, 330
    canvas = Canvas(860, bottom + 56, f"Bland-Altman plot: {task['title']}. {described}")
    reach = [bound for line in lines.values() for bound in (line["low"] or 0, line["high"] or 0)]
    across = _ticks([point["mean"] for point in points])
    up = _ticks([0, *reach, *(point["difference"] for point in points)])

    def x_of(value: float) -> float:
        return left + (right - left) * (value - across[0]) / (across[-1] - across[0])

    def y_of(value: float | None) -> float:
        return bottom - (bottom - top) * ((value or 0) - up[0]) / (up[-1] - up[0])

    whose = (
        " less ".join(task["pairs"][0]["annotators"]) if len(task["pairs"]) == 1 else "between two readers"
    )
    canvas.text(10, 14, task["title"], font_weight="600")
    canvas.text(10, 34, f"Difference{unit}, {whose}", opacity=FAINT)
    canvas.text((left + right) / 2, bottom + 40, f"Mean of the two readings{unit}", "middle")
    for tick in across:
        canvas.text(x_of(tick), bottom + 16, f"{tick:z,.10g}", "middle", opacity=FAINT)
    for tick in up:
        canvas.line(left, y_of(tick), right, y_of(tick), opacity=GRID)
        canvas.text(left - 10, y_of(tick), f"{tick:z,.10g}", "end", opacity=FAINT)
    named_at = 1000.0
    for name, line in sorted(lines.items(), key=lambda each: each[1]["value"] or 0):
        y, height = y_of(line["value"]), y_of(line["low"]) - y_of(line["high"])
        canvas.add(
            "rect", x=left, y=y_of(line["high"]), width=right - left, height=height, fill=ACCENT, opacity=0.12
        )
        canvas.line(left, y, right, y, stroke_dasharray=5, opacity=FAINT)
        named_at = min(y, named_at - 16)
        canvas.text(
            right + 10,
            named_at,
            f"{name.removesuffix(' of agreement')} {number(line['value'] or 0, 'amount')}",
        )
    for point in points:
        place = {"cx": x_of(point["mean"]), "cy": y_of(point["difference"])}
        canvas.add("circle", "", **place, r=min(3.5 * sqrt(point["n"]), 14), fill=ACCENT, opacity=0.7)
    return canvas


def task_plot(result: Agreement, key: str) -> Canvas | None:
    """Kappa over time or the Bland-Altman plot, whichever the task has."""
    if task := by_label(result).get(key):
        return time_plot(task)
    measured = by_value(result)[key]
    return bland_altman_plot(measured) if measured.get("points") else None


def _ticks(values: Sequence[float]) -> list[float]:
    """About six round numbers that span the values."""
    least, most = min(values), max(values)
    if most - least < 1e-9:
        least, most = least - 1, most + 1
    power = 10.0 ** floor(log10((most - least) / 7))
    step = next(size * power for size in (1, 2, 5, 10) if (most - least) / (size * power) <= 7.01)
    return [place * step for place in range(floor(least / step), ceil(most / step) + 1)]


def _forest_row(canvas: Canvas, axis: KappaAxis, y: float, statistic: Statistic, *, hollow: bool) -> None:
    canvas.text(615, y, with_interval(statistic), opacity=FAINT if hollow else 1)
    canvas.text(850, y, f"{statistic['n']:,}", "end", opacity=FAINT if hollow else 1)
    if statistic["value"] is None:
        for line, words in enumerate(wrap(statistic["reason"], REASON_CHARACTERS)):
            canvas.text(axis.start + 6, y - 6 + 12 * line, words, font_size=11, opacity=FAINT)
    else:
        ink = "currentColor" if hollow else ACCENT
        canvas.line(axis.at(statistic["low"]), y, axis.at(statistic["high"]), y, ink, stroke_width=2 - hollow)
        _marker(canvas, axis.at(statistic["value"]), y, hollow=hollow)


def _marker(canvas: Canvas, x: float, y: float, *, hollow: bool = False, tip: str = "") -> None:
    if hollow:
        canvas.add("circle", tip, cx=x, cy=y, r=4.5, fill="none", stroke="currentColor", stroke_width=1.5)
    else:
        canvas.add("rect", tip, x=x - 4.5, y=y - 4.5, width=9, height=9, fill=ACCENT)
