"""Questions as classifiers see them: a choice as it is, and each label of a `multiple` as a yes or no.

Other kinds have no target, and are left to language models.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.questions.base import Question
from annotation.questions.conditions import Questions, ruled_out

NO, YES = "0", "1"
# By key, with "label" and perhaps "probabilities", "by_rules", "withheld", "attention" and "evidence".
Suggested = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Target:
    key: str
    title: str
    names: Mapping[str, str]
    question: Question
    # The code of the label whose tick it stands for, or "" for a whole choice.
    tick: str = ""

    def code_in(self, label: str) -> str:
        """Its own label, in a stored answer to its question."""
        if not self.tick:
            return label
        return YES if self.tick in self.question.codes(label) else NO


def targets_of(question: Question) -> list[Target]:
    if question.categorical:
        return [Target(question.key, question.title, question.names, question)]
    return [
        Target(
            f"{question.key}.{code}",
            f"{question.title.rstrip('?:')}: {name}",
            {NO: "No", YES: "Yes"},
            question,
            code,
        )
        for code, name in question.names.items()
    ]


def by_question(questions: Questions, suggested: Suggested) -> dict[str, Mapping[str, Any]]:
    """A model's answers by target, as suggestions by task. What they themselves rule out is left out."""
    joined: dict[str, Mapping[str, Any]] = {}
    for key, question in questions.items():
        if key in suggested:
            joined[key] = suggested[key]
        elif ticks := {
            each.tick: suggested[each.key] for each in targets_of(question) if each.key in suggested
        }:
            joined[key] = _joined(question, ticks)
    # A label that was not answered may yet be ticked, so such a suggestion rules nothing out.
    whole = {
        key: questions[key].store(each["label"]) for key, each in joined.items() if "unanswered" not in each
    }
    out = ruled_out(questions, whole)
    return {key: each for key, each in joined.items() if key not in out}


def _joined(question: Question, ticks: Suggested) -> dict[str, Any]:
    ticked = [code for code, each in ticks.items() if each["label"] == YES]
    chances = {code: each["probabilities"][YES] for code, each in ticks.items() if each.get("probabilities")}
    joined: dict[str, Any] = {"label": ticked, "probabilities": chances}
    joined |= {
        mark: True for mark in ("by_rules", "withheld") if any(each.get(mark) for each in ticks.values())
    }
    if unanswered := [code for code in question.names if code not in ticks]:
        joined["unanswered"] = unanswered
    if evidence := [span for code in ticked for span in ticks[code].get("evidence") or ()]:
        joined["evidence"] = sorted(evidence, key=lambda span: span["start"])
    if attention := ticks[max(ticks, key=lambda code: chances.get(code, 0))].get("attention"):
        joined["attention"] = attention
    return joined


def by_target(questions: Questions, suggested: Suggested) -> dict[str, Mapping[str, Any]]:
    """Suggestions by task, as answers by target."""
    split: dict[str, Mapping[str, Any]] = {}
    for key, each in suggested.items():
        for target in targets_of(questions[key]) if key in questions else ():
            if not target.tick:
                split[key] = each
            elif target.tick not in each.get("unanswered", ()):
                chance = each.get("probabilities", {}).get(target.tick)
                split[target.key] = {
                    "label": YES if target.tick in each["label"] else NO,
                    "probabilities": {} if chance is None else {NO: 1 - chance, YES: chance},
                }
    return split
