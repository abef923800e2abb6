import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.http import urlencode

from annotation.audit.exports import SUFFIXES, export_trail, require_auditor
from annotation.audit.queries import ANONYMOUS, THE_OPERATOR, EventFilter, distinct_in, matching
from annotation.audit.report_index import PUBLIC_ID, ReportHistory
from annotation.audit.sentences import sentences, title_of
from annotation.audit.verify import newest_checkpoint, verify
from annotation.core.errors import Invalid
from annotation.formats import limits
from annotation.governance.receipts import require_receipt
from annotation.models import Role, Study
from annotation.reports.finding import public_id_of
from annotation.web.downloads import attachment
from annotation.web.pages import GET_POST, StudyRequest, UserRequest, errors_into, page, posted, study_page
from annotation.web.paging import newest_first


class TrailFilterForm(forms.Form):
    actor = forms.ChoiceField(label="Who", required=False)
    event = forms.ChoiceField(label="What", required=False)
    report = forms.CharField(
        label="Report id or accession number",
        required=False,
        max_length=limits.ID_CHARACTERS,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, study: Study | None, data: Any) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        people = [(name or THE_OPERATOR, name or "The operator") for name in distinct_in(study, "actor_name")]
        if study is None:
            del fields["report"]
            people.append((ANONYMOUS, "Somebody not logged in"))
        fields["actor"].choices = [("", "Anyone"), *people]
        kinds = [(kind, title_of(kind)) for kind in distinct_in(study, "event")]
        fields["event"].choices = [("", "Anything"), *kinds]


def _verify(request: UserRequest, study: Study | None) -> HttpResponseBase:
    # With no study, the installation's own trail comes first.
    verdict = next(verify(study))
    if verdict.faults:
        cure = "Keep the database as it is, and compare it with a backup."
        messages.error(request, f"The trail has been altered or damaged. {' '.join(verdict.faults)} {cure}")
    else:
        messages.success(request, f"The trail is intact. Events checked: {verdict.events:,}.")
    return redirect(request.path)


def _wanted(request: UserRequest, study: Study | None, form: TrailFilterForm) -> EventFilter | None:
    """The filter, with its report as a public id. None means that the form has errors."""
    if form.is_valid():
        with errors_into(form):
            report = public_id_of(actor=request.user, study=study, given=form.cleaned_data.get("report", ""))
            if report and not re.fullmatch(PUBLIC_ID, report):
                raise Invalid(
                    "The study holds no report with that number. Find an erased one by its public id.",
                    "report",
                )
            return EventFilter(**form.cleaned_data | {"report": report})
    return None


def _trail(request: UserRequest, study: Study | None) -> HttpResponseBase:
    """The audit page. Its filter is posted, to keep accession numbers out of URLs and browser history."""
    require_auditor(request.user, study)
    if "verify" in request.GET:
        return _verify(request, study)
    form = TrailFilterForm(study, posted(request) or request.GET)
    context = {"form": form, "study": study, "checkpoint": newest_checkpoint(study)}
    if (wanted := _wanted(request, study, form)) is None:
        return render(request, "studies/audit.html", context, status=400)
    if (suffix := request.GET.get("export", "")) in SUFFIXES:
        return attachment(export_trail(actor=request.user, study=study, suffix=suffix, wanted=wanted))
    if request.method == "POST" or wanted.report != request.GET.get("report", ""):
        return redirect(f"{request.path}?{urlencode({k: v for k, v in vars(wanted).items() if v})}")
    page = newest_first(request, matching(study, wanted), by="number")
    shown = {
        "page": page,
        "rows": zip(page.items, sentences(study, page.items), strict=True),
        "filtered": wanted != EventFilter(),
        "doubtful": set(ReportHistory(study, wanted.report).doubtful().values_list("number", flat=True))
        if study and wanted.report
        else (),
    }
    return render(request, "studies/audit.html", context | shown)


@study_page(Role.LEAD, methods=GET_POST)
def trail(request: StudyRequest) -> HttpResponseBase:
    return _trail(request, request.study)


@page(GET_POST)
def installation_trail(request: UserRequest) -> HttpResponseBase:
    return _trail(request, None)


@page(GET_POST)
def destroyed_trail(request: UserRequest, study: str) -> HttpResponseBase:
    return _trail(request, require_receipt(request.user, study).study)


root_urlpatterns = [
    path("audit/", installation_trail, name="installation-audit"),
    path("receipts/<slug:study>/audit/", destroyed_trail, name="receipt-audit"),
]
urlpatterns = [path("audit/", trail, name="audit")]
