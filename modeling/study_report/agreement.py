"""How well the readers agreed, before adjudication."""

from annotation.agreement.queries import agreement
from annotation.models import Batch
from annotation.stats.plots import forest_plot
from annotation.stats.shapes import TaskAgreement
from annotation.stats.wording import COMPARISONS, left_out, plural
from annotation.writers.documents import Cell, PrintedTable
from modeling.study_report.parts import Part, Subject, estimate, not_done, span

TITLE = "Agreement between readers"


def part(subject: Subject) -> Part:
    tasks = [task for task in agreement(subject.study)["tasks"].values() if task["n"]]
    if not tasks:
        return not_done(
            "agreement", TITLE, "No report has two independent readings, so agreement is unknown."
        )
    notes = list({left_out(task["left_out"]) for task in tasks})
    if len(notes) > 1:
        notes = [f"{task['title']}. {left_out(task['left_out'])}" for task in tasks]
    if subject.study.annotations.filter(round__batch__method=Batch.Method.ACTIVE).exists():
        notes.append("Reports drawn by active learning are hard ones, on which readers tend to agree less.")
    headline = PrintedTable(
        "agreement",
        "Agreement before adjudication",
        ["Task", "Reports", "Agreement", "Cohen's kappa", "Gwet's AC1"],
        [
            [task["title"], task["n"], estimate(task["percent_agreement"], percent=True),
             estimate(task["cohen_kappa"]), estimate(task["gwet_ac1"])]
            for task in tasks
        ],
        notes=[
            "With more than two readers, Cohen's kappa is the mean over pairs, weighted by shared reports.",
            *notes,
        ],
    )  # fmt: skip
    further = PrintedTable(
        "agreement-further",
        "Further measures",
        ["Task", "Fleiss' kappa", "Krippendorff's alpha", "Kappa, quadratic weights"],
        [
            [task["title"], estimate(task["fleiss_kappa"]), estimate(task["krippendorff_alpha"]),
             estimate(task.get("quadratic_kappa"))]
            for task in tasks
        ],
    )  # fmt: skip
    unassisted = PrintedTable(
        "agreement-unassisted",
        "Among readings with no suggestion shown",
        ["Task", "Reports", "Agreement", "Cohen's kappa"],
        [
            [task["title"], blind["n"], estimate(blind["percent_agreement"], percent=True),
             estimate(blind["cohen_kappa"])]
            for task in tasks
            if (blind := task["unassisted"])["n"] != task["n"] or task["anchoring"]["assisted"]["n"]
        ],
        notes=["Readers who see a suggestion may agree by copying it. Compare these with other studies."],
    )  # fmt: skip
    sizes = {task["n"] for task in tasks}
    over = f"{span(sizes)} reports by task" if len(sizes) > 1 else plural(min(sizes), "report")
    methods = [
        f"Agreement before adjudication was measured on {over} by Cohen's kappa, with 95% intervals that "
        "allow for several reports from one patient."
    ]
    defined = [estimate(t["cohen_kappa"]) for t in tasks if t["cohen_kappa"]["value"] is not None]
    if kappas := sorted(defined, key=lambda kappa: kappa.value or 0):
        methods.append(
            f"It ranged from {kappas[0]} to {kappas[-1]}." if kappas[1:] else f"It was {kappas[0]}."
        )
    tables = [headline, further, unassisted, _checks(tasks)]
    return Part("agreement", TITLE, tables=tables, methods=methods, svg=forest_plot(tasks).inline())


def _checks(tasks: list[TaskAgreement]) -> PrintedTable:
    rows: list[list[Cell]] = []
    for task in tasks:
        for check in ("repeats", "gold"):
            for found in sorted((r[check] for r in task["readers"] if r[check]["n"]), key=lambda f: -f["n"]):
                rows.append([task["title"], COMPARISONS[check], found["n"], estimate(found["cohen_kappa"])])
    columns = ["Task", "Agreement", "Reports", "Cohen's kappa"]
    return PrintedTable("agreement-checks", "Hidden checks, a row for each reader", columns, rows, words=2)
