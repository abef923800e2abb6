from collections import defaultdict
from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import content_disposition_header, urlencode
from django.utils.safestring import mark_safe

from annotation.agreement.queries import (
    DEFAULT_WIDTH,
    add_plans,
    agreement,
    is_large,
    reports_in_cell,
    task_named,
)
from annotation.core.errors import NotFound
from annotation.models import Role, TextVersion
from annotation.questions.conditions import in_words
from annotation.reading import blindness
from annotation.reading.answers import final_labels, independent_answers
from annotation.reading.disclosure import Shows, disclose
from annotation.stats.plots import forest_plot, task_plot
from annotation.stats.shapes import Confusion, TaskAgreement, by_label, by_value
from annotation.stats.tables import TABLES, as_csv
from annotation.stats.wording import COMPARISONS, LIMITS, MEASURES, headline, left_out
from annotation.web.pages import StudyRequest, errors_into, study_page
from annotation.web.paging import newest_first

results_page = study_page(Role.LEAD, Role.ANALYST)


class PlanForm(forms.Form):
    width = forms.FloatField(label="Width of the interval")
    kappa = forms.FloatField(label="Expected kappa (optional)", required=False)


@results_page
def overview(request: StudyRequest) -> HttpResponse:
    result = agreement(request.study, may_lag=True)
    key = task_named(request.study, request.GET.get("task") or next(iter(result["tasks"]))).key
    task = result["tasks"][key]
    plan_form = PlanForm(request.GET if "width" in request.GET else {"width": DEFAULT_WIDTH})
    if plan_form.is_valid():
        with errors_into(plan_form):
            add_plans(result, **plan_form.cleaned_data)
    tasks = list(result["tasks"].values())
    notes = defaultdict(list)
    for each in tasks:
        for note in each["notes"]:
            notes[note].append(each["title"])
    choices, plot = by_label(result), task_plot(result, key)
    context = {
        "result": result,
        "choices": choices,
        "others": {each_key: (each, headline(each)) for each_key, each in by_value(result).items()},
        "may_lag": is_large(request.study),
        "notes": dict(notes),
        "any_double_reads": any(each["n"] for each in tasks),
        "any_assisted": any(each["unassisted"]["n"] != each["n"] for each in tasks),
        # The canvas escapes every text that it is given.
        "forest_plot": mark_safe(forest_plot(list(choices.values())).inline()),
        "plot": plot and mark_safe(plot.inline()),
        "key": key,
        "task": task,
        "condition": in_words(request.study.questions, key),
        "measures": [(measure, *words) for measure, words in MEASURES.items() if measure in task],
        "limits": LIMITS,
        "left_out": left_out(task["left_out"]),
        "confusion": key in choices and _confusion(key, choices[key], request.GET.getlist("annotator")),
        "comparisons": {
            against: title
            for against, title in COMPARISONS.items()
            if any(reader[against]["n"] for reader in task["readers"])
        },
        "plan_form": plan_form,
        "tables": TABLES,
    }
    return render(request, "agreement/overview.html", context)


def _confusion(key: str, task: TaskAgreement, annotators: list[str]) -> dict[str, Any]:
    """The chosen pair's table, or else the task's, with each cell's address and shade."""
    chosen: list[Confusion] = [
        {"annotators": annotators, "counts": pair["confusion"]}
        for pair in task["pairs"]
        if pair["annotators"] == annotators
    ]
    table = chosen[0] if chosen else task["confusion"]
    counts, named, labels = table["counts"], table["annotators"] or [], task["labels"]
    clashes = [count for row, line in enumerate(counts) for column, count in enumerate(line) if row != column]

    def cell(row: int, column: int) -> dict[str, Any] | None:
        if column < row and not named:
            return None
        codes = [labels[row]["code"], labels[column]["code"]]
        count = counts[row][column]
        return {
            "count": count,
            "query": urlencode({"task": key, "label": codes, "annotator": named}, doseq=True),
            "shade": "agreed" if row == column else "common" if 2 * count > max(clashes) else "clash",
            "column": labels[column]["name"],
        }

    places = range(len(labels))
    rows = [(labels[row]["name"], [cell(row, column) for column in places]) for row in places]
    return {"annotators": named, "rows": rows}


@results_page
def cell_reports(request: StudyRequest) -> HttpResponse:
    study = request.study
    task = task_named(study, request.GET.get("task", ""))
    labels, annotators = request.GET.getlist("label"), request.GET.getlist("annotator")
    readers = (
        set(study.annotations.values_list("annotator__username", flat=True).distinct())
        if annotators
        else set()
    )
    known = task.question.categorical and set(labels) <= task.names.keys() and set(annotators) <= readers
    if not known or len(labels) != 2 or len(annotators) not in (0, 2):
        raise NotFound("The confusion table has no such cell. Open one from the agreement page.")
    everything = reports_in_cell(task, labels, annotators)
    counts = everything.aggregate(
        total=Count("pk"), withheld=Count("pk", filter=blindness.blind_to(request.user, study))
    )
    page = newest_first(request, blindness.visible(request.user, study, everything))
    ids = [report.pk for report in page.items]
    disclose(
        request.user, study, "agreement.reports_listed", ids, Shows.ANSWERS, task=task.key, reports=len(ids)
    )

    answers = defaultdict(list)
    given = independent_answers(study).filter(task=task, annotation__report__in=ids)
    for report_id, name, code in given.values_list(
        "annotation__report", "annotation__annotator__username", "label"
    ):
        answers[report_id].append((name, task.names[code]))
    finals = {final.report_id: final for final in final_labels(study).filter(task=task, report__in=ids)}
    served = TextVersion.objects.filter(report__in=ids, current=True, report__hidden=False)
    texts = dict(served.values_list("report", "text"))
    context = {
        "task": task,
        "label_names": [task.names[code] for code in labels],
        "annotators": annotators,
        "page": page,
        **counts,
        "rows": [(r, sorted(answers[r.pk]), finals.get(r.pk), texts.get(r.pk)) for r in page.items],
    }
    return render(request, "agreement/reports.html", context)


@results_page
def table_file(request: StudyRequest, name: str) -> HttpResponse:
    if name not in TABLES:
        raise NotFound(f"There is no such table. The tables are: {', '.join(TABLES)}.")
    # Excel reads a file as UTF-8 only if it starts with the mark.
    content = as_csv(agreement(request.study), name).encode("utf-8-sig")
    return _download(request, f"{name}.csv", content, "text/csv")


@results_page
def forest_file(request: StudyRequest) -> HttpResponse:
    plot = forest_plot(list(by_label(agreement(request.study)).values()))
    return _download(request, "forest.svg", plot.standalone().encode(), "image/svg+xml")


@results_page
def plot_file(request: StudyRequest, key: str) -> HttpResponse:
    result = agreement(request.study)
    if (plot := task_plot(result, task_named(request.study, key).key)) is None:
        raise NotFound("This question has no plot.")
    name = "over-time" if key in by_label(result) else "bland-altman"
    return _download(request, f"{key}-{name}.svg", plot.standalone().encode(), "image/svg+xml")


def _download(request: StudyRequest, name: str, content: bytes, kind: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{request.study.slug}-agreement-{name}")
    return HttpResponse(content, f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})


urlpatterns = [
    path("agreement/", overview, name="agreement"),
    path("agreement/reports/", cell_reports, name="agreement-reports"),
    path("agreement/<slug:name>.csv", table_file, name="agreement-table"),
    path("agreement/forest.svg", forest_file, name="agreement-forest"),
    path("agreement/over-time/<str:key>.svg", plot_file, name="agreement-over-time"),
    path("agreement/plot/<str:key>.svg", plot_file, name="agreement-plot"),
]
