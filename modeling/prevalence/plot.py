"""One label's three figures, on a scale of their own, since a rare label would vanish beside a common one."""

from collections.abc import Mapping
from typing import Any

from annotation.stats.svg import ACCENT, Canvas
from modeling.prevalence.wording import percent

WIDTH, LEFT, RIGHT = 400, 140, 376


def estimates_plot(label: Mapping[str, Any]) -> Canvas | None:
    raw = label["raw"]["value"]
    rows = [
        ("Prediction-powered", label["prediction_powered"], ACCENT),
        ("Labels only", label["labels_only"], "currentColor"),
        ("Raw count", {"value": raw, "low": raw, "high": raw}, "currentColor"),
    ]
    rows = [row for row in rows if row[1]["value"] is not None]
    low = min((estimate["low"] for _, estimate, _ in rows), default=0)
    high = max((estimate["high"] for _, estimate, _ in rows), default=0)
    if high - low < 1e-9:
        return None

    def at(share: float) -> float:
        return float(LEFT + (RIGHT - LEFT) * (share - low) / (high - low))

    bottom = 17 * len(rows)
    canvas = Canvas(WIDTH, bottom + 20, f"{label['name']}: the figures of this row, drawn to scale.")
    for share in (low, high):
        canvas.line(at(share), 0, at(share), bottom + 2, opacity=0.15)
        canvas.text(at(share), bottom + 11, percent(share), "middle", opacity=0.75, font_size=11)
    for place, (name, estimate, colour) in enumerate(rows):
        y = 8 + 17 * place
        canvas.text(0, y, name, opacity=0.75, font_size=12)
        canvas.line(at(estimate["low"]), y, at(estimate["high"]), y, colour, stroke_width=2)
        canvas.add("circle", "", cx=at(estimate["value"]), cy=y, r=4, fill=colour)
    return canvas
