"""One label out of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.questions.base import BadAnswer, BadSetting, Question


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
            raise BadAnswer(f"The answer to {self.key} must be a string, one of these codes: {codes}.")
        if (code := value.strip()) not in self.names:
            raise BadAnswer(f"“{value}” is not a label of {self.key}. Its codes are: {codes}.")
        return code

    def store(self, value: str) -> str:
        return value

    def decode(self, label: str) -> str:
        return label

    def parse(self, cell: str, code_of: Callable[[str], str]) -> str:
        return code_of(cell)

    def json_schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.names)}

    def display(self, label: str) -> str:
        return self.names[label]

    def codes(self, label: str) -> Sequence[str]:
        return (label,)

    def gap(self, labels: Sequence[str]) -> int:
        codes = list(self.names)
        ranks = [codes.index(label) for label in labels] or [0]
        steps = max(ranks) - min(ranks)
        return steps if self.ordinal else min(steps, 1)
