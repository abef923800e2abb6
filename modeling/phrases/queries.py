"""What a study's rules are made of."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from annotation.core.errors import Invalid
from annotation.models import Study, Task
from annotation.schemes import check_tasks
from annotation.text.phrases import phrase_problem
from modeling.core.examples import as_choices
from modeling.ml.rulebook import STARTERS, Rulebook
from modeling.models import Workbench
from modeling.versions.queries import active_version

# By label code.
Phrases = Mapping[str, Sequence[str]]


def with_phrases(task: Task, phrases: Phrases) -> dict[str, Any]:
    """The task, in its stored shape, with these phrases in place of its own."""
    for code in sorted(phrases.keys() - task.names.keys()):
        raise Invalid(f"“{task.title}” has no label {code}. Its labels are: {', '.join(task.names)}.", code)
    for code, listed in phrases.items():
        for problem in filter(None, (phrase_problem(" ".join(phrase.split())) for phrase in listed)):
            raise Invalid(problem, code)
    labels = [{**label, "phrases": list(phrases.get(label["code"], ()))} for label in task.labels]
    # It is checked by itself, so without its condition, which names another task.
    [checked] = check_tasks([{**task.as_dict(), "labels": labels, "show_if": None}])
    return {**task.as_dict(), "labels": checked["labels"]}


def tasks_with_a_starter(study: Study) -> list[str]:
    """The keys of the tasks that the built-in scheme's starter rules can answer."""
    if study.built_in_scheme not in STARTERS:
        return []
    bare = [with_phrases(task, {}) for task in study.scheme.values() if task.question.categorical]
    return [task.key for task in Rulebook.of(bare, study.built_in_scheme).tasks]


def rulebook_for(
    study: Study, tasks: Iterable[Mapping[str, Any]], starter_tasks: Collection[str]
) -> Rulebook:
    """The rules of these tasks: their phrases and, for those that are named, the starter rules."""
    tasks = [choice for task in tasks for choice in as_choices(task)]
    starter = study.built_in_scheme if study.built_in_scheme in STARTERS else ""
    started = Rulebook.of([task for task in tasks if task["key"] in starter_tasks], starter)
    plain = Rulebook.of([task for task in tasks if task["key"] not in starter_tasks])
    ruled = {task.key: task for task in (*started.tasks, *plain.tasks)}
    return Rulebook(
        tuple(ruled[task["key"]] for task in tasks if task["key"] in ruled),
        {**started.defaults, **plain.defaults},
        (*started.findings, *plain.findings),
    )


def lagging(study: Study) -> str:
    """If the active version was trained on other rules than the study has now, a sentence that says so."""
    active, rules = active_version(study), Workbench.of(study).current_rules_id
    if active is None or not active.trained_here or active.built_on_id == rules:
        return ""
    return (
        f"The rules have changed since {active.title} was trained, and readers still get its suggestions. "
        "The next training will take up the change."
    )


def describe(study: Study) -> dict[str, Any]:
    """The study's rules as the REST route and the command give them."""
    workbench, started = Workbench.of(study), tasks_with_a_starter(study)
    return {
        "on": workbench.current_rules_id is not None,
        "tasks": {
            key: {"phrases": task.phrases, "starter": key in started and key in workbench.starter_tasks}
            for key, task in study.scheme.items()
        },
    }
