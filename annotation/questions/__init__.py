"""The kinds of question, free of Django. Nothing outside this package asks which kind a question has.

An answer has two forms. Its *value* is what JSON carries: a code, a list of codes, a number, a text or null.
Its *label* is the one string that the database stores for that value. `Question` turns each into the other,
and compares, displays and exports answers.

To add a kind, subclass `Question` in a file of its own, list it in `KINDS`, and give it a template in
`templates/desk/questions/`.
"""

from collections.abc import Mapping
from typing import Any

from annotation.questions.base import BadAnswer, BadSetting, Condition, Question, Value, Values
from annotation.questions.choice import Choice
from annotation.questions.multiple import Multiple
from annotation.questions.number import Number
from annotation.questions.text import Text

__all__ = [
    "DEFAULT_KIND",
    "KINDS",
    "BadAnswer",
    "BadSetting",
    "Condition",
    "Question",
    "Value",
    "Values",
    "question_of",
]

KINDS: dict[str, type[Question]] = {kind.kind: kind for kind in (Choice, Multiple, Number, Text)}
DEFAULT_KIND = Choice.kind


def question_of(task: Mapping[str, Any]) -> Question:
    """The question for one task of a checked scheme."""
    kind, show_if = KINDS[task.get("kind", DEFAULT_KIND)], task.get("show_if")
    return kind(
        key=task["key"],
        title=task["title"],
        names={label["code"]: label["name"] for label in task.get("labels", ())},
        show_if=Condition(show_if["task"], tuple(show_if["labels"])) if show_if else None,
        **{name: task[name] for name in kind.settings if name in task},
    )
