"""The result as flat tables, for spreadsheets and statistics packages.

Each table is long: the columns that say whose figure it is, then one figure per row.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, cast

from annotation.stats.shapes import Agreement, Statistic, TaskAgreement, ValueAgreement, by_label
from annotation.stats.wording import COMPARISONS
from annotation.writers.delimited import csv_text
from annotation.writers.shapes import Cell

Row = list[Cell]
AnyTask = TaskAgreement | ValueAgreement

FIGURE = ["measure", "value", "low", "high", "n", "patients", "interval", "undefined_because"]


def as_csv(result: Agreement, name: str) -> str:
    """One agreement table as CSV. `name` is a key of TABLES."""
    columns, rows = TABLES[name]
    tasks = by_label(result) if rows in (_slices, _confusion, _assistance) else result["tasks"]
    body: list[Row] = [[key, *row] for key, task in tasks.items() for row in rows(task)]
    if name == "assistance":
        body += [["", *row] for row in _figures(result["seconds"], "median_seconds")]
    return csv_text([["task", *columns], *body], line_end="\n")


def _figures(holder: Mapping[str, object], *whose: Cell) -> Iterator[Row]:
    for measure, entry in holder.items():
        if isinstance(entry, dict) and "value" in entry:
            figure = cast(Statistic, entry)
            bounds = figure["value"], figure["low"], figure["high"]
            basis = figure["n"], figure.get("patients"), figure.get("method"), figure.get("reason")
            yield [*whose, measure, *bounds, *basis]
        elif measure == "bland_altman":
            yield from _figures(cast(Mapping[str, object], entry), *whose)


def _summary(task: AnyTask) -> Iterator[Row]:
    yield from _figures(task, "all")
    yield from _figures(task["unassisted"], "unassisted")


def _pairs(task: AnyTask) -> Iterator[Row]:
    for pair in task["pairs"]:
        yield from _figures(pair, *pair["annotators"])


def _labels(task: AnyTask) -> Iterator[Row]:
    for label in task.get("labels", ()):
        yield from _figures(label, label["code"], label["name"])


def _readers(task: AnyTask) -> Iterator[Row]:
    for reader in task["readers"]:
        for against in COMPARISONS:
            yield from _figures(reader[against], reader["annotator"], against)
        yield from _figures(reader, reader["annotator"], "co-readers")


def _slices(task: TaskAgreement) -> Iterator[Row]:
    slices = task["slices"]
    for by in "batch", "site", "guideline", "time":
        for part in slices[by]:
            yield from _figures(part, slices["period"] if by == "time" else by, part["name"])


def _confusion(task: TaskAgreement) -> Iterator[Row]:
    codes = [label["code"] for label in task["labels"]]
    for pair in task["pairs"]:
        for first, counts in zip(codes, pair["confusion"], strict=True):
            for second, count in zip(codes, counts, strict=True):
                yield [*pair["annotators"], first, second, count]


def _assistance(task: TaskAgreement) -> Iterator[Row]:
    return _figures(task["anchoring"], "matched_model")


def _left_out(task: AnyTask) -> Iterator[Row]:
    return ([why, count] for why, count in cast(dict[str, int], task["left_out"]).items())


TABLES: dict[str, tuple[list[str], Callable[[Any], Iterator[Row]]]] = {
    "summary": (["readings", *FIGURE], _summary),
    "pairs": (["first_annotator", "second_annotator", *FIGURE], _pairs),
    "labels": (["label", "label_name", *FIGURE], _labels),
    "readers": (["annotator", "against", *FIGURE], _readers),
    "slices": (["by", "slice", *FIGURE], _slices),
    "confusion": (["first_annotator", "second_annotator", "first_label", "second_label", "n"], _confusion),
    "assistance": (["comparison", *FIGURE], _assistance),
    "left-out": (["why", "answers"], _left_out),
}
