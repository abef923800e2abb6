from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.urls import path

from annotation.core.errors import Invalid, WouldUnblind
from annotation.exporting.analysis import Layout, layout_from
from annotation.exporting.crosswalk import crosswalk
from annotation.exporting.forms import ExportForm, SelectionForm
from annotation.exporting.release_queries import releases_of
from annotation.exporting.selection import count_selection, guard_blindness
from annotation.exporting.services import EXPORTERS, export
from annotation.models import Role
from annotation.search.forms import initial_from
from annotation.web.downloads import attachment
from annotation.web.pages import (
    GET_POST,
    POST,
    StudyRequest,
    chose_to_unblind,
    errors_into,
    posted,
    study_page,
)


@study_page(*EXPORTERS, methods=GET_POST)
def export_page(request: StudyRequest) -> HttpResponseBase:
    form = ExportForm(request.study, posted(request), initial=initial_from(request.GET))
    if form.is_valid():
        with errors_into(form):
            download = export(
                actor=request.user,
                study=request.study,
                suffix=form.cleaned_data["format"],
                selection=form.selection(),
                contents=form.contents(),
                layout=layout_from(form.cleaned_data) if form.cleaned_data["rows"] else Layout(),
                unblind=chose_to_unblind(request),
            )
            return attachment(download)
    context = {
        "form": form,
        **tally_of(request, request.POST or request.GET),
        "is_lead": request.membership.holds(Role.LEAD),
        "releases": releases_of(request.study).defer("card"),
    }
    return render(request, "exports/export.html", context, status=400 if form.errors else 200)


@study_page(*EXPORTERS)
def count(request: StudyRequest) -> HttpResponse:
    """Count what an export would hold and leave out, as the lead changes the form."""
    return render(request, "exports/tally.html", tally_of(request, request.GET))


def tally_of(request: StudyRequest, given: QueryDict) -> dict[str, object]:
    """For `tally.html`: what the choices would hold, or why that cannot be said."""
    choices = given.copy()
    choices.setdefault("scope", "labelled")
    form = SelectionForm(request.study, choices)
    try:
        if not form.is_valid():
            raise Invalid("Those choices are not on offer. Reload the page.")
        selection = form.selection()
        guard_blindness(request.user, request.study, selection)
    except WouldUnblind:
        return {
            "uncounted": "The count would give away the label of a report that you could still read blind."
        }
    except Invalid as refusal:
        return {"uncounted": str(refusal)}
    return {"tally": count_selection(request.study, selection)}


@study_page(Role.LEAD, methods=POST)
def crosswalk_file(request: StudyRequest) -> HttpResponseBase:
    suffix = request.POST.get("format", "csv")
    return attachment(crosswalk(actor=request.user, study=request.study, suffix=suffix))


urlpatterns = [
    path("exports/", export_page, name="exports"),
    path("exports/count/", count, name="export-count"),
    path("exports/crosswalk/", crosswalk_file, name="crosswalk"),
]
