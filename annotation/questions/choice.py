"""One label out of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.questions.base import BadAnswer, BadSetting, Question, Summary
from annotation.questions.multiple import Multiple
from annotation.questions.variables import Variable


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    ordinal: bool = False

    kind = "choice"
    caption = "Choose one"
    settings = ("ordinal",)
    fewest_labels = 2
    categorical = True

    def check(self) -> None:
        if not isinstance(self.ordinal, bool):
            raise BadSetting("must have ordinal set to true or false")

    def encode(self, value: object) -> str:
        codes = ", ".join(self.names)
        if not isinstance(value, str):
            raise BadAnswer(f"The answer to “{self.title}” must be a string, one of these codes: {codes}.")
        if (code := value.strip()) not in self.names:
            raise BadAnswer(f"“{value}” is not a label of “{self.title}”. Its codes are: {codes}.")
        return code

    def store(self, value: str) -> str:
        return value

    def decode(self, label: str) -> str:
        return label

    def parse(self, cell: str, code_of: Callable[[str], str]) -> str:
        return code_of(cell)

    def json_schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.names)}

    @property
    def how_to_answer(self) -> str:
        return "Answer with one of these codes:"

    def display(self, label: str) -> str:
        return self.names[label]

    def whole(self) -> Variable:
        return Variable(self.key, self.title, labels=self.names, ordered=self.ordinal)

    def variables(self) -> list[Variable]:
        return [self.whole()]

    def summaries(self) -> dict[str, Summary]:
        """Labels have a worst only if they are in order, or are coded 0 and 1."""
        ranks = list(self.names) if self.ordinal else ["0", "1"] if self.names.keys() == {"0", "1"} else []
        ticks = Multiple(key=self.key, title=self.title, names=self.names)
        found = {"worst": Summary(self, lambda codes: max(codes, key=ranks.index))} if ranks else {}
        return {**found, "any": Summary(ticks, lambda codes: [code for code in self.names if code in codes])}

    def codes(self, label: str) -> Sequence[str]:
        return (label,)

    def gap(self, labels: Sequence[str]) -> int:
        codes = list(self.names)
        ranks = [codes.index(label) for label in labels] or [0]
        steps = max(ranks) - min(ranks)
        return steps if self.ordinal else min(steps, 1)
