import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.core.management.base import CommandParser
from rich.console import Console
from rich.table import Column, Table

from annotation.agreement.queries import add_plans, agreement, task_named
from annotation.core.errors import Invalid
from annotation.management.base import OverreadCommand
from annotation.stats.plots import forest_plot, task_plot
from annotation.stats.shapes import Seconds, TaskAgreement, ValueAgreement, by_label, by_value
from annotation.stats.tables import TABLES, as_csv
from annotation.stats.wording import (
    COMPARISONS,
    LIMITS,
    MEASURES,
    Unit,
    left_out,
    number,
    plural,
    with_interval,
)
from annotation.studies.queries import study_named

WIDTH = 110
COLUMNS: dict[str, tuple[str, Unit]] = {
    **MEASURES,
    **{limit: (name, "amount") for limit, name in LIMITS.items()},
    "specific_agreement": ("Specific agreement", "share"),
    "lean": ("Lean toward higher labels", "points"),
    "matched": ("Matched the model", "share"),
    "seconds": ("Median time, all tasks", "seconds"),
}


class Command(OverreadCommand):
    help = "Print the agreement between readers on each task, with intervals."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--task", metavar="KEY", help="this task alone, by label, pair, reader and slice")
        parser.add_argument("--width", type=float, help="plan double reads for a kappa interval this wide")
        parser.add_argument("--kappa", type=float, help="plan for this kappa, not the one seen so far")
        output = parser.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print every figure as JSON")
        output.add_argument("--csv", choices=TABLES, help="print one table as CSV")
        output.add_argument("--svg", action="store_true", help="print the forest plot, or a task's own plot")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        result = agreement(study)
        if key := options["task"]:
            result["tasks"] = {key: result["tasks"][task_named(study, key).key]}
        if plan := {name: options[name] for name in ("width", "kappa") if options[name] is not None}:
            add_plans(result, **plan)
        choices, others = by_label(result), by_value(result)
        if options["json"]:
            self.print_json(result)
        elif options["csv"]:
            self.stdout.write(as_csv(result, options["csv"]))
        elif options["svg"]:
            if (plot := task_plot(result, key) if key else forest_plot(list(choices.values()))) is None:
                raise Invalid("This question has no plot.")
            self.stdout.write(plot.standalone())
        else:
            page = io.StringIO()
            # Markup and emoji codes are off, so that names print as they were typed.
            console = Console(file=page, width=WIDTH, markup=False, emoji=False, color_system=None)
            for name, task in result["tasks"].items():
                _print_summary(console, name, task)
                if key in choices and task["n"]:
                    _print_details(console, choices[key], result["seconds"])
                elif key and task["n"]:
                    _print_value_details(console, others[key])
            console.print("In brackets: 95% intervals, allowing for several reports from one patient.")
            self.stdout.write("\n".join(line.rstrip() for line in page.getvalue().splitlines()))


def _print_summary(console: Console, key: str, task: TaskAgreement | ValueAgreement) -> None:
    console.print(f"{task['title']} ({key})")
    console.print(
        f"{plural(task['n'], 'report')} with two or more readings, {task['disagreements']:,} in disagreement."
    )
    columns: dict[str, Any] = {"All readings": task, "Unassisted": task["unassisted"]}
    if task["unassisted"]["n"] == task["n"]:
        del columns["Unassisted"]
    if task["n"]:
        header = ["Measure", *(f"{title}, n = {column['n']:,}" for title, column in columns.items())]
        rows = (
            [name, *(_figure(column, measure) for column in columns.values())]
            for measure, (name, _) in MEASURES.items()
            if measure in task
        )
        limits = (
            [name, *(_figure(column["bland_altman"], limit) for column in columns.values())]
            for limit, name in LIMITS.items()
            if "bland_altman" in task
        )
        console.print()
        _print_table(console, header, [*rows, *limits])
    for sentence in left_out(task["left_out"]), *task["notes"]:
        console.print(sentence)
    if plan := columns["All readings"].get("plan"):
        console.print(
            f"An interval {plan['width']:g} wide needs {plural(plan['more'], 'more double read')} "
            f"({plan['total']:,} in all), at the {plan['basis']} kappa of {number(plan['kappa'])}."
        )
    console.print()


def _print_details(console: Console, task: TaskAgreement, seconds: Seconds) -> None:
    _print_confusion(console, task)
    labels = [(label["name"], label) for label in task["labels"]]
    _print_figures(console, "Label against the rest", labels, "specific_agreement", "cohen_kappa")
    pairs = [(", ".join(pair["annotators"]), pair) for pair in task["pairs"]]
    _print_figures(console, "Pair", pairs, "percent_agreement", "cohen_kappa")
    for by in "batch", "site", "guideline", "time":
        parts = [(part["name"], part) for part in task["slices"][by]]
        title = task["slices"]["period"] if by == "time" else by
        _print_figures(console, title.capitalize(), parts, "percent_agreement", "cohen_kappa", "fleiss_kappa")
    for against, title in COMPARISONS.items():
        scores = [
            (reader["annotator"], reader[against]) for reader in task["readers"] if reader[against]["n"]
        ]
        _print_figures(console, title, scores, "percent_agreement", "cohen_kappa")
    _print_figures(console, "Reader", [(reader["annotator"], reader) for reader in task["readers"]], "lean")
    if task["anchoring"]["assisted"]["n"] or seconds["assisted"]["n"]:
        kinds = [
            ("assisted", {"matched": task["anchoring"]["assisted"], "seconds": seconds["assisted"]}),
            ("blind", {"matched": task["anchoring"]["blind"], "seconds": seconds["blind"]}),
        ]
        _print_figures(console, "Readings", kinds, "matched", "seconds")


def _print_value_details(console: Console, task: ValueAgreement) -> None:
    labels = [(label["name"], label) for label in task.get("labels", ())]
    _print_figures(console, "Label, ticked or not", labels, "percent_agreement", "cohen_kappa")
    pairs = [(", ".join(pair["annotators"]), pair) for pair in task["pairs"]]
    _print_figures(console, "Pair", pairs, *(measure for measure in MEASURES if measure in task))
    for against, title in COMPARISONS.items():
        scores = [(each["annotator"], each[against]) for each in task["readers"] if each[against]["n"]]
        _print_figures(console, title, scores, "percent_agreement")


def _print_confusion(console: Console, task: TaskAgreement) -> None:
    names, annotators = [label["name"] for label in task["labels"]], task["confusion"]["annotators"]
    rows = (
        [names[row], *(f"{n:,}" if annotators or column >= row else "" for column, n in enumerate(counts))]
        for row, counts in enumerate(task["confusion"]["counts"])
    )
    corner = "{} down, {} across".format(*annotators) if annotators else "Any two readers"
    _print_table(console, [corner, *names], rows)


def _print_figures(
    console: Console, title: str, parts: Sequence[tuple[str, Mapping[str, Any]]], *measures: str
) -> None:
    """A row for each part, with the n of its first measure."""
    rows = (
        [name, f"{part[measures[0]]['n']:,}", *(_figure(part, measure) for measure in measures)]
        for name, part in parts
    )
    if parts:
        _print_table(console, [title, "n", *(COLUMNS[measure][0] for measure in measures)], rows)


def _figure(holder: Mapping[str, Any], measure: str) -> str:
    return with_interval(holder[measure], COLUMNS[measure][1], reason=True)


def _print_table(console: Console, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*(Column(title, overflow="fold") for title in header), box=None, padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    console.print(table)
    console.print()
