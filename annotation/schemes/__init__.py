"""Schemes: the tasks asked of each report. The built-in ones are data files beside this module."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple

from annotation.core.errors import Invalid
from annotation.formats.decoding import decode
from annotation.formats.errors import BadValue
from annotation.formats.table import column_key
from annotation.questions import DEFAULT_KIND, KINDS, BadSetting, question_of
from annotation.questions.conditions import ancestors
from annotation.text.phrases import MAX_PHRASES, phrase_problem

BUILT_IN = {"head-ct": "Head CT: severity and four acute findings", "ams": "Altered mental status"}
MAX_TASKS = 50
MAX_LABELS = 50
MAX_FILE_BYTES = 1024 * 1024
# Task keys are column names in imports and exports, beside these, and are compared as columns are.
RESERVED_KEYS = {
    *("id", "source_id", "patient", "split", "text", "text_version", "annotator", "round", "round_kind"),
    *("assisted", "unsure", "seconds", "guideline_version", "retired"),
}
# A study must have a task, so this one stands in until the lead has written their own.
PLACEHOLDER: dict[str, Any] = {
    "key": "finding",
    "title": "Finding",
    "ordinal": False,
    "labels": [{"code": "0", "name": "Absent"}, {"code": "1", "name": "Present"}],
}


class LeftOut(NamedTuple):
    """A field of a REDCap data dictionary that did not become a question."""

    field: str
    cause: str


@dataclass(frozen=True)
class Scheme:
    """Each task is `{"key", "title", "ordinal", "labels": [{"code", "name"}]}`. Labels may add "phrases".

    A task has "show_if" if it is conditional, and "kind" and that kind's settings unless it is a choice.
    """

    tasks: list[dict[str, Any]]
    built_in: str = ""
    guideline: str = ""
    task_guidelines: dict[str, str] = field(default_factory=dict)
    icd_codes: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


def built_in(name: str) -> Scheme:
    document = tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
    return _from_document(document, built_in=name)


def from_file(name: str, content: bytes) -> Scheme:
    try:
        if len(content) > MAX_FILE_BYTES:
            raise Invalid("a scheme file may be 1 MB at most.")
        return _from_document(tomllib.loads(re.sub(r"\r\n?", "\n", decode(content))))
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"{name} is not valid TOML: {error}.", "scheme") from None
    except (Invalid, BadValue) as error:
        raise Invalid(f"{name}: {error}", "scheme") from None


def _from_document(document: dict[str, Any], built_in: str = "") -> Scheme:
    tasks = check_tasks(document.get("tasks"))
    return Scheme(
        tasks=tasks,
        built_in=built_in,
        guideline=str(document.get("guideline", "")).strip(),
        task_guidelines={
            task["key"]: str(given["guideline"]).strip()
            for task, given in zip(tasks, document["tasks"], strict=True)
            if given.get("guideline")
        },
        icd_codes=tuple(document["icd_codes"]) if built_in and "icd_codes" in document else (),
    )


def check_tasks(tasks: object) -> list[dict[str, Any]]:
    """The tasks in their stored shape, or a refusal that names the first fault."""
    if not isinstance(tasks, list) or not 1 <= len(tasks) <= MAX_TASKS:
        raise Invalid(f"A study needs 1 to {MAX_TASKS} questions, each under [[tasks]] in a file.", "tasks")
    checked = [_check_task(task, number) for number, task in enumerate(tasks, 1)]
    if repeated := _repeated([task["key"] for task in checked], column_key):
        raise Invalid(
            f"Two questions have the key “{repeated}”, case and punctuation aside. Give each its own.",
            "tasks",
        )
    _check_conditions(checked)
    return checked


def _check_conditions(tasks: list[dict[str, Any]]) -> None:
    questions = {task["key"]: question_of(task) for task in tasks}
    for question in questions.values():
        if (condition := question.show_if) is None:
            continue
        depends = f"“{question.title}” depends on"
        if (parent := questions.get(condition.task)) is None:
            raise Invalid(f"{depends} “{condition.task}”, which is not one of the questions.", "tasks")
        if not parent.names:
            raise Invalid(f"{depends} “{parent.title}”, which has no labels to depend on.", "tasks")
        if unknown := [code for code in condition.labels if code not in parent.names]:
            raise Invalid(
                f"{depends} the label “{unknown[0]}”, which “{parent.title}” does not have.", "tasks"
            )
    for key, question in questions.items():
        above = list(islice(ancestors(questions, key), len(questions)))
        if key in above:
            cycle = " → ".join(f"“{questions[each].title}”" for each in [key, *above[: above.index(key) + 1]])
            raise Invalid(f"“{question.title}” depends on itself, in a cycle: {cycle}.", "tasks")


def _check_task(task: object, number: int) -> dict[str, Any]:
    def refuse(problem: str) -> Invalid:
        return Invalid(f"Question {number} {problem}.", "tasks")

    if not isinstance(task, dict):
        raise refuse("must have a key, a title and labels")
    name = task.get("kind", DEFAULT_KIND)
    if not isinstance(name, str) or name not in KINDS:
        raise refuse(f"has an unknown kind; the kinds are {', '.join(KINDS)}")
    kind = KINDS[name]
    takes = [
        "key",
        "title",
        "kind",
        *kind.settings,
        *["labels"] * bool(kind.fewest_labels),
        "show_if",
        "guideline",
    ]
    # The stored shape gives every kind these two, and must pass when it is sent back.
    given = {
        name for name, value in task.items() if (name, value) not in (("ordinal", False), ("labels", []))
    }
    if unknown := sorted(given - set(takes)):
        raise refuse(f"has the unknown setting “{unknown[0]}”; a {name} question takes {', '.join(takes)}")
    key, title = _text(task.get("key")), _text(task.get("title"))
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", key):
        raise refuse(
            "needs a key of up to 40 letters, digits, underscores and hyphens, starting with a letter"
        )
    if column_key(key) in map(column_key, RESERVED_KEYS):
        raise refuse(f"cannot have the key “{key}”, which is the name of a column in exports")
    if not 1 <= len(title) <= 200:
        raise refuse("needs a title of up to 200 characters")
    checked = {
        "key": key,
        "title": title,
        "ordinal": False,
        "labels": _labels(task.get("labels"), kind.fewest_labels, refuse) if kind.fewest_labels else [],
        **({} if name == DEFAULT_KIND else {"kind": name}),
        **{setting: task[setting] for setting in kind.settings if task.get(setting) is not None},
        **_condition(task.get("show_if"), refuse),
    }
    try:
        question_of(checked).check()
    except BadSetting as problem:
        raise refuse(str(problem)) from None
    return checked


def _condition(given: object, refuse: Callable[[str], Invalid]) -> dict[str, Any]:
    if given is None:
        return {}
    if isinstance(given, dict) and set(given) == {"task", "labels"} and isinstance(given["labels"], list):
        parent, codes = _text(given["task"]), list(dict.fromkeys(map(_text, given["labels"])))
        if parent and codes and all(codes):
            return {"show_if": {"task": parent, "labels": codes}}
    raise refuse('needs its condition in the form show_if = { task = "bleed", labels = ["1", "2"] }')


def _labels(labels: object, fewest: int, refuse: Callable[[str], Invalid]) -> list[dict[str, Any]]:
    if not isinstance(labels, list) or not fewest <= len(labels) <= MAX_LABELS:
        raise refuse(f"needs {fewest} to {MAX_LABELS} answers")
    codes = [_text(label.get("code")) if isinstance(label, dict) else "" for label in labels]
    names = [_text(label.get("name")) if isinstance(label, dict) else "" for label in labels]
    if not all(1 <= len(code) <= 40 for code in codes) or not all(1 <= len(name) <= 200 for name in names):
        raise refuse("needs, for each label, a code of up to 40 characters and a name of up to 200")
    if repeated := _repeated(codes) or _repeated(names):
        raise refuse(f"has two labels called “{repeated}”")
    return [
        {"code": code, "name": name, **_phrases(label, name, refuse)}
        for label, code, name in zip(labels, codes, names, strict=True)
    ]


def _phrases(label: dict[str, Any], name: str, refuse: Callable[[str], Invalid]) -> dict[str, list[str]]:
    """A label's checked phrases. A label with none is stored without the key."""
    given = label.get("phrases", [])
    if not isinstance(given, list) or not all(isinstance(phrase, str) for phrase in given):
        raise refuse(f'needs the phrases of “{name}” as a list of texts, such as ["effusion*"]')
    if len(given) > MAX_PHRASES:
        raise refuse(f"has more than {MAX_PHRASES:,} phrases for “{name}”")
    phrases = list(dict.fromkeys(" ".join(phrase.split()) for phrase in given))
    for problem in filter(None, map(phrase_problem, phrases)):
        raise refuse(f"has a bad phrase for “{name}”. {problem.removesuffix('.')}")
    return {"phrases": phrases} if phrases else {}


def _text(value: object) -> str:
    # People write `code = 0` as readily as `code = "0"`.
    usable = isinstance(value, str | int) and not isinstance(value, bool) and "\0" not in str(value)
    return str(value).strip() if usable else ""


def _repeated(values: list[str], fold: Callable[[str], str] = str.casefold) -> str:
    folded = [fold(value) for value in values]
    return next((value for value in values if folded.count(fold(value)) > 1), "")
