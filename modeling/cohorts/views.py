from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from annotation.batches.services import MAX_DRAW
from annotation.core.errors import Invalid, WouldUnblind
from annotation.exporting.selection import metadata_names
from annotation.jobs.queries import first_in_line
from annotation.models import Job, Role, Split, Study
from annotation.reading.excerpts import excerpts_of
from annotation.web.downloads import attachment
from annotation.web.forms import StudyForm
from annotation.web.pages import (
    GET_POST,
    POST,
    StudyRequest,
    chose_to_unblind,
    errors_into,
    go_to,
    study_page,
)
from annotation.web.paging import PAGE_SIZE
from annotation.writers.formats import FORMATS
from annotation.writers.shapes import Contents
from modeling.cohorts import run_queries, services
from modeling.cohorts import runs as cohort_runs
from modeling.cohorts.queries import FINAL, PATIENT, PREDICTED, REPORT, Census, filter_from
from modeling.core.pages import RESULTS, show
from modeling.versions.kinds import kind_of
from modeling.versions.queries import sources_on_offer


def _probability(label: str) -> forms.FloatField:
    widget = forms.NumberInput({"step": "any"})
    return forms.FloatField(label=label, required=False, min_value=0, max_value=1, widget=widget)


def offer_models(form: StudyForm, blank: str) -> None:
    done = run_queries.finished(form.study)
    form.offer("model", [("", blank), *((each.source.address, each.source.name) for each in done)])


class FilterForm(StudyForm):
    label = forms.MultipleChoiceField(label="Labels", required=False, widget=forms.CheckboxSelectMultiple)
    min_probability = _probability("Probability from")
    max_probability = _probability("Probability up to")
    origin = forms.ChoiceField(
        label="Labelled by",
        required=False,
        choices=[("", "People, or else the model"), (FINAL, "People"), (PREDICTED, "The model")],
    )
    split = forms.ChoiceField(label="Set", required=False, choices=[("", "Any"), *Split.choices])
    level = forms.ChoiceField(
        label="List", required=False, choices=[(REPORT, "Reports"), (PATIENT, "Patients")]
    )
    min_reports = forms.IntegerField(label="Matching reports, at least", required=False, min_value=1)
    model = forms.ChoiceField(label="Predictions of", required=False)

    def prepare(self) -> None:
        self.offer(
            "label",
            [
                (task.title, [(f"{key}={code}", name) for code, name in task.names.items()])
                for key, task in self.study.targets.items()
            ],
        )
        offer_models(self, "The latest classification")

    def chosen(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Invalid("Those filters are not on offer. Go back, and reload the page.")
        given = self.cleaned_data
        least = given["min_reports"] if given["level"] == PATIENT else None
        options = {**given, "split": [given["split"]] if given["split"] else [], "min_reports": least}
        wanted = filter_from(self.study, options)
        return {
            "classification": run_queries.classification_to_use(self.study, given["model"]),
            "wanted": wanted,
        }


class DownloadForm(StudyForm):
    format = forms.ChoiceField(
        choices=[(suffix, each.title) for suffix, each in FORMATS.items()], initial="csv"
    )
    text = forms.BooleanField(label="The reports’ text", required=False)
    names = forms.BooleanField(label="Labels by name, not by code", required=False)
    source_ids = forms.BooleanField(label="Accession numbers, which can identify patients", required=False)
    metadata = forms.BooleanField(label="Metadata, which is not de-identified", required=False)

    def prepare(self) -> None:
        pass

    def contents(self) -> Contents:
        given = self.cleaned_data
        metadata = tuple(metadata_names(self.study)) if given["metadata"] else ()
        return Contents(given["text"], False, given["source_ids"], metadata)


class SizeForm(forms.Form):
    size = forms.IntegerField(label="Number of reports", min_value=1, max_value=MAX_DRAW, initial=100)

    def size_given(self) -> int:
        if not self.is_valid():
            raise Invalid(f"Give a number of reports from 1 to {MAX_DRAW:,}.", "size")
        return int(self.cleaned_data["size"])


def _progress(study: Study) -> dict[str, Any]:
    if (in_hand := run_queries.unfinished(study)) is None:
        return {}
    jobs = run_queries.jobs_of(in_hand)
    return {
        "in_hand": in_hand,
        "standing": run_queries.run_status(in_hand),
        "working": jobs.filter(state=Job.State.RUNNING).count(),
        "wait": first_in_line(jobs),
    }


@study_page(*RESULTS, methods=GET_POST)
def cohort(request: StudyRequest) -> HttpResponse:
    """The cohort page. A POST confirms showing the list although it unblinds."""
    study = request.study
    sources = sources_on_offer(study)
    context: dict[str, Any] = {
        **_progress(study),
        "sources": sources,
        "latest": run_queries.finished(study).first(),
    }
    if context["latest"]:
        form, download = FilterForm(study, request.GET), DownloadForm(study)
        context |= {"form": form, "download": download}
        if form.is_valid():
            with errors_into(form):
                context |= _results(request, form.chosen())
        if context.get("of_patients"):
            download.fields["source_ids"].label = "MRNs, which identify patients"
    if request.method == "POST":
        return redirect(request.get_full_path())
    return show(request, "cohort", **context, sending=SizeForm())


def _results(request: StudyRequest, chosen: dict[str, Any]) -> dict[str, Any]:
    census, given = Census(**chosen), request.GET.get("after", "")
    after = int(given) if given.isdecimal() and len(given) < 19 else 0
    kind, scheme = kind_of(census.classification.source), request.study.targets
    withheld = kind.version.withheld if kind.version else ()
    results = {
        **chosen,
        "by_rules": bool(kind.answered_by_rules),
        "labels_only": not kind.gives_probabilities,
        "unearned": [task.title for key, task in scheme.items() if key in withheld],
        "count": census.count,
        "after": after,
        "of_patients": census.wanted.level == PATIENT,
    }
    try:
        listing = services.list_cohort(
            actor=request.user,
            **chosen,
            after=after,
            limit=PAGE_SIZE,
            unblind=chose_to_unblind(request),
            census=census,
        )
    except WouldUnblind as warning:
        return {**results, "warning": warning}
    if results["of_patients"]:
        return {**results, "listing": listing}
    tasks = [task for key, task in request.study.targets.items() if key in (census.wanted.codes or [key])]
    rows = [(line, [_cell(line, task.key, task.names) for task in tasks]) for line in listing.lines]
    excerpts = excerpts_of(request.study, [line["id"] for line in listing.lines])
    return {**results, "listing": listing, "tasks": tasks, "rows": rows, "excerpts": excerpts}


def _cell(line: dict[str, Any], key: str, names: Mapping[str, str]) -> dict[str, Any]:
    if suggestion := line["suggestions"].get(key):
        label = suggestion["label"]
        probability = None if suggestion.get("by_rules") else suggestion.get("probabilities", {}).get(label)
        return {
            "name": names[label],
            "predicted": True,
            "probability": probability,
            "by_rules": suggestion.get("by_rules"),
        }
    return {"name": names.get(line["labels"].get(key, "")), "origin": line["origins"].get(key)}


@study_page(*RESULTS)
def progress(request: StudyRequest) -> HttpResponse:
    context = _progress(request.study)
    if not request.htmx:
        return go_to(request, "cohort")
    if not context or context["standing"].state != "running":
        return HttpResponseClientRefresh()
    return show(request, "cohort_progress", **context)


@study_page(Role.LEAD, methods=POST)
def classify(request: StudyRequest) -> HttpResponse:
    source = run_queries.source_to_use(request.study, request.POST.get("model", ""))
    cohort_runs.classify(actor=request.user, study=request.study, source=source)
    return go_to(request, "cohort")


@study_page(Role.LEAD, methods=POST)
def cancel(request: StudyRequest) -> HttpResponse:
    if run_queries.unfinished(request.study):
        cohort_runs.cancel(actor=request.user, study=request.study)
    return go_to(request, "cohort")


@study_page(*RESULTS, methods=POST)
def download(request: StudyRequest) -> HttpResponseBase:
    form = DownloadForm(request.study, request.POST)
    if not form.is_valid():
        raise Invalid(f"The format must be one of: {', '.join(FORMATS)}.", "format")
    found, _ = services.export_cohort(
        actor=request.user,
        **FilterForm(request.study, request.GET).chosen(),
        suffix=form.cleaned_data["format"],
        contents=form.contents(),
        names=form.cleaned_data["names"],
        unblind=chose_to_unblind(request),
    )
    return attachment(found)


@study_page(Role.LEAD, methods=POST)
def send(request: StudyRequest) -> HttpResponse:
    chosen = FilterForm(request.study, request.GET).chosen()
    batch = services.send_uncertain(actor=request.user, **chosen, size=SizeForm(request.POST).size_given())
    return go_to(request, "batch", batch.pk)


urlpatterns = [
    path("cohort/", cohort, name="cohort"),
    path("cohort/progress/", progress, name="cohort-progress"),
    path("cohort/classify/", classify, name="cohort-classify"),
    path("cohort/cancel/", cancel, name="cohort-cancel"),
    path("cohort/export/", download, name="cohort-export"),
    path("cohort/send/", send, name="cohort-send"),
]
