import io
from collections.abc import Iterable, Sequence
from typing import Any, cast

from django.core.management.base import CommandParser
from rich.console import Console
from rich.table import Table

from annotation.management.base import OverreadCommand
from annotation.selectors.agreement import add_plans, agreement, task_named
from annotation.selectors.studies import study_named
from annotation.stats.plots import forest_plot, time_plot
from annotation.stats.shapes import Headline, Statistic, TaskAgreement
from annotation.stats.tables import TABLES, as_csv
from annotation.stats.wording import COMPARISONS, MEASURES, left_out, number, plural, with_interval

WIDTH = 110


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
        output.add_argument(
            "--svg", action="store_true", help="print the forest plot, or a task's kappa over time"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        result = agreement(study)
        if key := options["task"]:
            result["tasks"] = {key: result["tasks"][task_named(study, key).key]}
        if plan := {name: options[name] for name in ("width", "kappa") if options[name] is not None}:
            add_plans(result, **plan)
        tasks = list(result["tasks"].values())
        if options["json"]:
            self.print_json(result)
        elif options["csv"]:
            self.stdout.write(as_csv(result, options["csv"]))
        elif options["svg"]:
            self.stdout.write((time_plot(tasks[0]) if key else forest_plot(tasks)).standalone())
        else:
            page = io.StringIO()
            # Markup and emoji codes are off, so that names print as they were typed.
            console = Console(file=page, width=WIDTH, markup=False, emoji=False, color_system=None)
            for name, task in result["tasks"].items():
                _print_summary(console, name, task)
                if key and task["n"]:
                    _print_details(console, task)
            console.print("In brackets: 95% intervals, allowing for several reports from one patient.")
            self.stdout.write("\n".join(line.rstrip() for line in page.getvalue().splitlines()))


def _print_summary(console: Console, key: str, task: TaskAgreement) -> None:
    console.print(f"{task['title']} ({key})")
    console.print(
        f"{plural(task['n'], 'report')} with two or more readings, {task['disagreements']:,} disputed."
    )
    columns = {"All readings": task, "Unassisted": task["unassisted"]}
    if task["unassisted"]["n"] == task["n"]:
        del columns["Unassisted"]
    figures = [cast(dict[str, Statistic], column) for column in columns.values()]
    if task["n"]:
        _print_table(
            console,
            ["Measure", *(f"{title}, n = {column['n']:,}" for title, column in columns.items())],
            (
                [name, *(with_interval(column[measure], unit, reason=True) for column in figures)]
                for measure, (name, unit) in MEASURES.items()
                if measure in task
            ),
        )
    for sentence in left_out(task["left_out"]), *task["notes"]:
        console.print(sentence)
    if plan := task.get("plan"):
        console.print(
            f"An interval {plan['width']:g} wide needs {plural(plan['more'], 'more double read')} "
            f"({plan['total']:,} in all), at the {plan['basis']} kappa of {number(plan['kappa'])}."
        )
    console.print()


def _print_details(console: Console, task: TaskAgreement) -> None:
    names, confusion = [label["name"] for label in task["labels"]], task["confusion"]
    _print_table(
        console,
        [" \\ ".join(confusion["annotators"] or ["Any two readers"]), *names],
        (
            [
                name,
                *(
                    f"{n:,}" if confusion["annotators"] or column >= row else ""
                    for column, n in enumerate(counts)
                ),
            ]
            for row, (name, counts) in enumerate(zip(names, confusion["counts"], strict=True))
        ),
    )
    _print_table(
        console,
        ["Label against the rest", "Specific agreement", "Cohen's kappa"],
        (
            [label["name"], with_interval(label["specific_agreement"], "share"), _kappa(label["cohen_kappa"])]
            for label in task["labels"]
        ),
    )
    slices = task["slices"]
    groups: dict[str, list[tuple[str, Headline]]] = {
        "Pair": [(", ".join(pair["annotators"]), pair) for pair in task["pairs"]],
        "Batch": [(part["name"], part) for part in slices["batch"]],
        "Guideline": [(part["name"], part) for part in slices["guideline"]],
        slices["period"].capitalize(): [(part["name"], part) for part in slices["time"]],
    }
    for against, title in COMPARISONS.items():
        groups[title] = [(each["annotator"], each[against]) for each in task["readers"] if each[against]["n"]]
    for title, parts in groups.items():
        if parts:
            _print_table(
                console,
                [title, "n", "Percent agreement", "Cohen's kappa"],
                (
                    [
                        name,
                        f"{part['n']:,}",
                        with_interval(part["percent_agreement"], "share"),
                        _kappa(part["cohen_kappa"]),
                    ]
                    for name, part in parts
                ),
            )
    leans = [(each["annotator"], each["lean"]) for each in task["readers"]]
    _print_table(
        console,
        ["Reader", "n", "Lean toward higher labels"],
        ([name, f"{lean['n']:,}", with_interval(lean, "points", reason=True)] for name, lean in leans),
    )


def _kappa(statistic: Statistic) -> str:
    return with_interval(statistic, reason=True)


def _print_table(console: Console, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*header, box=None, padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    console.print("", table, "", sep="\n")
