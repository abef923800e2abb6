"""A study's pages of language models: the versions of its prompt, and each version's runs and trial."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import path

from annotation.core.permissions import require_held
from annotation.models import Role, Split
from annotation.reading.guidelines import current_guideline
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core import job_kinds
from modeling.core.job_queries import latest_of, source_jobs
from modeling.core.pages import RESULTS, show
from modeling.language import prompts, queries, runs, trials
from modeling.language.endpoints import endpoint_named
from modeling.ml.language.failures import SENTENCES
from modeling.models import Endpoint, Prompt

_VERSIONS_COMPARED = 20
_FAILURES_A_PAGE = 100


class PromptForm(StudyForm):
    endpoint = forms.ChoiceField(label="Language model")
    instructions = forms.CharField(
        label="Further instructions",
        required=False,
        widget=forms.Textarea({"rows": 7}),
        help_text="The prompt already holds the questions and the guideline. Type no identifier here.",
    )
    examples = forms.IntegerField(
        min_value=0,
        max_value=prompts.MAX_EXAMPLES,
        initial=0,
        help_text="Labelled training reports, chosen to show each label. They are sent with every request.",
    )

    def prepare(self) -> None:
        self.endpoints = list(Endpoint.objects.filter(enabled=True).order_by("name"))
        self.offer("endpoint", [(each.name, f"{each.name} ({each.model})") for each in self.endpoints])


class RunForm(forms.Form):
    scope = forms.ChoiceField(
        label="Which reports", choices=runs.Scope.choices, initial=runs.Scope.TRIAL, widget=forms.RadioSelect
    )
    limit = forms.IntegerField(
        label="A random sample of",
        required=False,
        min_value=1,
        max_value=runs.MAX_LIMIT,
        help_text=f"If this is empty, a trial takes {runs.TRIAL_REPORTS} and the others take all.",
    )
    retry = forms.BooleanField(label="Ask again where it refused or replied badly", required=False)


@study_page(*RESULTS, methods=GET_POST)
def prompt_list(request: StudyRequest) -> HttpResponse:
    study = request.study
    versions = list(queries.prompts_of(study))
    basis = next((each for each in versions if each.name == request.GET.get("revise")), None)
    form = PromptForm(study, posted(request), initial=_choices_of(basis or next(iter(versions), None)))
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        with errors_into(form):
            given = {**form.cleaned_data, "endpoint": endpoint_named(form.cleaned_data["endpoint"])}
            return go_to(request, "prompt", prompts.add_prompt(actor=request.user, study=study, **given).name)
    rows = [(prompt, trials.matches_of(prompt, Split.DEV)) for prompt in versions[:_VERSIONS_COMPARED]]
    return show(
        request,
        "prompts",
        form=form,
        jobs=latest_of(study, job_kinds.ASK_LANGUAGE_MODEL),
        versions=[(prompt, [found.get(key) for key in study.scheme]) for prompt, found in rows],
        older=versions[_VERSIONS_COMPARED:],
    )


def _choices_of(prompt: Prompt | None) -> dict[str, Any]:
    if prompt is None:
        return {}
    return {
        "endpoint": prompt.endpoint.name,
        "instructions": prompt.instructions,
        "examples": prompt.example_count,
    }


@study_page(*RESULTS, methods=GET_POST)
def prompt_page(request: StudyRequest, prompt: str) -> HttpResponse:
    study, found = request.study, queries.prompt_named(request.study, prompt)
    form, size = RunForm(posted(request)), None
    if form.is_bound:
        require_held(request.membership, Role.LEAD)
    if form.is_valid():
        run = runs.Run(**form.cleaned_data)
        with errors_into(form):
            # The confirmation names the run that was sized, so that it cannot pass for a larger one.
            confirmed = request.POST.get("confirm") == str(run)
            try:
                job = runs.request_run(
                    actor=request.user, study=study, prompt=found, run=run, confirmed=confirmed
                )
            except runs.LargeRun:
                size = {"sentence": runs.size_of(found, run).sentence, "run": str(run)}
            else:
                if not job.arguments["total"]:
                    messages.info(
                        request, "It has been asked about all of these reports, so none is sent again."
                    )
                return go_to(request, "prompt", found.name)
    usage, identifiable = queries.usage_of(found), queries.may_hold_identifiers(study)
    matches = [trials.matches_of(found, split) for split in (Split.TRAIN, Split.DEV)]
    return show(
        request,
        "prompt",
        prompt=found,
        form=form,
        size=size,
        jobs=source_jobs(study, found.source),
        usage=usage,
        matches=[(task, [each.get(key) for each in matches]) for key, task in study.scheme.items()],
        tried=any(matches),
        disagrees=any(each.same < each.n for each in matches[0].values()),
        identifiable=identifiable,
        consented=queries.has_consent(study, found.endpoint),
        blocked=queries.why_not_runnable(found, identifiable=identifiable),
        guideline=current_guideline(study),
    )


@study_page(*RESULTS)
def disagreements(request: StudyRequest, prompt: str) -> HttpResponse:
    found = queries.prompt_named(request.study, prompt)
    shown, withheld = trials.open_disagreements(actor=request.user, study=request.study, prompt=found)
    return show(request, "disagreements", prompt=found, disagreements=shown, withheld=withheld)


@study_page(*RESULTS)
def failures(request: StudyRequest, prompt: str) -> HttpResponse:
    found = queries.prompt_named(request.study, prompt)
    calls = queries.failed_calls(found).order_by("failure", "pk")
    rows = calls.values_list("text_version__report__public_id", "failure")
    listed = Paginator(rows, _FAILURES_A_PAGE).get_page(request.GET.get("page"))
    return show(request, "prompt_failures", prompt=found, listed=listed, sentences=SENTENCES)


@study_page(Role.LEAD, methods=POST)
def consent(request: StudyRequest, prompt: str) -> HttpResponse:
    found, given = queries.prompt_named(request.study, prompt), request.POST.get("consent") == "true"
    prompts.set_consent(actor=request.user, study=request.study, endpoint=found.endpoint, given=given)
    return go_to(request, "prompt", found.name)


@study_page(Role.LEAD, methods=POST)
def stop(request: StudyRequest, prompt: str) -> HttpResponse:
    found = queries.prompt_named(request.study, prompt)
    prompts.stop_prompt(actor=request.user, study=request.study, prompt=found)
    messages.success(
        request, f"Nothing more is sent with {found.name}. Choose the model that readers get instead."
    )
    return go_to(request, "models")


urlpatterns = [
    path("models/prompts/", prompt_list, name="prompts"),
    path("models/prompts/<slug:prompt>/", prompt_page, name="prompt"),
    path("models/prompts/<slug:prompt>/disagreements/", disagreements, name="prompt-disagreements"),
    path("models/prompts/<slug:prompt>/failures/", failures, name="prompt-failures"),
    path("models/prompts/<slug:prompt>/consent/", consent, name="prompt-consent"),
    path("models/prompts/<slug:prompt>/stop/", stop, name="prompt-stop"),
]
