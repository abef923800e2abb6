"""Tick all that apply. An empty list is an answer too: none of them does."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.questions.base import BadAnswer, BadSetting, Question, Value

SEPARATOR = "|"
# PostgreSQL cannot index a longer label.
_MAX_BYTES = 2500


@dataclass(frozen=True, kw_only=True)
class Multiple(Question):
    kind = "multiple"
    caption = "Tick all that apply"
    fewest_labels = 1

    def check(self) -> None:
        if any(SEPARATOR in code for code in self.names):
            raise BadSetting(f"cannot have “{SEPARATOR}” in a code, since that separates ticks in a table")
        if len(_stored(self.names).encode()) > _MAX_BYTES:
            raise BadSetting("needs shorter codes")

    def encode(self, value: object) -> str:
        codes = ", ".join(self.names)
        if not isinstance(value, list) or not all(isinstance(code, str) for code in value):
            raise BadAnswer(f"The answer to {self.key} must be a list, [] for none, of these codes: {codes}.")
        for code in value:
            if code not in self.names:
                raise BadAnswer(f"“{code}” is not a label of {self.key}. Its codes are: {codes}.")
        if len(set(value)) < len(value):
            raise BadAnswer(f"The answer to {self.key} lists a code twice.")
        return _stored(value)

    def decode(self, label: str) -> list[str]:
        ticked = self.codes(label)
        return [code for code in self.names if code in ticked]

    def json_schema(self) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "string", "enum": list(self.names)}}

    def display(self, label: str) -> str:
        return ", ".join(self.names[code] for code in self.decode(label)) or "None of these"

    def cell(self, value: Value) -> str:
        assert isinstance(value, list)
        return SEPARATOR.join(value) or self._nothing_ticked

    def codes(self, label: str) -> Sequence[str]:
        ticked: list[str] = json.loads(label)
        return ticked

    @property
    def _nothing_ticked(self) -> str:
        taken = {word.casefold() for word in (*self.names, *self.names.values())}
        return "[]" if "none" in taken else "none"


def _stored(codes: Iterable[str]) -> str:
    # Sorted by code, so that reordering a scheme's labels changes nothing that is stored.
    return json.dumps(sorted(codes), ensure_ascii=False, separators=(",", ":"))
