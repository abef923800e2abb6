from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.urls import path

from annotation.batches.queries import pool
from annotation.core.counts import reports_by_state
from annotation.models import Report, Role
from annotation.web.forms import StudyForm
from annotation.web.pages import POST, StudyRequest, go_to, study_page
from modeling.cohorts.views import SizeForm, offer_models
from modeling.core.pages import RESULTS, show
from modeling.prevalence.estimates import mostly_learnt, prevalence
from modeling.prevalence.plot import estimates_plot
from modeling.prevalence.samples import samples_of
from modeling.prevalence.services import SAMPLE_SIZE, draw_sample
from modeling.prevalence.wording import percent


class BasisForm(StudyForm):
    batch = forms.TypedChoiceField(label="Sample", required=False, coerce=int, empty_value=None)
    model = forms.ChoiceField(label="Predictions of", required=False)

    def prepare(self) -> None:
        samples = [(batch.pk, f"{batch.pk}. {batch.name}") for batch in samples_of(self.study)]
        self.offer("batch", [("", "The best available"), *samples])
        offer_models(self, "The best available")


@study_page(*RESULTS)
def overview(request: StudyRequest) -> HttpResponse:
    study = request.study
    form = BasisForm(study, request.GET)
    found = prevalence(study, **(form.cleaned_data if form.is_valid() else {}))
    in_pool = 0 if found["batch"] else pool(study).count()
    return show(
        request,
        "prevalence",
        form=form,
        found=found,
        tasks=[_task(task, explain=not found["reason"]) for task in found["tasks"].values()],
        mostly_learnt=mostly_learnt(found),
        all_final=0 < found["reports"] == reports_by_state(study)[Report.State.FINAL],
        pool=in_pool,
        drawing=SizeForm(initial={"size": min(in_pool, SAMPLE_SIZE)}),
    )


def _task(task: dict[str, Any], explain: bool) -> dict[str, Any]:
    rows, reasons = [], []
    for label in task["labels"].values():
        estimates = (label["prediction_powered"], label["labels_only"])
        reasons += [estimate["reason"] for estimate in estimates if explain and "reason" in estimate]
        shown = [
            {name: percent(each[name]) for name in ("value", "low", "high")} | {"known": "reason" not in each}
            for each in estimates
        ]
        rows.append(
            {
                **label,
                "estimates": shown,
                "share": percent(label["raw"]["value"]),
                "plot": estimates_plot(label),
            }
        )
    return {**task, "rows": rows, "reasons": list(dict.fromkeys(reasons))}


@study_page(Role.LEAD, methods=POST)
def draw(request: StudyRequest) -> HttpResponse:
    size = SizeForm(request.POST).size_given()
    draw_sample(actor=request.user, study=request.study, size=size)
    messages.success(request, "The sample was drawn, and is waiting for the readers.")
    return go_to(request, "prevalence")


urlpatterns = [
    path("cohort/prevalence/", overview, name="prevalence"),
    path("cohort/prevalence/draw/", draw, name="prevalence-draw"),
]
