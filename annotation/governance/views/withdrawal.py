from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.core.errors import Invalid
from annotation.core.sites import NO_SITE
from annotation.governance.withdrawal import preview_withdrawal, withdraw_patient
from annotation.governance.withdrawal_queries import KINDS
from annotation.models import Role
from annotation.web.pages import GET_POST, StudyRequest, go_to, study_page


class PatientForm(forms.Form):
    kind = forms.ChoiceField(
        label="Find them by", choices=list(KINDS.items()), initial="source_patient", widget=forms.RadioSelect
    )
    given = forms.CharField(
        label="Number or id", help_text="As in the imported files, with any leading zeros."
    )

    def __init__(self, data: Any, sites: list[str]) -> None:
        super().__init__(data)
        if sites:
            choices = [("", "Whichever has that id"), *zip(sites, sites, strict=True), (NO_SITE, "No site")]
            self.fields["site"] = forms.ChoiceField(choices=choices, required=False)


@study_page(Role.LEAD, methods=GET_POST)
def withdraw(request: StudyRequest) -> HttpResponse:
    """The withdrawal page. Hospital ids are posted, which keeps them out of URLs and logs."""
    linked = {"kind": "report", "given": request.GET["report"]} if "report" in request.GET else None
    form = PatientForm(request.POST or linked, request.study.sites())
    if form.is_valid():
        try:
            if "confirm" in request.POST:
                erased = withdraw_patient(actor=request.user, study=request.study, **form.cleaned_data)
                messages.success(request, erased.outcome)
                return go_to(request, "withdraw")
            erasure = preview_withdrawal(actor=request.user, study=request.study, **form.cleaned_data)
            return render(request, "exports/withdraw_confirm.html", {"form": form, "erasure": erasure})
        except Invalid as refusal:
            form.add_error("given", str(refusal))
    past = request.study.audit_events.filter(event="patient.withdrawn").select_related("actor")
    context = {"form": form, "past": past.order_by("-pk")[:50]}
    return render(request, "exports/withdraw.html", context, status=400 if form.errors else 200)


urlpatterns = [path("exports/withdraw/", withdraw, name="withdraw")]
