"""The report browser, and one report with its whole history."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.adjudication import services as adjudication
from annotation.adjudication.queries import reader_letter
from annotation.core.counts import COUNTED
from annotation.models import Answer, Exclusion, FinalLabel, Report, Role, Task, TextVersion
from annotation.questions import BadAnswer
from annotation.questions.conditions import ruled_out
from annotation.reading import exclusions, retiring, suggestions
from annotation.reading.disclosure import Shows, disclose
from annotation.reports.queries import report_named
from annotation.search.filters import Filter
from annotation.search.finding import Found, search, share_searched
from annotation.search.forms import FilterForm, query_of
from annotation.search.listing import listed
from annotation.search.stranded import STRANDED, stranded
from annotation.web.pages import (
    GET_POST,
    POST,
    StudyRequest,
    chose_to_unblind,
    errors_into,
    go_to,
    study_page,
)
from annotation.web.paging import PAGE_SIZE, asked_before, newest_first

_BROWSERS = (Role.LEAD, Role.ANALYST, Role.ADJUDICATOR)
_SEARCH_SECONDS, _FURTHER_SECONDS = 0.06, 10


def _sees_names(request: StudyRequest) -> bool:
    return request.membership.holds(Role.LEAD) or request.membership.holds(Role.ANALYST)


def _shown(task: Task, label: str, *, hidden: bool) -> str:
    """A typed answer may quote the identifier for which its report is hidden."""
    return "Hidden" if hidden and task.question.may_identify else task.question.display(label)


@study_page(*_BROWSERS)
def browser(request: StudyRequest) -> HttpResponse:
    user, study = request.user, request.study
    form = FilterForm(study, request.GET)
    if not _sees_names(request):
        del form.fields["reader"], form.fields["metadata_is"]
    wanted, found = Filter(), Found([])
    if form.is_valid():
        with errors_into(form):
            wanted = form.wanted()
            seconds = _FURTHER_SECONDS if "further" in request.GET else _SEARCH_SECONDS
            start = asked_before(request)
            found = search(
                user, study, wanted, count=PAGE_SIZE + 1, seconds=seconds, start=start, newest_first=True
            )
    page = newest_first(request, Report.objects.filter(pk__in=found.ids))
    rows = listed(user, study, page.items, wanted)

    labels: dict[int, dict[str, str]] = {row.report.pk: {} for row in rows}
    tasks = {task.pk: task for task in study.scheme.values()}
    visible = {row.report.pk: row.report for row in rows if not row.blind}
    finals = FinalLabel.objects.filter(report__in=visible, current=True)
    for pk, task_id, label in finals.values_list("report", "task", "label"):
        labels[pk][tasks[task_id].key] = _shown(tasks[task_id], label, hidden=visible[pk].hidden)
    context: dict[str, Any] = {"form": form, "page": page, "rows": rows, "labels": labels, "wanted": wanted}
    context |= {"query": query_of(wanted), "further_seconds": _FURTHER_SECONDS}
    if found.stopped_at:
        context |= {"stopped_at": found.stopped_at, "searched": share_searched(study, found.stopped_at)}
    if STRANDED in wanted.states:
        context["stranded_capped"] = stranded(study).count() == COUNTED
    return render(request, "reports/browser.html", context)


@study_page(*_BROWSERS, methods=GET_POST)
def detail(request: StudyRequest, report: str) -> HttpResponse:
    study = request.study
    found = report_named(study, report)
    text = found.text_versions.get(current=True)
    suggestion = suggestions.latest_for(text.pk)
    finals = {final.task_id: final for final in found.final_labels.filter(current=True)}
    disputed = set(found.dispute.tasks.values_list("task", flat=True)) if hasattr(found, "dispute") else set()
    labels = {key: finals[task.pk].label for key, task in study.scheme.items() if task.pk in finals}
    out, suggested = ruled_out(study.questions, labels), suggestion.labels if suggestion else {}
    context = {
        "report": found,
        "text": text,
        "tasks": [
            {
                "task": task,
                "final": finals.get(task.pk),
                "disputed": task.pk in disputed,
                "shown": key in labels and _shown(task, labels[key], hidden=found.hidden),
                "ruled_out": key in out,
                "suggested": key in suggested and _suggested(task, suggested[key], hidden=found.hidden),
            }
            for key, task in study.scheme.items()
        ],
        "suggestion": suggestion,
        "may_reopen": bool(finals) and bool({Role.LEAD, Role.ADJUDICATOR} & set(request.membership.roles)),
        "exclusion": found.exclusions.filter(lifted_at=None).first(),
        "reasons": Exclusion.Reason.choices,
        "items": found.batch_items.select_related("batch"),
        "history": _history(found, text, _sees_names(request)),
    }
    # Last, so that it covers an answer that arrived while the page was being put together.
    disclose(
        request.user, study, "report.viewed", found, Shows.SUGGESTIONS, unblind=chose_to_unblind(request)
    )
    if request.method == "POST":
        return go_to(request, "report", report)
    return render(request, "reports/detail.html", context)


def _suggested(task: Task, value: object, *, hidden: bool) -> str:
    try:
        return _shown(task, task.question.encode(value), hidden=hidden)
    except BadAnswer:  # The scheme has changed since it was suggested.
        return ""


def _history(report: Report, text: TextVersion, names: bool) -> list[dict[str, Any]]:
    """Every revision of every reading, and every ruling, in order."""
    events: list[dict[str, Any]] = []
    annotations = report.annotations.select_related("annotator", "round", "guideline").order_by("pk")
    letters: dict[int, str] = {}
    for annotation in annotations.prefetch_related("revisions__text_version", "answers__task"):
        letter = letters.setdefault(annotation.annotator_id, reader_letter(len(letters)))
        for revision in annotation.revisions.all():
            answers = [answer for answer in annotation.answers.all() if answer.revision == revision.number]
            flags = {
                "Assisted": annotation.assisted,
                "Unsure": revision.unsure,
                "Imported": annotation.imported,
                "Later corrected": not revision.current,
                "After unblinding or a ruling": revision.current and not all(a.independent for a in answers),
                "On an earlier text": revision.text_version_id != text.pk,
                **{Answer.Retired(a.retired).label: True for a in answers if a.retired},
            }
            marked = "" if report.hidden else revision.text_version.text
            events.append(
                {
                    "at": revision.created_at,
                    "who": annotation.annotator.display_name if names else f"Reader {letter}",
                    "what": "Correction"
                    if revision.number > 1
                    else f"{annotation.round.get_kind_display()} reading",
                    "labels": {a.task.key: _shown(a.task, a.label, hidden=report.hidden) for a in answers},
                    "flags": [flag for flag, holds in flags.items() if holds],
                    "note": "" if report.hidden else revision.note,
                    "phrases": [
                        (report.study.scheme[mark["task"]].title, marked[mark["start"] : mark["end"]])
                        for mark in revision.marks
                        if marked
                    ],
                }
            )
    for ruling in report.adjudications.select_related("actor").prefetch_related("rulings__task"):
        tasks = ruling.rulings.all()
        events.append(
            {
                "at": ruling.created_at,
                "who": ruling.actor.display_name if ruling.actor else "The operator",
                "what": ruling.get_kind_display(),
                "labels": {
                    r.task.key: _shown(r.task, r.label, hidden=report.hidden) if r.label else "Reopened"
                    for r in tasks
                },
                "flags": ["Retired"] if any(r.retired for r in tasks) else [],
                "note": "" if report.hidden else ruling.note,
            }
        )
    return sorted(events, key=lambda event: event["at"])


@study_page(Role.LEAD, Role.ADJUDICATOR, methods=POST)
def reopen(request: StudyRequest, report: str) -> HttpResponse:
    adjudication.reopen(
        actor=request.user,
        study=request.study,
        report=report_named(request.study, report),
        tasks=list(dict.fromkeys(request.POST.getlist("tasks"))),
        note=request.POST.get("note", ""),
    )
    messages.success(request, "The report is now in the adjudicators' queue.")
    return go_to(request, "report", report)


@study_page(Role.LEAD, Role.ADJUDICATOR, methods=POST)
def exclude(request: StudyRequest, report: str) -> HttpResponse:
    exclusions.exclude(
        actor=request.user,
        study=request.study,
        report=report_named(request.study, report),
        reason=request.POST.get("reason", ""),
        note=request.POST.get("note", ""),
    )
    return go_to(request, "report", report)


@study_page(Role.LEAD, methods=POST)
def restore(request: StudyRequest, report: str) -> HttpResponse:
    exclusions.restore(actor=request.user, study=request.study, report=report_named(request.study, report))
    return go_to(request, "report", report)


@study_page(Role.LEAD, methods=POST)
def read_again(request: StudyRequest, report: str) -> HttpResponse:
    retiring.read_again(actor=request.user, study=request.study, report=report_named(request.study, report))
    messages.success(request, "The report is back in the readers' queue.")
    return go_to(request, "reports")


urlpatterns = [
    path("reports/", browser, name="reports"),
    path("reports/<slug:report>/", detail, name="report"),
    path("reports/<slug:report>/reopen/", reopen, name="report-reopen"),
    path("reports/<slug:report>/exclude/", exclude, name="report-exclude"),
    path("reports/<slug:report>/reread/", read_again, name="report-reread"),
    path("reports/<slug:report>/restore/", restore, name="report-restore"),
]
