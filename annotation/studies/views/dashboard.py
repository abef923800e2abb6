"""A study's first page: for each role, where things stand and what to do next."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.adjudication.queries import open_to
from annotation.core.counts import count_to_limit
from annotation.core.permissions import members_holding
from annotation.deid_review.queries import open_leak_reports
from annotation.importing.queries import unfinished_imports
from annotation.jobs import study_wide
from annotation.models import Report, Role
from annotation.reading import queries as own
from annotation.search.stranded import batches_short_of_readers, stranded
from annotation.second_reader import queries as second_reader
from annotation.studies.dashboard import Dashboard, dashboard
from annotation.web.pages import StudyRequest, study_page

State = Report.State
_BAR_ORDER = (State.FINAL, State.DISPUTED, State.READING, State.POOL, State.EXCLUDED, State.HIDDEN)
_DAY_WIDTH, _TALLEST_DAY, _BASELINE = 36, 100, 116


@study_page()
def overview(request: StudyRequest) -> HttpResponse:
    study, membership = request.study, request.membership
    context: dict[str, Any] = {}
    if membership.holds(Role.ANNOTATOR):
        context["progress"] = own.own_progress(membership)
        context["calibrations"] = own.calibrations_to_review(request.user, study)
    if membership.holds(Role.ADJUDICATOR):
        context["disputes"] = count_to_limit(open_to(request.user, study))
    if membership.holds(Role.LEAD) or membership.holds(Role.ANALYST):
        figures = dashboard(study)
        context |= {"figures": figures, "states": _state_bar(figures), "days": _day_bars(figures)}
        if study.second_reader_since:
            found = second_reader.figures(study)
            context["second_reader"] = [
                second_reader.saved_sentence(found),
                second_reader.error_sentence(found),
            ]
    if membership.holds(Role.LEAD):
        context["changes"] = study_wide.unfinished(study)
        context["stranded"] = stranded(study).count()
        context["short_batches"] = context["stranded"] and batches_short_of_readers(study)
        context["annotators_missing"] = max(0, study.readers - len(members_holding(study, Role.ANNOTATOR)))
        context["needs_adjudicator"] = not members_holding(study, Role.ADJUDICATOR)
        context["leaks"] = open_leak_reports(study).count()
        context["open_imports"] = unfinished_imports(study)
        context["has_model"] = study.suggestion_sources.exists()
    return render(request, "studies/overview.html", context)


def _state_bar(figures: Dashboard) -> list[dict[str, Any]]:
    segments, before = [], 0
    for state in _BAR_ORDER:
        count, whole = figures.states[state], figures.reports or 1
        if count or state not in (State.EXCLUDED, State.HIDDEN):
            segments.append({"state": state, "count": count, "x": before / whole, "width": count / whole})
        before += count
    return segments


def _day_bars(figures: Dashboard) -> list[dict[str, Any]]:
    busiest = max(figures.daily.values()) or 1
    return [
        {
            "day": day,
            "count": count,
            "x": index * _DAY_WIDTH,
            "height": (height := max(1, round(_TALLEST_DAY * count / busiest))),
            "y": _BASELINE - height,
        }
        for index, (day, count) in enumerate(figures.daily.items())
    ]


urlpatterns = [path("", overview, name="study")]
