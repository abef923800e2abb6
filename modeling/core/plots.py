"""Drawings of scores: figures with intervals by category, calibration, and the learning curve."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from annotation.stats.svg import ACCENT, Canvas

GRID, FAINT = 0.15, 0.75
# Each keeps 3:1 against white and against near-black. A series is also told by its shape.
COLOURS = (ACCENT, "#c4661a", "#2e9362", "#a864c4")
CORNERS = (24, 4, 3, 5)
LINE, CHARACTER = 16, 6.6
Statistic = Mapping[str, Any]


@dataclass(frozen=True)
class Axis:
    """Values from `low` to `high`, laid between two pixel positions."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def of_shares(cls, statistics: Sequence[Statistic], start: float, end: float) -> "Axis":
        """An axis for shares, from a round number under the lowest value up to 1."""
        lowest = min([0.95, *(_bounds(statistic)[0] for statistic in statistics)])
        step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if 1 - lowest <= 6 * step)
        return cls(math.floor(lowest / step) * step, 1, step, start, end)

    def at(self, value: float) -> float:
        return self.start + (self.end - self.start) * (value - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + self.step * place, 6) for place in range(count + 1)]


def interval_plot(plot: Mapping[str, Any]) -> Canvas:
    """An `ml.experiments.shapes.Plot`: a row for each category, and in it a marker for each series."""
    series, categories = plot["series"], plot["categories"]
    names = [shorten(category, 44, placeholder="…") for category in categories]
    left = 24 + CHARACTER * max(map(len, names), default=0)
    legend = math.ceil(len(series) / 2) if len(series) > 1 else 0
    top, band = 10 + 20 * legend, 12 + LINE * len(series)
    bottom = top + band * len(categories)
    canvas = Canvas(
        760, bottom + 48, f"{plot['title']}: {plot['measure']}. The tables give the same figures."
    )
    axis = Axis.of_shares(
        [value for each in series for value in each["values"] if _defined(value)], left, 700
    )
    for tick in axis.ticks:
        canvas.line(axis.at(tick), top, axis.at(tick), bottom, opacity=GRID)
        canvas.text(axis.at(tick), bottom + 14, f"{tick:g}", "middle", opacity=FAINT)
    canvas.text((axis.start + axis.end) / 2, bottom + 36, plot["measure"], "middle")
    for place, name in enumerate(names):
        canvas.line(0, top + band * place, 760, top + band * place, opacity=GRID)
        canvas.text(0, top + band * (place + 0.5), name)
    for index, each in enumerate(series):
        if legend:
            x, y = left + 6 + index % 2 * (700 - left) / 2, 12.0 + 20 * (index // 2)
            _marker(canvas, x, y, index)
            canvas.text(x + 12, y, each["name"])
        for place, statistic in enumerate(each["values"]):
            if _defined(statistic):
                y, (low, high) = top + band * place + 6 + LINE * (index + 0.5), _bounds(statistic)
                canvas.line(axis.at(low), y, axis.at(high), y, _colour(index), stroke_width=2)
                _marker(canvas, axis.at(statistic["value"]), y, index, f"{each['name']}, {categories[place]}")
                canvas.text(758, y, f"{statistic['value']:.3f}", "end")
    return canvas


def calibration_plot(bins: Sequence[Mapping[str, Any]]) -> Canvas:
    said = "; ".join(
        f"{b['n']} at {b['confidence']:.2f} were right {b['accuracy']['value']:.2f}" for b in bins
    )
    across, up = Axis(0, 1, 0.2, 56, 440), Axis(0, 1, 0.2, 250, 14)
    canvas = _frame(f"Calibration: {said}", across, up, "Probability of the suggested label", "Share right")
    canvas.line(across.at(0), up.at(0), across.at(1), up.at(1), opacity=FAINT, stroke_dasharray=4)
    points = [(b["confidence"], b["accuracy"], f"{b['n']:,} reports") for b in bins]
    _points(canvas, across, up, points)
    return canvas


def curve_plot(curve: Sequence[Mapping[str, Any]]) -> Canvas:
    points = [
        (p["reports"], p["macro_f1"], f"{p['reports']:,} reports") for p in curve if _defined(p["macro_f1"])
    ]
    most = max([5, *(point[0] for point in points)])
    step = next(
        digit * 10**power for power in range(10) for digit in (1, 2, 5) if most <= 5 * digit * 10**power
    )
    across = Axis(0, math.ceil(most / step) * step, step, 56, 440)
    up = Axis.of_shares([point[1] for point in points], 250, 14)
    said = "; ".join(f"{score['value']:.3f} with {tip}" for _, score, tip in points)
    canvas = _frame(
        f"Learning curve of average F1: {said}", across, up, "Labelled training reports", "Validation F1"
    )
    path = " ".join(f"{across.at(x):.1f},{up.at(score['value']):.1f}" for x, score, _ in points)
    canvas.add("polyline", points=path, fill="none", stroke=ACCENT, stroke_width=2)
    _points(canvas, across, up, points)
    return canvas


def _frame(description: str, across: Axis, up: Axis, across_title: str, up_title: str) -> Canvas:
    canvas = Canvas(460, 300, description)
    for tick in across.ticks:
        canvas.line(across.at(tick), up.start, across.at(tick), up.end, opacity=GRID)
        canvas.text(across.at(tick), up.start + 14, f"{tick:,g}", "middle", opacity=FAINT)
    for tick in up.ticks:
        canvas.line(across.start, up.at(tick), across.end, up.at(tick), opacity=GRID)
        canvas.text(across.start - 8, up.at(tick), f"{tick:g}", "end", opacity=FAINT)
    canvas.text((across.start + across.end) / 2, up.start + 38, across_title, "middle")
    middle = (up.start + up.end) / 2
    canvas.text(8, middle, up_title, "middle", transform=f"rotate(-90 8 {middle})")
    return canvas


def _points(canvas: Canvas, across: Axis, up: Axis, points: Sequence[tuple[float, Statistic, str]]) -> None:
    for x, statistic, tip in points:
        low, high = _bounds(statistic)
        canvas.line(across.at(x), up.at(low), across.at(x), up.at(high), ACCENT, opacity=0.6, stroke_width=2)
        _marker(canvas, across.at(x), up.at(statistic["value"]), 0, tip)


def _marker(canvas: Canvas, x: float, y: float, series: int, tip: str = "") -> None:
    corners = CORNERS[series % len(CORNERS)]
    radius, angles = 4.2 + 5 / corners, (2 * math.pi * corner / corners for corner in range(corners))
    outline = " ".join(f"{x + radius * math.sin(a):.1f},{y - radius * math.cos(a):.1f}" for a in angles)
    fill = _colour(series) if series < len(COLOURS) else "none"
    canvas.add("polygon", tip, points=outline, fill=fill, stroke=_colour(series))


def _colour(series: int) -> str:
    return COLOURS[series % len(COLOURS)]


def _defined(statistic: Statistic | None) -> bool:
    return statistic is not None and statistic["value"] is not None


def _bounds(statistic: Statistic) -> tuple[float, float]:
    low, high = statistic.get("low"), statistic.get("high")
    return (statistic["value"],) * 2 if low is None or high is None else (low, high)
