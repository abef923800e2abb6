"""REDCap's branching logic, as the condition of a question where it can be one."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from annotation.questions import Condition, Question
from annotation.questions.conditions import Questions, ancestors

_COMPARISON = re.compile(
    r"""\[(?P<field>\w+)(?:\((?P<tick>[^()\[\]]+)\))?\]\s*(?P<sign><>|!=|<=|>=|==?|<|>)\s*
        (?P<value>'[^']*'|"[^"]*"|-?\d+(?:\.\d+)?)""",
    re.VERBOSE,
)
_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("<>", "!="), operator.ne),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LONGEST = 5000
_TOO_RICH = "its branching logic does more than compare answers"
_SEVERAL = "its branching logic rests on more than one answer"

# By question, the labels of which one must be given. Every entry must hold.
Needs = dict[str, set[str]]


class NotCarried(Exception):
    """Why a field cannot become a question. The message speaks of the field as "it"."""


def fields_in(logic: str) -> set[str]:
    return {found["field"].lower() for found in _COMPARISON.finditer(logic[:_LONGEST])}


def condition_of(logic: str, questions: Questions) -> Condition:
    """The condition that shows a question exactly when REDCap would, given the questions carried so far."""
    if len(logic) > _LONGEST:
        raise NotCarried(_TOO_RICH)
    logic = re.sub(r"(?m)^\s*(?:#|//).*$", "", logic)
    comparisons = iter(list(_COMPARISON.finditer(logic)))
    # With a name in place of each comparison, the rest is Python, which binds "and" tighter as REDCap does.
    outline = _COMPARISON.sub(" _ ", logic).lower().replace("&&", " and ").replace("||", " or ")

    def needs_of(node: ast.expr) -> Needs:
        if not isinstance(node, ast.BoolOp):
            if not isinstance(node, ast.Name) or (comparison := next(comparisons, None)) is None:
                raise NotCarried(_TOO_RICH)
            return _compared(comparison, questions)
        parts = [needs_of(value) for value in node.values]
        return _either(parts) if isinstance(node.op, ast.Or) else _all(parts, questions)

    if not re.fullmatch(r"(?:[\s()]|\b(?:_|and|or)\b)+", outline):
        raise NotCarried(_TOO_RICH)
    try:
        needs = needs_of(ast.parse(" ".join(outline.split()), mode="eval").body)
    except SyntaxError:
        raise NotCarried(_TOO_RICH) from None
    # REDCap users often repeat the conditions of the parent, which here follow from it.
    parent = max(needs, key=lambda key: len(list(ancestors(questions, key))))
    chain = (questions[key].show_if for key in (parent, *ancestors(questions, parent)))
    implied = {each.task for each in chain if each and needs.get(each.task, set()) >= set(each.labels)}
    if needs.keys() - implied != {parent}:
        raise NotCarried(_SEVERAL)
    if not needs[parent]:
        raise NotCarried("its branching logic can never be true")
    return Condition(parent, tuple(code for code in questions[parent].names if code in needs[parent]))


def _either(parts: list[Needs]) -> Needs:
    if len(keys := {key for part in parts for key in part}) > 1:
        raise NotCarried(_SEVERAL)
    return {key: {code for part in parts for code in part[key]} for key in keys}


def _all(parts: list[Needs], questions: Questions) -> Needs:
    needs: Needs = {}
    for key, codes in (item for part in parts for item in part.items()):
        if key in needs and not questions[key].categorical:
            raise NotCarried(_SEVERAL)
        needs[key] = needs.get(key, codes) & codes
    return needs


def _compared(comparison: re.Match[str], questions: Questions) -> Needs:
    key, tick, value = comparison["field"].lower(), comparison["tick"], comparison["value"].strip("'\"")
    if key not in questions:
        raise NotCarried(f"it depends on {key}, which is not carried")
    parent: Question = questions[key]
    if not parent.names:
        raise NotCarried(f"it depends on {key}, which is not a choice")
    if bool(tick) == parent.categorical:
        raise NotCarried(_TOO_RICH)

    def holds(answer: str) -> bool:
        compare = _SIGNS[comparison["sign"]]
        if _NUMBER.fullmatch(answer) and _NUMBER.fullmatch(value):
            return compare(float(answer), float(value))
        return compare in (operator.eq, operator.ne) and compare(answer, value)

    if tick:
        if holds("0"):
            raise NotCarried(f"it is shown when a box of {key} is not ticked")
        return {key: {code for code in parent.names if code.lower() == tick.lower() and holds("1")}}
    if parent.show_if and holds(""):
        raise NotCarried(f"it is also shown when {key} is not asked")
    return {key: set(filter(holds, parent.names))}
