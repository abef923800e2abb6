"""The Phrases page: one task's phrases, beside what they match."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.http import urlencode

from annotation.agreement.queries import task_named
from annotation.core.errors import Invalid
from annotation.models import Role, Task
from annotation.web.pages import (
    GET_POST,
    POST,
    StudyRequest,
    chose_to_unblind,
    errors_into,
    posted,
    study_page,
)
from modeling.core.examples import target_named
from modeling.core.pages import entries, show
from modeling.models import Workbench
from modeling.phrases.preview import preview_rules
from modeling.phrases.queries import lagging, tasks_with_a_starter
from modeling.phrases.services import Edit, edit_rules, switch_rules


class PhrasesForm(forms.Form):
    def __init__(self, request: StudyRequest, task: Task) -> None:
        super().__init__(posted(request))
        self.task, self.saved = task, task.phrases
        if task.key in tasks_with_a_starter(request.study):
            self.fields["starter"] = forms.BooleanField(
                label="Use the starter rules",
                help_text="They follow the built-in guideline. Your phrases add to them.",
                required=False,
                initial=task.key in Workbench.of(request.study).starter_tasks,
            )
        for place, (code, name) in enumerate(task.names.items()):
            saved = self.saved.get(code, ())
            self.fields[f"label-{place}"] = forms.CharField(
                label=f"Phrases for “{name}”",
                required=False,
                initial="\n".join(saved),
                widget=forms.Textarea({"rows": min(len(saved), 10) + 2, "spellcheck": "false"}),
            )

    def edit(self) -> Edit:
        """What was entered or, on an unbound form, what is saved."""
        phrases = {
            code: _phrases_in(self[f"label-{place}"].value() or "", self.saved.get(code, ()))
            for place, code in enumerate(self.task.names)
        }
        return Edit(phrases, bool("starter" in self.fields and self["starter"].value()))


def _phrases_in(typed: str, saved: Sequence[str]) -> list[str]:
    """Split typed phrases at line breaks and commas, except a comma within a phrase that is already saved."""
    lines = (line.strip() for line in typed.splitlines())
    return [phrase for line in lines for phrase in ([line] if line in saved else entries(line))]


def _chosen_task(request: StudyRequest) -> Task:
    return task_named(request.study, request.GET.get("task") or target_named(request.study).question.key)


def _matches(request: StudyRequest, form: PhrasesForm) -> dict[str, Any]:
    edit = form.edit()
    try:
        found = preview_rules(
            actor=request.user,
            study=request.study,
            task=form.task,
            phrases=edit.phrases or {},
            starter=bool(edit.starter),
            unblind=chose_to_unblind(request),
        )
    except Invalid as refusal:
        return {"task": form.task, "problem": str(refusal)}
    return {"task": form.task, "preview": found}


@study_page(Role.LEAD, methods=GET_POST)
def phrases(request: StudyRequest) -> HttpResponse:
    study, form = request.study, PhrasesForm(request, _chosen_task(request))
    if form.is_valid() and "save" in request.POST:
        with errors_into(form):
            edit_rules(actor=request.user, study=study, edits={form.task.key: form.edit()})
            messages.success(request, f"The phrases for “{form.task.title}” are saved.")
            return _back(request)
    workbench = Workbench.of(study)
    return show(
        request,
        "phrases",
        form=form,
        rules=workbench.current_rules,
        can_turn_on=workbench.rules_off or bool(tasks_with_a_starter(study)),
        lagging=lagging(study),
        **_matches(request, form),
    )


@study_page(Role.LEAD, methods=POST)
def matches(request: StudyRequest) -> HttpResponse:
    """The right half of the page, as the lead types. It is a POST so that no phrase reaches a log."""
    return show(request, "phrases_matches", **_matches(request, PhrasesForm(request, _chosen_task(request))))


@study_page(Role.LEAD, methods=POST)
def switch(request: StudyRequest) -> HttpResponse:
    on = request.POST.get("on") == "true"
    switch_rules(actor=request.user, study=request.study, on=on)
    messages.success(request, "The rules are on." if on else "The rules are off. Your phrases are kept.")
    return _back(request)


def _back(request: StudyRequest) -> HttpResponse:
    query = urlencode({"task": _chosen_task(request).key})
    return redirect(f"{reverse('phrases', args=[request.study.slug])}?{query}")


urlpatterns = [
    path("models/phrases/", phrases, name="phrases"),
    path("models/phrases/matches/", matches, name="phrases-matches"),
    path("models/phrases/switch/", switch, name="phrases-switch"),
]
