"""The guideline: reading it, seeing what changed, and writing the next version."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotation.jobs import study_wide
from annotation.models import Guideline, Role, Study
from annotation.reading.guidelines import current_guideline, unseen_changes
from annotation.studies import guidelines
from annotation.web.forms import StudyForm
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page


def _markdown_field(label: str, rows: int) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=guidelines.MAX_PART_LENGTH,
        widget=forms.Textarea({"rows": rows}),
    )


class GuidelineForm(StudyForm):
    general = _markdown_field("For every question", 10)
    summary = forms.CharField(label="What changed, in a sentence", max_length=500, required=False)
    changed_tasks = forms.MultipleChoiceField(
        label="Questions whose meaning changes",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Tick none if only the wording changes. Otherwise readers are shown the difference.",
    )
    earlier_answers = forms.ChoiceField(
        label="The earlier answers to those questions",
        choices=Guideline.EarlierAnswers.choices,
        initial=Guideline.EarlierAnswers.KEEP,
        widget=forms.RadioSelect,
        help_text="Retired answers and their rulings stay on record, but never count again.",
    )
    based_on = forms.IntegerField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        self.offer("changed_tasks", [(key, task.title) for key, task in self.study.scheme.items()])
        for key, task in self.study.scheme.items():
            self.fields[f"task:{key}"] = _markdown_field(task.title, 6)

    def task_fields(self) -> list[forms.BoundField]:
        return [self[f"task:{key}"] for key in self.study.scheme]


def _parts(study: Study, guideline: Guideline | None) -> dict[str, tuple[str, str]]:
    """Title and Markdown, by task key; the general part has the empty key."""
    general, by_task = (guideline.general, guideline.by_task) if guideline else ("", {})
    tasks = {key: (task.title, by_task.get(key, "")) for key, task in study.scheme.items()}
    return {"": ("For every question", general), **tasks}


def _differences(study: Study, version: int, guideline: Guideline) -> list[tuple[str, str, str]]:
    before = _parts(study, study.guidelines.filter(version=version).first())
    after = _parts(study, guideline)
    return [(title, before[key][1], text) for key, (title, text) in after.items() if text != before[key][1]]


@study_page()
def show(request: StudyRequest, version: int | None = None) -> HttpResponse:
    study = request.study
    shown = (
        current_guideline(study) if version is None else get_object_or_404(study.guidelines, version=version)
    )
    context = {
        "guideline": shown,
        "parts": [part for part in _parts(study, shown).values() if part[1]],
        "differences": _differences(study, shown.version - 1, shown) if shown.version > 1 else [],
        "versions": study.guidelines.order_by("-version"),
    }
    return render(request, "guidelines/show.html", context)


@study_page(Role.ANNOTATOR, methods=GET_POST)
def changes(request: StudyRequest) -> HttpResponse:
    study, unseen = request.study, unseen_changes(request.membership)
    if (version := request.POST.get("version", "")).isdecimal():
        guidelines.note_seen(actor=request.user, study=study, version=int(version[:9]))
    if version or not unseen:
        return go_to(request, "read")
    current = current_guideline(study)
    context = {
        "guideline": current,
        "unseen": unseen,
        "tasks": [task for key, task in study.scheme.items() if any(key in g.changed_tasks for g in unseen)],
        "differences": _differences(study, unseen[0].version - 1, current),
    }
    return render(request, "guidelines/changes.html", context)


@study_page(Role.LEAD, methods=GET_POST)
def edit(request: StudyRequest) -> HttpResponse:
    study, current = request.study, current_guideline(request.study)
    initial = {f"task:{key}": text for key, text in current.by_task.items()}
    form = GuidelineForm(
        study, posted(request), initial=initial | {"general": current.general, "based_on": current.version}
    )
    if form.is_valid():
        with errors_into(form):
            fields = dict(form.cleaned_data)
            if not fields["changed_tasks"]:
                # The page hides that choice then, and a hidden choice must not count.
                del fields["earlier_answers"]
            by_task = {key: fields.pop(f"task:{key}") for key in study.scheme}
            published = guidelines.publish_guideline(
                actor=request.user, study=study, by_task=by_task, **fields
            )
            messages.success(request, f"Version {published.version} is published.")
            if study_wide.unfinished(request.study):
                messages.info(request, study_wide.UNDER_WAY)
            return go_to(request, "guideline")
    return render(request, "guidelines/edit.html", {"form": form})


urlpatterns = [
    path("guideline/", show, name="guideline"),
    path("guideline/<int:version>/", show, name="guideline-version"),
    path("guideline/changes/", changes, name="guideline-changes"),
    path("guideline/edit/", edit, name="guideline-edit"),
]
