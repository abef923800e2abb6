"""The page where a lead compares a report's original with its result."""

import json

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

import deid
from annotation.core.errors import Invalid
from annotation.deid_review import corrections, elsewhere, leaks
from annotation.deid_review.audit_queries import audit_numbered, next_report
from annotation.deid_review.settings import deid_settings
from annotation.models import DeidAudit, Report, Role
from annotation.reports.queries import report_named
from annotation.web.idempotency import shown_once
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page


class MendForm(forms.Form):
    spans = forms.CharField(required=False)
    text_version = forms.IntegerField()
    purged = forms.BooleanField(required=False)
    last_leak = forms.IntegerField()

    def identifier_spans(self) -> list[deid.Span]:
        try:
            rows = json.loads(self.cleaned_data["spans"])
            return [deid.Span(int(start), int(end), str(kind)) for start, end, kind in rows]
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise Invalid(
                "The spans did not arrive whole. This page needs JavaScript; load it again."
            ) from None


class SampleQuery(forms.Form):
    audit = forms.IntegerField(min_value=1)


@study_page(Role.LEAD, methods=GET_POST)
def comparison(request: StudyRequest, report: str) -> HttpResponse:
    study, found = request.study, report_named(request.study, report)
    query, form = SampleQuery(request.GET), MendForm(posted(request))
    sample = audit_numbered(study, query.cleaned_data["audit"]) if query.is_valid() else None
    if form.is_valid():
        if "dismiss" in request.POST:
            leaks.dismiss_leaks(
                actor=request.user, study=study, report=found, last_leak=form.cleaned_data["last_leak"]
            )
            messages.success(request, "Closed as a false alarm. The text stays as it was.")
            return go_to(request, "deid")
        with errors_into(form):
            fields = form.cleaned_data | {"spans": form.identifier_spans()}
            served, removed = corrections.mend(
                actor=request.user, study=study, report=found, sample=sample, **fields
            )
            onward = _after_saving(request, found, sample, changed=served.number != fields["text_version"])
            if others := elsewhere.find_elsewhere(
                actor=request.user, study=study, report=found, terms=removed
            ):
                # The words are identifiers, so they cannot travel in an address or a message.
                offer = {"elsewhere": others, "most": elsewhere.MAX_COUNTED, "onward": onward["Location"]}
                return shown_once(render(request, "deid/elsewhere.html", {"report": found, **offer}))
            return onward

    shown = corrections.compare(actor=request.user, study=study, report=found, sample=sample)
    context = {
        "form": form,
        "report": found,
        "shown": shown,
        "editor": {"text": shown["original"], "spans": shown["spans"], "mode": deid_settings(study)["mode"]},
        "last_leak": max((leak["id"] for leak in shown["leaks"]), default=0),
        "classes": deid.TYPES,
        "sample": sample,
        "checked": sample.items.filter(counts__isnull=False).count() if sample else 0,
    }
    return render(request, "deid/comparison.html", context)


def _after_saving(
    request: StudyRequest, report: Report, sample: DeidAudit | None, changed: bool
) -> HttpResponse:
    if sample is not None:
        if following := next_report(sample):
            return redirect(
                f"{reverse('deid-report', args=[request.study.slug, following])}?audit={sample.pk}"
            )
        return go_to(request, "deid-audit", sample.pk)
    if leaks.open_leaks(report).exists():
        messages.warning(
            request, "The report is still hidden. Remove what was reported, or close it as a false alarm."
        )
    elif report.hidden:
        messages.success(request, "The identifier is erased from this report, which is shown again.")
        return go_to(request, "deid")
    else:
        messages.success(
            request, "Saved as a new text version." if changed else "There was nothing to change."
        )
    return go_to(request, "deid-report", report.public_id)


@study_page(Role.LEAD, methods=POST)
def everywhere(request: StudyRequest) -> HttpResponse:
    if terms := request.POST.getlist("terms"):
        elsewhere.remove_everywhere(actor=request.user, study=request.study, terms=terms)
    else:
        messages.info(request, "No word was ticked, so the other reports stay as they are.")
    return go_to(request, "deid")


urlpatterns = [
    path("deid/everywhere/", everywhere, name="deid-everywhere"),
    path("deid/reports/<slug:report>/", comparison, name="deid-report"),
]
