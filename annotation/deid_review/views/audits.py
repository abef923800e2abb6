from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.deid_review.audit_queries import audit_numbered, audit_results
from annotation.deid_review.audits import DEFAULT_SIZE, MAX_SIZE, draw_audit
from annotation.models import Role
from annotation.reading.excerpts import show_excerpts
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page


class SampleForm(forms.Form):
    size = forms.IntegerField(
        label="Reports to check",
        initial=DEFAULT_SIZE,
        min_value=1,
        max_value=MAX_SIZE,
        help_text="If none leaks, 100 reports show a leak rate under 3.7%, and 300 under 1.3%.",
    )


@study_page(Role.LEAD, methods=GET_POST)
def audit_list(request: StudyRequest) -> HttpResponse:
    form = SampleForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            audit = draw_audit(actor=request.user, study=request.study, **form.cleaned_data)
            return go_to(request, "deid-audit", audit.pk)
    audits = [audit_results(audit) for audit in request.study.deid_audits.order_by("-pk")]
    return render(request, "deid/audits.html", {"form": form, "audits": audits})


@study_page(Role.LEAD)
def audit_page(request: StudyRequest, audit: int) -> HttpResponse:
    results = audit_results(audit_numbered(request.study, audit))
    checked = [report["id"] for report in results["reports"] if report["missed"] is not None]
    excerpts = show_excerpts(request.user, request.study, checked)
    return render(request, "deid/audit.html", {"audit": results, "excerpts": excerpts})


urlpatterns = [
    path("deid/audits/", audit_list, name="deid-audits"),
    path("deid/audits/<int:audit>/", audit_page, name="deid-audit"),
]
