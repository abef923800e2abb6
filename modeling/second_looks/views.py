"""The page of second looks: asking for them, and what became of them."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import path

from annotation.core.permissions import require_held
from annotation.models import FinalLabel, Role
from annotation.reading.excerpts import excerpts_of
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page
from annotation.web.paging import newest_first
from modeling.core import job_kinds
from modeling.core.job_queries import latest_of
from modeling.core.pages import RESULTS, show
from modeling.models.second_looks import DEFAULT_CONTROL_PERCENT, DEFAULT_SIZE, MAX_CONTROL_PERCENT, MAX_SIZE
from modeling.second_looks import services
from modeling.second_looks.queries import Outcome, looks_of, summary


class SecondLooksForm(StudyForm):
    size = forms.IntegerField(label="Labels to send", min_value=1, max_value=MAX_SIZE, initial=DEFAULT_SIZE)
    control_percent = forms.IntegerField(
        label="Share drawn at random, %",
        min_value=0,
        max_value=MAX_CONTROL_PERCENT,
        initial=DEFAULT_CONTROL_PERCENT,
        help_text="Controls, which the adjudicator cannot tell from the suspects.",
    )
    tasks = forms.MultipleChoiceField(
        label="Questions",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none to rank them all together.",
    )

    def prepare(self) -> None:
        self.offer(
            "tasks",
            [(key, task.title) for key, task in self.study.scheme.items() if task.question.categorical],
        )


@study_page(*RESULTS, methods=GET_POST)
def overview(request: StudyRequest) -> HttpResponse:
    study, form = request.study, SecondLooksForm(request.study, posted(request))
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            services.request_second_looks(actor=request.user, study=study, **form.cleaned_data)
            return go_to(request, "second-looks")

    found = summary(study)
    groups = [("The most suspect", found["suspects"]), ("Random controls", found["controls"])]
    groups += [(f"{FinalLabel.Source(name).label} labels", tally) for name, tally in found["sources"].items()]
    if len(study.scheme) > 1:
        groups += [
            (task.title, found["tasks"][key])
            for key, task in study.scheme.items()
            if task.question.categorical
        ]
    return show(
        request,
        "second_looks",
        form=form,
        summary=found,
        groups=[(title, tally) for title, tally in groups if tally["sent"]],
        jobs=latest_of(study, job_kinds.CHECK_LABELS),
    )


@study_page(*RESULTS)
def labels(request: StudyRequest) -> HttpResponse:
    study = request.study
    page = newest_first(request, looks_of(study).select_related("report", "task"))
    looks = services.open_looks(actor=request.user, study=study, looks=page.items)
    rows = [(look, study.scheme[look["task"]], Outcome(look["outcome"]).label) for look in looks]
    excerpts = excerpts_of(study, [look["report"] for look in looks])
    return show(
        request,
        "second_looks_labels",
        page=page,
        rows=rows,
        excerpts=excerpts,
        withheld=len(page.items) - len(rows),
    )


@study_page(Role.LEAD, methods=POST)
def call_off(request: StudyRequest) -> HttpResponse:
    count = services.call_off(actor=request.user, study=request.study)
    messages.success(request, f"Labels that are final again, as they were: {count:,}.")
    return go_to(request, "second-looks")


urlpatterns = [
    path("models/second-looks/", overview, name="second-looks"),
    path("models/second-looks/labels/", labels, name="second-looks-labels"),
    path("models/second-looks/call-off/", call_off, name="second-looks-call-off"),
]
