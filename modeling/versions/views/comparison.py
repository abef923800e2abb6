"""The Compare page: any two models on the same reports."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import path

from annotation.core.permissions import require_held
from annotation.models import Role, Split
from annotation.questions.targets import Target
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core import job_kinds
from modeling.core.job_queries import latest_of
from modeling.core.pages import RESULTS, show
from modeling.versions.comparisons import (
    Contender,
    comparisons_of,
    contender_named,
    members_of,
    request_comparison,
)
from modeling.versions.queries import sources_on_offer

_OVERALL = {"accuracy": "Accuracy", "macro_f1": "Average F1", "kappa": "Kappa with the final labels"}
_BY_LABEL = {"sensitivity": "sensitivity", "specificity": "specificity", "ppv": "PPV", "npv": "NPV"}
_LISTED = 10


class ComparisonForm(StudyForm):
    first = forms.ChoiceField(label="This model")
    second = forms.ChoiceField(label="Against")
    split = forms.ChoiceField(
        label="On",
        choices=[
            (Split.DEV.value, "Validation reports"),
            (Split.TEST.value, "Test reports, which counts as a use of the test set"),
        ],
    )

    def prepare(self) -> None:
        sources = list(sources_on_offer(self.study).select_related("version"))
        models = [Contender(source) for source in sources]
        members = [Contender(source, name) for source in sources for name in members_of(source)]
        groups = {"Models": models, "Baselines and other candidates": members}
        choices = [
            (group, [(each.address, each.title) for each in found])
            for group, found in groups.items()
            if found
        ]
        self.offer("first", choices)
        self.offer("second", choices)
        self.contenders = [*models, *members]
        self.initial = dict(
            zip(("first", "second"), (each.address for each in self.contenders), strict=False)
        )


@study_page(*RESULTS, methods=GET_POST)
def compare(request: StudyRequest) -> HttpResponse:
    study, form = request.study, ComparisonForm(request.study, posted(request))
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            first, second = (contender_named(study, form.cleaned_data[side]) for side in ("first", "second"))
            request_comparison(
                actor=request.user, study=study, first=first, second=second, split=form.cleaned_data["split"]
            )
            return go_to(request, "model-compare")
    made = list(comparisons_of(study)[:_LISTED])
    job = next((job for job in made if str(job.pk) == request.GET.get("job")), made[0] if made else None)
    results = job.result["tasks"] if job else {}
    tasks = [
        (task, results[key], list(_rows(task, results[key])))
        for key, task in study.targets.items()
        if key in results
    ]
    jobs = latest_of(study, job_kinds.COMPARE)
    return show(request, "compare", form=form, jobs=jobs, made=made, shown=job, tasks=tasks)


def _rows(task: Target, found: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    sides = [found["first"], found["second"], found["difference"]]
    for name, title in _OVERALL.items():
        yield _row(title, [side[name] for side in sides])
    codes = [code for code in task.names if code in found["difference"]["labels"]]
    # With two labels, the first one's figures only mirror the second's.
    for code in codes[1:] if len(codes) == 2 else codes:
        for name, title in _BY_LABEL.items():
            yield _row(f"{task.names[code]}: {title}", [side["labels"][code][name] for side in sides])


def _row(title: str, figures: list[Mapping[str, Any]]) -> dict[str, Any]:
    low, high = figures[-1].get("low", 0), figures[-1].get("high", 0)
    return {"title": title, "figures": figures, "ahead": low > 0, "behind": high < 0}


urlpatterns = [path("models/compare/", compare, name="model-compare")]
