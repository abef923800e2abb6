"""How well the readers agreed, before adjudication."""

from annotation.agreement.queries import agreement
from annotation.models import Batch
from annotation.second_reader.queries import agreement_note
from annotation.stats.plots import bland_altman_plot, forest_plot
from annotation.stats.shapes import TaskAgreement, ValueAgreement, by_label, by_value
from annotation.stats.wording import COMPARISONS, LIMITS, headline, left_out, plural, with_interval
from annotation.writers.documents import Cell, PrintedTable
from modeling.study_report.parts import Part, Subject, estimate, not_done, span

TITLE = "Agreement between readers"


def part(subject: Subject) -> Part:
    result = agreement(subject.study)
    choices = [task for task in by_label(result).values() if task["n"]]
    others = [task for task in by_value(result).values() if task["n"]]
    if not choices and not others:
        return not_done(
            "agreement", TITLE, "No report has two independent readings, so agreement is unknown."
        )
    made = _of_choices(subject, choices) if choices else Part("agreement", TITLE)
    if others:
        made.tables += _value_tables(others)
        made.methods += _value_methods(others)
        made.svg += "".join(bland_altman_plot(task).inline() for task in others if task.get("points"))
    if any(question.show_if for question in subject.study.questions.values()):
        made.methods.append("A conditional question was compared only where both readers were asked it.")
    if note := agreement_note(subject.study):
        made.said.append(note)
        made.methods.append(note)
    return made


def _of_choices(subject: Subject, tasks: list[TaskAgreement]) -> Part:
    notes = list({left_out(task["left_out"]) for task in tasks})
    if len(notes) > 1:
        notes = [f"{task['title']}. {left_out(task['left_out'])}" for task in tasks]
    if subject.study.annotations.filter(round__batch__method=Batch.Method.ACTIVE).exists():
        notes.append("Reports drawn by active learning are hard ones, on which readers tend to agree less.")
    main = PrintedTable(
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
    over = f"{span(sizes)} reports by question" if len(sizes) > 1 else plural(min(sizes), "report")
    methods = [
        f"Agreement before adjudication was measured on {over} by Cohen's kappa, with 95% intervals that "
        "allow for several reports from one patient."
    ]
    defined = [estimate(t["cohen_kappa"]) for t in tasks if t["cohen_kappa"]["value"] is not None]
    if kappas := sorted(defined, key=lambda kappa: kappa.value or 0):
        methods.append(
            f"It ranged from {kappas[0]} to {kappas[-1]}." if kappas[1:] else f"It was {kappas[0]}."
        )
    tables = [main, further, unassisted, _checks(tasks)]
    return Part("agreement", TITLE, tables=tables, methods=methods, svg=forest_plot(tasks).inline())


def _checks(tasks: list[TaskAgreement]) -> PrintedTable:
    rows: list[list[Cell]] = []
    for task in tasks:
        for check in ("repeats", "gold"):
            for found in sorted((r[check] for r in task["readers"] if r[check]["n"]), key=lambda f: -f["n"]):
                rows.append([task["title"], COMPARISONS[check], found["n"], estimate(found["cohen_kappa"])])
    columns = ["Task", "Agreement", "Reports", "Cohen's kappa"]
    return PrintedTable("agreement-checks", "Hidden checks, a row for each reader", columns, rows, words=2)


def _value_tables(tasks: list[ValueAgreement]) -> list[PrintedTable]:
    rows: list[list[Cell]] = []
    for task in tasks:
        blind = task["unassisted"]
        parts = {
            task["title"]: task,
            **({f"{task['title']}, unassisted": blind} if blind["n"] != task["n"] else {}),
        }
        for title, each in parts.items():
            name, value = headline(each) or ("–", None)
            rows.append(
                [title, name, each["n"], estimate(each["percent_agreement"], percent=True), estimate(value)]
            )
    ticks: list[list[Cell]] = [
        [
            task["title"],
            label["name"],
            estimate(label["percent_agreement"], percent=True),
            estimate(label["cohen_kappa"]),
        ]
        for task in tasks
        for label in task.get("labels", ())
    ]
    limits: list[list[Cell]] = [
        [
            task["title"],
            task["unit"],
            task["icc"]["n"],
            *(with_interval(task["bland_altman"][limit], "amount") for limit in LIMITS),
        ]
        for task in tasks
        if "bland_altman" in task
    ]
    notes = [f"{task['title']}. {left_out(task['left_out'])}" for task in tasks]
    return [
        PrintedTable(
            "agreement-values",
            "Agreement on ticks, numbers and texts",
            ["Task", "Measure", "Reports", "Agreement", "Value"],
            rows,
            2,
            notes,
        ),
        PrintedTable(
            "agreement-ticks",
            "Each label, ticked or not",
            ["Task", "Label", "Agreement", "Cohen's kappa"],
            ticks,
            2,
        ),
        PrintedTable(
            "agreement-limits",
            "Bland-Altman limits",
            ["Task", "Unit", "Reports", *LIMITS.values()],
            limits,
            2,
        ),
    ]


def _value_methods(tasks: list[ValueAgreement]) -> list[str]:
    methods = []
    for task in tasks:
        on = f"On “{task['title']}”, over {plural(task['n'], 'report')},"
        if "icc" in task:
            methods.append(
                f"{on} agreement was measured by Bland-Altman limits and the intraclass correlation "
                f"(two-way, absolute agreement, single reader), which was {with_interval(task['icc'])}."
            )
        elif "masi_alpha" in task:
            methods.append(
                f"{on} agreement was measured by Cohen's kappa for each label and by Krippendorff's alpha "
                f"with the MASI distance, which was {with_interval(task['masi_alpha'])}."
            )
        else:
            share = with_interval(task["percent_agreement"], "share")
            methods.append(f"{on} readers gave the same words, case and spacing aside, on {share}.")
    return methods
