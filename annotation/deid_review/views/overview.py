"""De-identification of a study as a whole: its overview, its settings, a second run and the purge."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

import deid
from annotation.core.counts import count_to_limit
from annotation.core.permissions import is_administrator
from annotation.deid_review.audit_queries import audit_results
from annotation.deid_review.purging import purge_originals
from annotation.deid_review.queries import kept_original_count, open_leak_reports, replacements
from annotation.deid_review.settings import deid_settings, update_deid_settings
from annotation.deid_review.text_versions import refresh_texts
from annotation.jobs.queries import text_jobs
from annotation.models import Role
from annotation.web.deid_fields import MODES, DeidFields
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page

_LEAKS_SHOWN = 100


class TermsField(forms.CharField):
    # A browser may send what it spell-checks to its maker.
    widget = forms.Textarea(attrs={"rows": 5, "spellcheck": "false"})

    def clean(self, value: object) -> list[str]:
        return str(super().clean(value)).splitlines()


class DeidSettingsForm(DeidFields):
    field_order = ("deidentify",)

    deidentify = forms.BooleanField(
        label="Remove identifiers from reports",
        required=False,
        help_text="Turn this off only for text that is already free of them.",
    )
    always = TermsField(
        label="Always remove",
        required=False,
        help_text="One term a line, such as your hospital's wards and nicknames. It is stored encrypted.",
    )
    never = TermsField(
        label="Never remove",
        required=False,
        help_text="One term a line, such as a device or a protocol that is taken for a name.",
    )
    transformer = forms.CharField(
        label="Transformer (optional)",
        required=False,
        max_length=500,
        help_text="The folder or hub name of a token-classification model, which the server will load. "
        "Only an administrator can set it.",
    )


class PurgeForm(forms.Form):
    confirm = forms.CharField(widget=forms.TextInput(attrs={"autocomplete": "off"}))


@study_page(Role.LEAD)
def overview(request: StudyRequest) -> HttpResponse:
    study = request.study
    counts, leaks, settings = replacements(study), open_leak_reports(study), deid_settings(study)
    audit = study.deid_audits.order_by("pk").last()
    context = {
        "counts": counts,
        "replaced": counts.spans.total(),
        "classes": [
            {"name": kind, "title": deid.TYPES[kind], "spans": spans, "reports": counts.reports[kind]}
            for kind, spans in counts.spans.most_common()
        ],
        "leaks": leaks[:_LEAKS_SHOWN],
        "leak_count": count_to_limit(leaks),
        "settings": settings,
        "mode": MODES[settings["mode"]],
        "audit": audit_results(audit) if audit else None,
        "originals": kept_original_count(study),
        "job": text_jobs(study).last(),
    }
    return render(request, "deid/overview.html", context)


@study_page(Role.LEAD, methods=GET_POST)
def settings_page(request: StudyRequest) -> HttpResponse:
    study, now = request.study, deid_settings(request.study)
    form = DeidSettingsForm(
        posted(request), initial=now | {name: "\n".join(now[name]) for name in ("always", "never")}
    )
    form.fields["transformer"].disabled = not is_administrator(request.user)
    if form.is_valid():
        with errors_into(form):
            update_deid_settings(actor=request.user, study=study, **form.cleaned_data)
            stored = (
                " Reports already stored follow once you de-identify again." if study.reports.exists() else ""
            )
            messages.success(request, f"Saved.{stored}")
            return go_to(request, "deid")
    return render(request, "deid/settings.html", {"form": form})


@study_page(Role.LEAD, methods=POST)
def again(request: StudyRequest) -> HttpResponse:
    confirmed = request.POST.get("serve_originals") == "true"
    refresh_texts(actor=request.user, study=request.study, serve_originals=confirmed)
    return go_to(request, "deid")


@study_page(Role.LEAD, methods=GET_POST)
def purge(request: StudyRequest) -> HttpResponse:
    form = PurgeForm(posted(request))
    form.fields["confirm"].label = f"To go on, type the study's name: {request.study.slug}"
    if form.is_valid():
        with errors_into(form):
            purge_originals(actor=request.user, study=request.study, **form.cleaned_data)
            return go_to(request, "deid")
    return render(request, "deid/purge.html", {"form": form, "originals": kept_original_count(request.study)})


urlpatterns = [
    path("deid/", overview, name="deid"),
    path("deid/settings/", settings_page, name="deid-settings"),
    path("deid/again/", again, name="deid-again"),
    path("deid/purge/", purge, name="deid-purge"),
]
