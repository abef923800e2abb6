from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import path

from annotation.exporting import releases
from annotation.exporting.forms import CorpusForm
from annotation.exporting.release_queries import release_named
from annotation.exporting.services import EXPORTERS
from annotation.exporting.views.exports import tally_of
from annotation.models import Role
from annotation.web.downloads import attachment
from annotation.web.pages import (
    GET_POST,
    POST,
    StudyRequest,
    chose_to_unblind,
    errors_into,
    go_to,
    posted,
    study_page,
)


class ReleaseForm(CorpusForm):
    name = forms.CharField(max_length=60, help_text="Such as v1.0. A name can never be used again.")
    description = forms.CharField(
        required=False,
        max_length=releases.MAX_DESCRIPTION,
        widget=forms.Textarea({"rows": 4}),
        help_text="For the dataset card, in Markdown: the reports’ source, who read them, the approval.",
    )
    licence = forms.CharField(
        required=False, max_length=releases.MAX_LICENCE, help_text="Or the terms on which it may be used."
    )


@study_page(Role.LEAD, methods=GET_POST)
def new_release(request: StudyRequest) -> HttpResponse:
    form = ReleaseForm(request.study, posted(request))
    if form.is_valid():
        with errors_into(form):
            release = releases.create_release(
                actor=request.user,
                study=request.study,
                selection=form.selection(),
                contents=form.contents(),
                **{name: form.cleaned_data[name] for name in ("name", "description", "licence")},
            )
            return go_to(request, "release", release.name)
    context = {"form": form, **tally_of(request, request.POST)}
    return render(request, "exports/new_release.html", context, status=400 if form.errors else 200)


@study_page(*EXPORTERS)
def release_page(request: StudyRequest, name: str) -> HttpResponse:
    context = {"release": release_named(request.study, name), "is_lead": request.membership.holds(Role.LEAD)}
    return render(request, "exports/release.html", context)


@study_page(*EXPORTERS, methods=POST)
def download(request: StudyRequest, name: str) -> HttpResponseBase:
    return attachment(
        releases.download_release(
            actor=request.user,
            study=request.study,
            release=release_named(request.study, name),
            unblind=chose_to_unblind(request),
        )
    )


@study_page(Role.LEAD, methods=POST)
def withdraw(request: StudyRequest, name: str) -> HttpResponse:
    releases.withdraw_release(
        actor=request.user, study=request.study, release=release_named(request.study, name)
    )
    messages.success(request, "The release is withdrawn. Tell whoever has a copy.")
    return go_to(request, "release", name)


urlpatterns = [
    path("exports/new-release/", new_release, name="release-new"),
    path("exports/releases/<str:name>/", release_page, name="release"),
    path("exports/releases/<str:name>/download/", download, name="release-download"),
    path("exports/releases/<str:name>/withdraw/", withdraw, name="release-withdraw"),
]
