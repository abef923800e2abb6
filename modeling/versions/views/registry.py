"""The Models page: training, and the list of versions and outside models."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import path

from annotation.core.permissions import require_held
from annotation.models import Role, Split, Study
from annotation.reading.answers import final_labels
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core import job_kinds
from modeling.core.job_queries import latest_of
from modeling.core.pages import RESULTS, show
from modeling.ml import presets
from modeling.ml.settings import MIN_TRAIN_REPORTS
from modeling.models import ModelVersion, Workbench
from modeling.phrases.queries import lagging, tasks_with_a_starter
from modeling.training import services as training
from modeling.training.embeddings import supply_vectors
from modeling.versions.kinds import kind_of
from modeling.versions.queries import active_version, source_named, sources_on_offer
from modeling.versions.score_queries import macro_f1_of, registry, rules_entry

_GROUPS = {
    "Usual": [presets.AUTO, *presets.AUTO_MEMBERS, "linear", "svm", presets.ENCODER],
    "Other networks": [name for name in presets.NETWORKS if name not in presets.AUTO_MEMBERS],
    "Shin's baselines": list(presets.SHIN_BASELINES),
    "Obeid's baselines": list(presets.OBEID_BASELINES),
    "Without learning": list(presets.RULES),
}


class TrainingForm(StudyForm):
    model = forms.ChoiceField(
        choices=[(group, [(n, presets.TITLES[n]) for n in names]) for group, names in _GROUPS.items()],
        help_text="Best per question suits most studies. The rest are for comparing methods.",
    )
    embedding = forms.ChoiceField(
        label="Word vectors",
        required=False,
        choices=[
            ("", "The model's usual"),
            ("skipgram", "word2vec, skip-gram"),
            ("cbow", "word2vec, CBOW"),
            ("random", "Random"),
            ("file", "From a file of mine"),
        ],
    )
    vectors = forms.FileField(
        label="File of vectors",
        required=False,
        help_text="word2vec, GloVe or fastText text, or word2vec binary (.bin). It may be gzipped.",
    )
    encoder = forms.CharField(
        label="Pretrained encoder",
        required=False,
        max_length=300,
        help_text="A hub name, or a folder on the server. Only an administrator may name a new one. "
        "With Best per question, one that is named competes too.",
    )
    fine_tune = forms.BooleanField(label="Fine-tune the encoder, which is slow without a GPU", required=False)
    teacher = forms.ChoiceField(
        label="Also learn from",
        required=False,
        help_text="A slower model's labels on unlabelled training reports. They never become final labels.",
    )
    seed = forms.IntegerField(required=False, min_value=0)
    width = forms.IntegerField(label="Vector width", required=False, min_value=1)
    attention_filters = forms.IntegerField(required=False, min_value=1)
    max_epochs = forms.IntegerField(label="Most epochs", required=False, min_value=1)
    network_per_task = forms.BooleanField(
        label="A network for each question, which is slower", required=False
    )

    def prepare(self) -> None:
        sources = sources_on_offer(self.study).exclude(version__origin=ModelVersion.Origin.RULES)
        self.teachers = [(each.address, kind_of(each).title) for each in sources.select_related("version")]
        self.offer("teacher", [("", "No other model"), *self.teachers])
        if kept := self.study.vector_files.order_by("supplied_at").last():
            self.fields["vectors"].help_text = f"Leave it empty to use {kept.name} again."


@study_page(*RESULTS, methods=GET_POST)
def models(request: StudyRequest) -> HttpResponse:
    study, active = request.study, active_version(request.study)
    choices = training.choices_of(active) if active and active.trained_here else {"shared_encoder": True}
    initial = {**choices, "network_per_task": not choices["shared_encoder"]}
    initial["teacher"] = request.GET.get("teacher") or (active and active.teacher and active.teacher.address)
    form = TrainingForm(study, posted(request), request.FILES or None, initial=initial)
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            _train(request, form.cleaned_data)
            return go_to(request, "models")

    entries, rules = registry(study), rules_entry(study)
    unnumbered = [*filter(None, [rules]), *(entry for entry in entries if entry["source"].outside)]
    versions = [entry for entry in entries if not entry["source"].outside]
    for entry in (*unnumbered, *versions):
        dev = entry["scores"].get(Split.DEV, {})
        entry["dev"] = [macro_f1_of(dev.get(key, {})) for key in study.targets]
        entry["reports"] = max((score["n"] for score in dev.values()), default=None)
        entry["with_train"] = any(score.get("with_train") for score in dev.values())
    labelled = final_labels(study).filter(report__hidden=False).values("report").distinct()
    return show(
        request,
        "registry",
        form=form,
        networks=",".join([presets.AUTO, *presets.NETWORKS]),
        with_encoder=f"{presets.AUTO},{presets.ENCODER}",
        taught=",".join([presets.AUTO, *presets.AUTO_MEMBERS]),
        jobs=latest_of(study, *job_kinds.OF_MODELS),
        active=study.suggestion_sources.filter(active=True).first(),
        shown_tasks=_what_readers_get(study, active) if active else [],
        rules=rules,
        lagging=lagging(study),
        has_starter=bool(tasks_with_a_starter(study)),
        versions=Paginator(versions, 20).get_page(request.GET.get("page")),
        unnumbered=unnumbered,
        labelled={split: labelled.filter(report__patient__split=split).count() for split in Split.values},
        labels_to_go=max(study.retrain_every - training.labels_since_training(study), 1),
        looks=study.looks.count(),
        minimum=MIN_TRAIN_REPORTS,
    )


def _what_readers_get(study: Study, active: ModelVersion) -> list[dict[str, Any]]:
    """For each task, whether readers get the model's suggestion, that of the rules or none, and why."""
    rows = []
    for key, task in study.targets.items():
        trained = active.summary["tasks"].get(key, {})
        if active.is_rules:
            sources = ["the starter rules"] * (key in Workbench.of(study).starter_tasks) + [
                "the study's phrases"
            ] * bool(study.scheme[task.question.key].phrases)
            reason = f"From {' and '.join(sources)}." if trained else "It has no phrases yet."
        else:
            lacking = active.summary["skipped"].get(key, "This version does not answer it.")
            reason = trained.get("reason", "") if trained else lacking
        shows = active.shows.get(key, "nothing")
        rows.append({"task": task, "shows": shows, "model": trained.get("model"), "reason": reason})
    return rows


def _train(request: StudyRequest, given: dict[str, Any]) -> None:
    choices = {name: given.get(name) for name in training.CHOICES}
    choices["shared_encoder"] = not given["network_per_task"]
    if given["model"] != presets.AUTO and given["model"] not in presets.NETWORKS:
        choices = {"model": given["model"], "seed": given["seed"]}  # The other fields were hidden.
    encoded = given["model"] == presets.ENCODER or (given["model"] == presets.AUTO and given["encoder"])
    choices |= {name: given[name] if encoded else None for name in ("encoder", "fine_tune")}
    vectors = None
    if choices.get("embedding") == "file" and given["vectors"]:
        vectors = supply_vectors(actor=request.user, study=request.study, content=given["vectors"])
    taught = given["teacher"] and given["model"] in (presets.AUTO, *presets.AUTO_MEMBERS)
    teacher = source_named(request.study, given["teacher"]) if taught else None
    training.request_training(
        actor=request.user, study=request.study, choices=choices, vectors=vectors, teacher=teacher
    )


urlpatterns = [path("models/", models, name="models")]
