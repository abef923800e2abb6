"""Editing a study's tasks and labels."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.text import slugify

from annotation.core.errors import Conflict, Invalid
from annotation.jobs import study_wide
from annotation.models import Role, Task
from annotation.schemes import MAX_TASKS, PLACEHOLDER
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
        if self.initial.get("key"):
            self.fields["key"].widget.attrs["readonly"] = True
            self.fields["key"].help_text = "Its column in exports."

    def clean_labels(self) -> list[dict[str, Any]]:
        saved = {label["code"]: label for label in self.initial.get("saved_labels", ())}
        lines = [line.strip() for line in self.cleaned_data["labels"].splitlines() if line.strip()]
        parsed = [_code_and_name(line, saved) for line in lines]
        if len({code is None for code, _ in parsed if code not in saved}) > 1:
            raise forms.ValidationError(
                "Some of the new labels have “=” after a code, and some do not. Give each a code, as in "
                "“1 = GCS = 15”, so that it is clear where its name begins."
            )
        # A label keeps what this page does not show, such as its phrases.
        return [{**saved.get(code or name, {}), "code": code or name, "name": name} for code, name in parsed]

    def task(self) -> dict[str, Any]:
        fields = self.cleaned_data
        key = fields["key"] or slugify(fields["title"]).replace("-", "_")[:40]
        return {"key": key, **{name: fields[name] for name in ("title", "ordinal", "labels")}}


def _code_and_name(line: str, saved_codes: Iterable[str]) -> tuple[str | None, str]:
    """Split "code = name". A new code is one word, so the “=” of “Shift >= 5 mm” stays in the name."""
    codes = [*map(re.escape, sorted(saved_codes, key=len, reverse=True)), r"[^\s<>=!~]+"]
    found = re.fullmatch(rf"({'|'.join(codes)})\s*=(?![=<>])\s*(.*)", line)
    return (found[1], found[2] or found[1]) if found else (None, line)


TaskForms = forms.formset_factory(TaskForm, can_delete=True, can_delete_extra=False, max_num=MAX_TASKS)


def _initial(task: Task) -> dict[str, Any]:
    lines = "\n".join(f"{code} = {name}" for code, name in task.names.items())
    # The lead's first question replaces the placeholder, so its key comes from their words.
    unwritten = task.as_dict() == PLACEHOLDER and not task.answers.exists() and not task.rulings.exists()
    return {
        **task.as_dict(),
        "key": "" if unwritten else task.key,
        "labels": lines,
        "saved_labels": task.labels,
    }


@study_page(Role.LEAD, methods=GET_POST)
def scheme(request: StudyRequest) -> HttpResponse:
    initial = [_initial(task) for task in request.study.scheme.values()]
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
