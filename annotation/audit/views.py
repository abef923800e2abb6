from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path

from annotation.audit.exports import SUFFIXES, export_trail, require_auditor
from annotation.audit.queries import THE_OPERATOR, EventFilter, distinct_in, matching
from annotation.audit.verify import newest_checkpoint, verify
from annotation.models import Role, Study
from annotation.web.downloads import attachment
from annotation.web.pages import StudyRequest, UserRequest, page, study_page
from annotation.web.paging import newest_first


class FilterForm(forms.Form):
    actor = forms.ChoiceField(label="Who", required=False)
    event = forms.ChoiceField(label="What", required=False)
    report = forms.CharField(required=False, max_length=14)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, study: Study | None, data: Any) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        people = [(name or THE_OPERATOR, name or "The operator") for name in distinct_in(study, "actor_name")]
        fields["actor"].choices = [("", "Anyone"), *people]
        fields["event"].choices = [("", "Anything"), *((kind, kind) for kind in distinct_in(study, "event"))]
        if study is None:
            del fields["report"]


def _verify(request: UserRequest, study: Study | None) -> HttpResponseBase:
    # With no study, the installation's own trail comes first.
    verdict = next(verify(study))
    if verdict.faults:
        cure = "Keep the database as it is, and compare it with a backup."
        messages.error(request, f"The trail has been altered or damaged. {' '.join(verdict.faults)} {cure}")
    else:
        messages.success(request, f"The trail is intact. Events checked: {verdict.events:,}.")
    return redirect(request.path)


def _trail(request: UserRequest, study: Study | None) -> HttpResponseBase:
    require_auditor(request.user, study)
    if "verify" in request.GET:
        return _verify(request, study)
    form = FilterForm(study, request.GET)
    context = {"form": form, "study": study, "checkpoint": newest_checkpoint(study)}
    if not form.is_valid():
        return render(request, "studies/audit.html", context, status=400)
    wanted = EventFilter(**form.cleaned_data)
    if (suffix := request.GET.get("export", "")) in SUFFIXES:
        return attachment(export_trail(actor=request.user, study=study, suffix=suffix, wanted=wanted))
    page = newest_first(request, matching(study, wanted), by="number")
    return render(
        request, "studies/audit.html", context | {"page": page, "filtered": wanted != EventFilter()}
    )


@study_page(Role.LEAD)
def trail(request: StudyRequest) -> HttpResponseBase:
    return _trail(request, request.study)


@page()
def installation_trail(request: UserRequest) -> HttpResponseBase:
    return _trail(request, None)


root_urlpatterns = [path("audit/", installation_trail, name="installation-audit")]
urlpatterns = [path("audit/", trail, name="audit")]
