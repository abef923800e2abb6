"""The scheme editor. Its script keeps the draft, and sends it here to be previewed or saved."""

import hashlib
import json
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.core.errors import Conflict, Invalid
from annotation.jobs import study_wide
from annotation.models import Role, Study, Task
from annotation.questions import KINDS
from annotation.questions.conditions import in_words
from annotation.reading import desk
from annotation.schemes import MAX_TASKS, PLACEHOLDER, check_tasks, drafts
from annotation.schemes.sources import left_out_sentences, names_in, read_scheme
from annotation.studies.scheme_changes import update_scheme
from annotation.web.pages import GET_POST, POST, StudyRequest, go_to, study_page


def _saved(study: Study) -> list[dict[str, Any]]:
    """The study's tasks, or none while it has only the placeholder, which the first question replaces."""
    tasks = [task.as_dict() for task in study.scheme.values()]
    if tasks == [PLACEHOLDER]:
        [only] = study.scheme.values()
        return tasks if only.answers.exists() or only.rulings.exists() else []
    return tasks


def _codes(saved: list[dict[str, Any]]) -> dict[str, list[str]]:
    return {task["key"]: [label["code"] for label in task["labels"]] for task in saved}


def _checked(tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """As `check_tasks`, in the words of this page."""
    for number, task in enumerate(tasks, 1):
        if not task["title"].strip():
            raise Invalid(f"Question {number} needs its wording.")
        if "show_if" in task and not task["show_if"]["labels"]:
            raise Invalid(f"Tick the answers after which question {number} is asked.")
    if not 1 <= len(tasks) <= MAX_TASKS:
        raise Invalid(f"A study needs 1 to {MAX_TASKS} questions.")
    return check_tasks(tasks)


@study_page(Role.LEAD, methods=GET_POST)
def scheme(request: StudyRequest) -> HttpResponse:
    saved = _saved(request.study)
    version = hashlib.sha256(json.dumps(saved, sort_keys=True).encode()).hexdigest()
    based_on = request.POST.get("version", version)
    draft, error = drafts.draft_of(saved), ""
    if request.method == "POST":
        draft = drafts.parse(request.POST.get("draft", ""))
        try:
            if "add" in request.POST:
                draft = _with_file(request, draft)
            elif based_on != version:
                based_on = version
                raise Conflict(
                    "The questions were changed elsewhere while this page was open. Save again to replace "
                    "that change, or open the page anew to see it."
                )
            else:
                return _save(request, _checked(drafts.tasks_of(draft, _codes(saved))))
        except (Invalid, Conflict) as refusal:
            error = str(refusal)
    kinds = {name: {"settings": kind.settings, "labels": kind.fewest_labels} for name, kind in KINDS.items()}
    context = {
        "error": error,
        "version": based_on,
        "kinds": {name: kind.caption for name, kind in KINDS.items()},
        "script_data": {"draft": draft, "saved": _codes(saved), "kinds": kinds},
    }
    return render(request, "studies/scheme.html", context)


def _save(request: StudyRequest, tasks: list[dict[str, Any]]) -> HttpResponse:
    update_scheme(actor=request.user, study=request.study, tasks=tasks)
    messages.success(request, "The questions are saved.")
    if study_wide.unfinished(request.study):
        messages.info(request, study_wide.UNDER_WAY)
    return go_to(request, "scheme")


def _with_file(request: StudyRequest, draft: drafts.Draft) -> drafts.Draft:
    if (file := request.FILES.get("file")) is None:
        raise Invalid("Choose the file first.")
    found = read_scheme(str(file.name), file, names_in(request.POST.get("only", "")))
    if len(draft) + len(found.tasks) > MAX_TASKS:
        raise Invalid(f"The file has {len(found.tasks)} questions, and a study may have {MAX_TASKS} in all.")
    if repeated := {task["key"] for task in found.tasks} & {task["key"] for task in draft}:
        raise Invalid(f"The study already has these questions of the file: {', '.join(sorted(repeated))}.")
    messages.info(request, f"Questions added: {len(found.tasks)}. Check them, then save the questions.")
    for sentence in left_out_sentences(found):
        messages.warning(request, sentence)
    if noted := ", ".join(found.task_guidelines):
        messages.warning(request, f"The file's notes on {noted} are not added. Copy them to the guideline.")
    return draft + drafts.draft_of(found.tasks, len(draft))


@study_page(Role.LEAD, methods=POST)
def preview(request: StudyRequest) -> HttpResponse:
    """The reading form for the questions that are finished, and what keeps the draft from being saved."""
    tasks = drafts.tasks_of(drafts.parse(request.POST.get("draft", "")), _codes(_saved(request.study)))
    problem = ""
    try:
        shown = _checked(tasks)
    except Invalid as refusal:
        problem, shown = str(refusal) if tasks else "", _finished(tasks)
    unsaved = Study()
    unsaved.scheme = {task["key"]: Task(**Task.fields_of(task)) for task in shown}
    questions = desk.questions(unsaved, list(unsaved.scheme))
    context = {
        "problem": problem,
        "questions": [(each, in_words(unsaved.questions, each.task.key)) for each in questions],
    }
    return render(request, "studies/scheme_preview.html", context)


def _finished(tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each task that is sound together with those kept before it."""
    kept: list[dict[str, Any]] = []
    for task in tasks[:MAX_TASKS]:
        try:
            kept = check_tasks([*kept, task])
        except Invalid:
            continue
    return kept


urlpatterns = [
    path("scheme/", scheme, name="scheme"),
    path("scheme/preview/", preview, name="scheme-preview"),
]
