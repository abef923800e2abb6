"""Editing a study's tasks and labels."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.text import slugify

from annotation.core.errors import Conflict, Invalid
from annotation.jobs import study_wide
from annotation.models import Role
from annotation.schemes import MAX_TASKS
from annotation.studies.scheme_changes import update_scheme
from annotation.web.pages import GET_POST, StudyRequest, go_to, posted, study_page


class TaskForm(forms.Form):
    title = forms.CharField(label="Question", max_length=200)
    key = forms.CharField(
        max_length=40, required=False, help_text="Its column in exports. Blank makes one from the question."
    )
    labels = forms.CharField(
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line, as “code = name”, such as “0 = Absent”.",
    )
    ordinal = forms.BooleanField(label="The labels are in order, from least to most", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.initial:
            self.fields["key"].widget.attrs["readonly"] = True
            self.fields["key"].help_text = "Its column in exports."

    def task(self) -> dict[str, Any]:
        fields = self.cleaned_data
        lines = [line.partition("=") for line in fields["labels"].splitlines() if line.strip()]
        return {
            "key": fields["key"] or slugify(fields["title"]).replace("-", "_")[:40],
            "title": fields["title"],
            "ordinal": fields["ordinal"],
            "labels": [{"code": code, "name": name or code} for code, _, name in lines],
        }


TaskForms = forms.formset_factory(TaskForm, can_delete=True, can_delete_extra=False, max_num=MAX_TASKS)


@study_page(Role.LEAD, methods=GET_POST)
def scheme(request: StudyRequest) -> HttpResponse:
    initial = [
        {**task.as_dict(), "labels": "\n".join(f"{code} = {name}" for code, name in task.names.items())}
        for task in request.study.scheme.values()
    ]
    task_forms, error = TaskForms(posted(request), initial=initial), ""
    if task_forms.is_valid():
        tasks = [
            form.task() for form in task_forms if form.cleaned_data and not form.cleaned_data.get("DELETE")
        ]
        try:
            update_scheme(actor=request.user, study=request.study, tasks=tasks)
        except (Invalid, Conflict) as refusal:
            error = str(refusal)
        else:
            messages.success(request, "The scheme is saved.")
            if study_wide.unfinished(request.study):
                messages.info(request, study_wide.UNDER_WAY)
            return go_to(request, "scheme")
    return render(request, "studies/scheme.html", {"task_forms": task_forms, "error": error})


urlpatterns = [path("scheme/", scheme, name="scheme")]
