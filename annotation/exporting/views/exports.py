from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import path

from annotation.core.errors import Invalid
from annotation.exporting.analysis import Layout, layout_from
from annotation.exporting.crosswalk import crosswalk
from annotation.exporting.forms import ExportForm, SelectionForm
from annotation.exporting.release_queries import releases_of
from annotation.exporting.selection import Selection, count_selection
from annotation.exporting.services import EXPORTERS, export
from annotation.models import Role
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
    form = ExportForm(request.study, posted(request))
    selection = Selection()
    if form.is_valid():
        selection = form.selection()
        with errors_into(form):
            download = export(
                actor=request.user,
                study=request.study,
                suffix=form.cleaned_data["format"],
                selection=selection,
                contents=form.contents(),
                layout=layout_from(form.cleaned_data) if form.cleaned_data["rows"] else Layout(),
                unblind=chose_to_unblind(request),
            )
            return attachment(download)
    context = {
        "form": form,
        "tally": count_selection(request.study, selection),
        "is_lead": request.membership.holds(Role.LEAD),
        "releases": releases_of(request.study).defer("card"),
    }
    return render(request, "exports/export.html", context, status=400 if form.errors else 200)


@study_page(*EXPORTERS)
def count(request: StudyRequest) -> HttpResponse:
    """Count what an export would hold and leave out, as the lead changes the form."""
    form = SelectionForm(request.study, request.GET)
    if not form.is_valid():
        raise Invalid("Those choices are not on offer. Reload the page.")
    return render(request, "exports/tally.html", {"tally": count_selection(request.study, form.selection())})


@study_page(Role.LEAD, methods=POST)
def crosswalk_file(request: StudyRequest) -> HttpResponseBase:
    suffix = request.POST.get("format", "csv")
    return attachment(crosswalk(actor=request.user, study=request.study, suffix=suffix))


urlpatterns = [
    path("exports/", export_page, name="exports"),
    path("exports/count/", count, name="export-count"),
    path("exports/crosswalk/", crosswalk_file, name="crosswalk"),
]
