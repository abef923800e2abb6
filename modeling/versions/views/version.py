"""The page of a version or an outside model, and what a lead can do from it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.http import urlencode

from annotation.models import Role, Split
from annotation.questions.targets import Target
from annotation.web.pages import POST, StudyRequest, go_to, study_page
from modeling.core import plots
from modeling.core.examples import target_named
from modeling.core.job_queries import source_jobs
from modeling.core.pages import RESULTS, show
from modeling.ml.presets import TITLES
from modeling.models import ModelVersion, Scorecard
from modeling.sharing.queries import prepared_differently
from modeling.training.services import request_learning_curve
from modeling.versions.dev_errors import open_dev_errors
from modeling.versions.kinds import kind_of
from modeling.versions.queries import source_named, version_named
from modeling.versions.score_queries import presentable, readers_agreement, scorecards_of, unseen_tasks
from modeling.versions.scores import request_scoring
from modeling.versions.services import activate


def _chosen_task(request: StudyRequest) -> Target:
    return target_named(request.study, request.GET.get("task", ""))


@study_page(*RESULTS)
def model_page(request: StudyRequest, model: str) -> HttpResponse:
    study, source, task = request.study, source_named(request.study, model), _chosen_task(request)
    kind = kind_of(source)
    version = kind.version
    split = Split.TEST if request.GET.get("split") == Split.TEST else Split.DEV
    card, readers = scorecards_of(source).get(split), readers_agreement(study)
    evaluations = {key: presentable(found) for key, found in card.evaluations.items()} if card else {}
    trained = version.summary["tasks"] if version else {}
    context: dict[str, Any] = {
        "overview": [
            {
                "task": each,
                "found": evaluations.get(key),
                "readers": readers.get(key),
                "trained": trained.get(key),
            }
            for key, each in study.targets.items()
        ],
        "trained": trained.get(task.key),
        "skipped": version and version.summary["skipped"].get(task.key),
        "unseen": bool(unseen_tasks(study, source)),
        "by_rules": version and task.key in version.answered_by_rules,
        "prepared_differently": version
        and version.summary["corpus_reports"]
        and prepared_differently(study, version),
    }
    if card and evaluations.get(task.key, {}).get("n"):
        context |= _task_scores(task, card, version, readers.get(task.key))
    if version and (curve := (version.learning_curve or {}).get(task.key)):
        context |= {"curve_plot": plots.curve_plot(curve), "curve_end": curve[-1]}
    return show(
        request,
        "model",
        source=source,
        kind=kind,
        version=version,
        task=task,
        split=split,
        card=card,
        jobs=source_jobs(study, source),
        looks=study.looks.count(),
        **context,
    )


def _task_scores(
    task: Target, card: Scorecard, version: ModelVersion | None, readers: dict[str, Any] | None
) -> dict[str, Any]:
    found = presentable(card.evaluations[task.key])
    served = (
        TITLES.get(version.summary["tasks"][task.key]["model"], "This model") if version else "This model"
    )
    others = sorted(
        card.others.get(task.key, {}).items(), key=lambda other: -(other[1]["macro_f1"]["value"] or 0)
    )
    rivals = [(served, found), *((TITLES.get(name, name), presentable(other)) for name, other in others)]
    categories = [name for name, _ in rivals] + ["Between readers"] * bool(readers)
    accuracy = [each["accuracy"] for _, each in rivals] + ([readers["percent_agreement"]] if readers else [])
    series = [
        {"name": "Accuracy or agreement", "values": accuracy},
        {"name": "Average F1", "values": [each["macro_f1"] for _, each in rivals]},
    ]
    plot = {
        "title": task.title,
        "measure": "Score, with 95% interval",
        "categories": categories,
        "series": series,
    }
    scored, bins = found["accuracy"]["value"] is not None, found["calibration"]["bins"]
    # A label that the scheme gained after the scoring has no figures.
    names = {code: name for code, name in task.names.items() if code in found["labels"]}
    return {
        "found": found,
        "readers": readers,
        "labels": [(name, found["labels"][code]) for code, name in names.items()],
        "confusion": [
            (name, [(code == other, found["confusion"][code][other]) for other in names])
            for code, name in names.items()
        ],
        "mistakes": found["n"] - sum(found["confusion"][code][code] for code in found["confusion"]),
        "rivals": [(name, each, [each["labels"][code]["f1"] for code in names]) for name, each in rivals],
        "rivals_plot": scored and len(categories) > 1 and plots.interval_plot(plot),
        "has_probabilities": any(scores["auc"]["value"] is not None for scores in found["labels"].values()),
        "calibration_plot": scored and bins and plots.calibration_plot(bins),
    }


@study_page(*RESULTS)
def errors(request: StudyRequest, model: str) -> HttpResponse:
    source, task = source_named(request.study, model), _chosen_task(request)
    found = open_dev_errors(actor=request.user, study=request.study, source=source, task=task)
    return show(request, "errors", source=source, task=task, **found)


@study_page(Role.LEAD, methods=POST)
def activation(request: StudyRequest, model: str) -> HttpResponse:
    source = source_named(request.study, model)
    activate(actor=request.user, study=request.study, source=source)
    messages.success(
        request,
        f"Readers now get the suggestions of {source.name if source.outside else source.version.title}.",
    )
    return go_to(request, "models")


@study_page(Role.LEAD, methods=POST)
def scoring(request: StudyRequest, model: str) -> HttpResponse:
    source, split = source_named(request.study, model), request.POST.get("split", "")
    request_scoring(actor=request.user, study=request.study, source=source, split=split)
    return _back(request, model, split)


@study_page(Role.LEAD, methods=POST)
def curve(request: StudyRequest, model: str) -> HttpResponse:
    request_learning_curve(
        actor=request.user, study=request.study, version=version_named(request.study, model)
    )
    return _back(request, model, Split.DEV)


def _back(request: StudyRequest, model: str, split: str) -> HttpResponse:
    query = urlencode({"task": _chosen_task(request).key, "split": split})
    return redirect(f"{reverse('model', args=[request.study.slug, model])}?{query}")


urlpatterns = [
    path("models/<slug:model>/", model_page, name="model"),
    path("models/<slug:model>/errors/", errors, name="model-errors"),
    path("models/<slug:model>/activate/", activation, name="model-activate"),
    path("models/<slug:model>/scores/", scoring, name="model-scores"),
    path("models/<slug:model>/learning-curve/", curve, name="model-curve"),
]
