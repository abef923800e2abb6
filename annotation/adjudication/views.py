"""The adjudicators' queue and desk."""

import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode

from annotation.adjudication import queries, services
from annotation.adjudication.task_cases import task_cases
from annotation.core.counts import COUNTED, count_to_limit, reports_by_state
from annotation.models import Dispute, DisputedTask, Exclusion, Report, Role, TextVersion
from annotation.reading import desk
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.earlier_reports import show_history
from annotation.reading.guidelines import current_guideline
from annotation.reports.queries import report_named
from annotation.web.forms import StudyForm
from annotation.web.pages import StudyRequest, study_page

_LISTED = 100


class QueueFilter(StudyForm):
    task = forms.ChoiceField(label="Question", required=False)
    kind = forms.ChoiceField(
        label="Kind of dispute", required=False, choices=[("", "Any"), *DisputedTask.Kind.choices]
    )
    batch = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)

    def prepare(self) -> None:
        self.offer("task", [("", "Any"), *((key, task.title) for key, task in self.study.scheme.items())])
        self.offer("batch", [("", "Any"), *self.study.batches.order_by("-pk").values_list("pk", "name")])


def _queue(request: StudyRequest) -> tuple[QueueFilter, QuerySet[Dispute], dict[str, Any]]:
    form = QueueFilter(request.study, request.GET)
    form.is_valid()
    filters = {name: value for name, value in form.cleaned_data.items() if value}
    return (
        form,
        queries.narrowed(request.study, queries.open_to(request.user, request.study), **filters),
        filters,
    )


@study_page(Role.ADJUDICATOR)
def disputes(request: StudyRequest) -> HttpResponse:
    form, waiting, filters = _queue(request)
    listed = list(waiting.select_related("report").prefetch_related("tasks__task")[:_LISTED])
    if ids := [dispute.report_id for dispute in listed]:
        # Being listed here tells one of a report's readers what the other answered, and others nothing.
        unread = Report.objects.filter(pk__in=ids).exclude(queries.read_by(request.user.pk))
        withheld = list(unread.values_list("pk", flat=True))
        disclose(request.user, request.study, "disputes.listed", ids, Shows.OUTCOME, withheld=withheld)
    texts = TextVersion.objects.filter(report__in=ids, current=True)
    count = len(listed) if len(listed) < _LISTED else count_to_limit(waiting)
    disputed = reports_by_state(request.study)[Report.State.DISPUTED]
    context = {
        "form": form,
        "disputes": listed,
        "texts": dict(texts.values_list("report", "text")),
        "count": count,
        "for_others": 0 if filters or count == COUNTED else disputed - count,
        "query": urlencode(filters),
    }
    return render(request, "adjudication/queue.html", context)


@study_page(Role.ADJUDICATOR)
def next_dispute(request: StudyRequest) -> HttpResponse:
    """The first dispute of the filtered queue, or the first `after` a place in it, so that a skip lasts."""
    _, waiting, filters = _queue(request)
    if place := re.fullmatch(queries.PLACE, request.GET.get("after", "")):
        waiting = queries.after(waiting, place[0])
    dispute = services.hold_first(actor=request.user, study=request.study, disputes=waiting)
    arguments = [request.study.slug, dispute.report.public_id] if dispute else [request.study.slug]
    return redirect(reverse("dispute" if dispute else "disputes", args=arguments, query=filters))


@study_page(Role.ADJUDICATOR)
def dispute(request: StudyRequest, report: str) -> HttpResponse:
    study = request.study
    held = services.hold(actor=request.user, study=study, report=report_named(study, report))
    _, waiting, filters = _queue(request)
    text = held.report.text_versions.get(current=True)
    readings = queries.anonymous_readings(study, [held.report_id])[held.report_id]
    cases = task_cases(study, held, readings, text)
    disputed = {case.task.key: case for case in cases if case.kind}
    others = [case for case in cases if not case.kind]
    marks = [{**mark, "reader": reading.reader} for reading in readings for mark in reading.marks_in(text)]
    context = {
        "report": held.report,
        "text": text,
        "history": show_history(request.user, study, held.report),
        "guideline": current_guideline(study),
        "questions": desk.questions(study, list(disputed), readers=[(r.letter, r.answers) for r in readings]),
        "disputed": disputed,
        "others": others,
        "all_agreed": all(len(case.answers) == 1 for case in others),
        "remarks": [r for r in readings if r.note or r.unsure or r.text_version_id != text.pk],
        "second_looks": [case for case in cases if case.kind == DisputedTask.Kind.SECOND_LOOK],
        "only_second_looks": {case.kind for case in disputed.values()} - {DisputedTask.Kind.FOLLOWS}
        == {DisputedTask.Kind.SECOND_LOOK},
        "script_data": desk.script_data(study, marks),
        "reasons": Exclusion.Reason.choices,
        "left": count_to_limit(waiting),
        "place": queries.place_of(held),
        "query": urlencode(filters),
    }
    return render(request, "adjudication/dispute.html", context)


urlpatterns = [
    path("disputes/", disputes, name="disputes"),
    path("disputes/next/", next_dispute, name="dispute-next"),
    path("disputes/<slug:report>/", dispute, name="dispute"),
]
