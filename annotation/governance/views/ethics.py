"""The ethics sheet, and the end of a study: closing it, destroying it, and the receipt."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path

from annotation.core.downloads import Download
from annotation.governance import closing, destruction, ethics
from annotation.governance.documents import Sheet, ethics_document, receipt_document
from annotation.governance.ethics_queries import ethics_sheet
from annotation.governance.receipts import receipt, require_receipt
from annotation.models import Job, Role
from annotation.web.downloads import attachment
from annotation.web.pages import (
    GET_POST,
    POST,
    StudyRequest,
    UserRequest,
    errors_into,
    go_to,
    page,
    posted,
    study_page,
)


class DetailsForm(forms.Form):
    protocol = forms.CharField(label="Protocol number", max_length=100, required=False)
    retain_until = forms.DateField(
        label="Keep until",
        required=False,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
        help_text="After this date the leads are told to destroy the study. Nothing is erased by itself.",
    )


class DestroyForm(forms.Form):
    confirm = forms.CharField(label="Its short name", widget=forms.TextInput({"autocomplete": "off"}))


def _download(name: str, sheet: Sheet) -> HttpResponseBase:
    return attachment(Download(name, "text/html; charset=utf-8", iter([sheet.as_html()])))


@study_page(Role.LEAD, methods=GET_POST)
def sheet(request: StudyRequest) -> HttpResponse:
    study = request.study
    form = DetailsForm(posted(request), initial={name: getattr(study, name) for name in ethics.DETAILS})
    if form.is_valid():
        with errors_into(form):
            ethics.update_details(actor=request.user, study=study, **form.cleaned_data)
            messages.success(request, "The details are saved.")
            return go_to(request, "ethics")
    context = {
        "form": form,
        "sheet": ethics_document(ethics_sheet(study)),
        "unfinished": study.jobs.filter(state__in=Job.UNFINISHED).count(),
    }
    return render(request, "ethics/page.html", context)


@study_page(Role.LEAD)
def sheet_file(request: StudyRequest) -> HttpResponseBase:
    return _download(f"{request.study.slug}-ethics.html", ethics_document(ethics_sheet(request.study)))


@study_page(Role.LEAD, methods=POST)
def close(request: StudyRequest) -> HttpResponse:
    closing.close_study(actor=request.user, study=request.study, cancel_jobs="cancel_jobs" in request.POST)
    messages.success(request, "The study is closed.")
    return go_to(request, "ethics")


@study_page(Role.LEAD, methods=POST)
def reopen(request: StudyRequest) -> HttpResponse:
    closing.reopen_study(actor=request.user, study=request.study)
    messages.success(request, "The study is open again.")
    return go_to(request, "ethics")


@study_page(Role.LEAD, methods=GET_POST)
def destroy(request: StudyRequest) -> HttpResponse:
    study, form = request.study, DestroyForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            destruction.destroy_study(actor=request.user, study=study, **form.cleaned_data)
            return redirect("receipt", study.slug)
    counts = {"reports": study.reports.count(), "readings": study.annotations.count()}
    return render(request, "ethics/destroy.html", {"form": form, **counts})


@page(GET_POST)
def receipt_page(request: UserRequest, study: str) -> HttpResponse:
    """A destroyed study's receipt. A POST resumes a destruction that failed."""
    found = require_receipt(request.user, study)
    if request.method == "POST":
        destruction.destroy_study(actor=request.user, study=found.study, confirm=study)
        return redirect("receipt", study)
    context = {
        "destruction": found,
        "sheet": receipt_document(receipt(found)),
        "job": found.study.jobs.order_by("pk").last(),
    }
    return render(request, "ethics/receipt.html", context)


@page()
def receipt_file(request: UserRequest, study: str) -> HttpResponseBase:
    return _download(f"{study}-receipt.html", receipt_document(receipt(require_receipt(request.user, study))))


root_urlpatterns = [
    path("receipts/<slug:study>/", receipt_page, name="receipt"),
    path("receipts/<slug:study>/receipt.html", receipt_file, name="receipt-file"),
]
urlpatterns = [
    path("ethics/", sheet, name="ethics"),
    path("ethics/sheet.html", sheet_file, name="ethics-file"),
    path("ethics/close/", close, name="study-close"),
    path("ethics/reopen/", reopen, name="study-reopen"),
    path("ethics/destroy/", destroy, name="study-destroy"),
]
