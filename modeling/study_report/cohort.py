"""Who and what is in each split."""

from collections import Counter
from statistics import quantiles

from django.db.models import Count

from annotation.models import Split
from annotation.reading.answers import final_labels
from annotation.stats.wording import plural
from annotation.writers.documents import Cell, PrintedTable
from modeling.study_report import small_cells
from modeling.study_report.census import PLACES, StudyCensus
from modeling.study_report.characteristics import MOST_CATEGORIES, NOT_GIVEN
from modeling.study_report.parts import Part, Subject, listed, not_done

TITLE = "The cohort by set"


def part(subject: Subject) -> Part:
    census = subject.census
    if not census.reports:
        return not_done("cohort", TITLE, "The cohort has no reports.")
    rows: list[list[Cell]] = [
        ["Reports", "", *(census.reports[place] for place in PLACES), census.reports.total()],
        ["Patients", "", *(census.patients[place] for place in PLACES), census.all_patients],
    ]
    unshown = []
    for column in sorted(census.columns):
        if subject.breaks_down_by(column):
            block = _characteristic(census, column, subject.min_cell)
            rows += block
            unshown += [] if block else [column]
    notes = [
        "Training, validation and test count the reports with at least one final label. A patient with both "
        "labelled and unlabelled reports is in two columns. The sets' own sizes are shown however small.",
        *small_cells.note(rows, subject.min_cell),
    ]
    if unshown:
        notes.append(f"Left out, since most of their values are rare or long: {', '.join(unshown)}.")
    if not subject.columns and (
        unasked := sorted(c for c in census.columns if not subject.breaks_down_by(c))
    ):
        notes.append(f"Left out unless named, since they do not look like categories: {', '.join(unasked)}.")
    columns = ["Characteristic", "Value", "Train", "Dev", "Test", "Unlabelled", "Cohort"]
    tables = [
        PrintedTable("cohort", "The cohort", columns, rows, 2, notes),
        _labels(subject),
        _numbers(subject),
    ]
    return Part("cohort", TITLE, tables=tables, methods=_methods(census))


def _characteristic(census: StudyCensus, column: str, min_cell: int) -> list[list[Cell]]:
    values = census.columns[column]
    common = [name for name, value in values.items() if name and value.patients >= max(min_cell, 2)]
    common.sort(key=lambda name: -values[name].reports.total())
    named = {name: values[name].reports for name in sorted(common[:MOST_CATEGORIES])}
    other = sum((value.reports for name, value in values.items() if name not in named), Counter[str]())
    missing = census.reports - sum(named.values(), other)
    if other.total() > sum(counts.total() for counts in named.values()):
        return []
    lines = [(name, n) for name, n in (*named.items(), ("Other values", other), (NOT_GIVEN, missing)) if n]
    counts = [[*(n[place] for place in PLACES), n.total()] for _, n in lines]
    shown = small_cells.hide(counts, min_cell)
    return [[column, name, *cells] for (name, _), cells in zip(lines, shown, strict=True)]


def _labels(subject: Subject) -> PrintedTable:
    labels = final_labels(subject.study).filter(
        report__hidden=False, task__in=[task for task in subject.study.scheme.values() if task.names]
    )
    found = labels.values_list("task", "label", "report__patient__split").annotate(Count("pk"))
    questions = {task.pk: task.question for task in subject.study.scheme.values()}
    counted = Counter[tuple[int, str, str]]()
    for task_id, label, split, count in found:
        counted.update({(task_id, code, split): count for code in questions[task_id].codes(label)})
    rows: list[list[Cell]] = []
    for task in (task for task in subject.study.scheme.values() if counted and task.names):
        counts = [[counted[task.pk, code, split] for split in Split.values] for code in task.names]
        shown = small_cells.hide([[*line, sum(line)] for line in counts], subject.min_cell)
        rows += [[task.title, name, *cells] for name, cells in zip(task.names.values(), shown, strict=True)]
    notes = [
        "These counts give prevalences only if the labelled reports are a simple random sample.",
        *small_cells.note(rows, subject.min_cell),
    ]
    columns = ["Task", "Final label", "Train", "Dev", "Test", "All"]
    return PrintedTable(
        "labels", "Final labels by set", columns, rows, 2, notes, "No report has a final label yet."
    )


def _numbers(subject: Subject) -> PrintedTable:
    """Quartiles of a few reports would give their values away, so those are left out."""
    rows: list[list[Cell]] = []
    finals = final_labels(subject.study).filter(report__hidden=False)
    for task in (task for task in subject.study.scheme.values() if task.question.cell_type is float):
        values = map(task.question.decode, finals.filter(task=task).values_list("label", flat=True))
        stated = [value for value in values if isinstance(value, int | float)]
        if len(stated) >= max(subject.min_cell, 2):
            low, middle, high = (
                task.question.display(f"{at:.6g}") for at in quantiles(stated, method="inclusive")
            )
            rows.append([task.title, len(stated), middle, f"{low} to {high}"])
    return PrintedTable(
        "numbers", "Final numbers", ["Task", "Stated in", "Median", "Interquartile range"], rows
    )


def _methods(census: StudyCensus) -> list[str]:
    unknown, reports = census.without_patient_id, census.reports.total()
    if unknown == reports:
        methods = [
            "The reports came without MRNs, so they were split into training, validation and test sets by "
            "report, and one patient may be in more than one set."
        ]
    elif unknown:
        methods = [
            "The cohort was split into training, validation and test sets by patient, except for "
            f"{plural(unknown, 'report')} without an MRN, each of which stood as its own patient."
        ]
    else:
        methods = [
            f"The cohort's {plural(census.all_patients, 'patient')} were split into training, validation "
            "and test sets, with no patient in more than one."
        ]
    if any(census.reports[split] for split in Split.values):
        sizes = listed(f"{census.reports[split]:,}" for split in Split.values)
        methods.append(f"These held {sizes} reports with at least one final label.")
    return methods
