"""Tick all that apply. An empty list is an answer too: none of them does."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from annotation.questions.base import BadAnswer, BadSetting, Question, Summary, Value
from annotation.questions.variables import Variable, no_or_yes

if TYPE_CHECKING:
    from annotation.stats.arrays import Mask
    from annotation.stats.inputs import TaskData
    from annotation.stats.ratings import Ratings
    from annotation.stats.shapes import Coefficients, Details

SEPARATOR = "|"
# PostgreSQL cannot index a longer label.
_MAX_BYTES = 2500


@dataclass(frozen=True, kw_only=True)
class Multiple(Question):
    kind = "multiple"
    caption = "Tick all that apply"
    fewest_labels = 1
    takes_several = True
    feature = ("list", "string")

    def check(self) -> None:
        if any(SEPARATOR in code for code in self.names):
            raise BadSetting(f"cannot have “{SEPARATOR}” in a code, since that separates ticks in a table")
        if any("=" in code for code in self.names):
            raise BadSetting("cannot have “=” in a code, since that ends the question's key in a filter")
        if len(_stored(self.names).encode()) > _MAX_BYTES:
            raise BadSetting("needs shorter codes")

    def encode(self, value: object) -> str:
        codes = ", ".join(self.names)
        if not isinstance(value, list) or not all(isinstance(code, str) for code in value):
            raise BadAnswer(
                f"The answer to “{self.title}” must be a list, [] for none, of these codes: {codes}."
            )
        for code in value:
            if code not in self.names:
                raise BadAnswer(f"“{code}” is not a label of “{self.title}”. Its codes are: {codes}.")
        if len(set(value)) < len(value):
            raise BadAnswer(f"The answer to “{self.title}” lists a code twice.")
        return _stored(value)

    def store(self, value: list[str]) -> str:
        return _stored(value)

    def decode(self, label: str) -> list[str]:
        ticked = self.codes(label)
        return [code for code in self.names if code in ticked]

    def parse(self, cell: str, code_of: Callable[[str], str]) -> list[str]:
        def codes_in(words: str, separators: Sequence[str]) -> list[str]:
            # A label's own name may hold a separator, so words are split only while they are no label.
            if code := code_of(words) or code_of(words := words.strip(" []'\"")):
                return [code]
            if words and not separators:
                allowed = ", ".join(f"{code} ({name})" for code, name in self.names.items())
                raise BadAnswer(f"It has an unknown label. The labels are {allowed}.")
            parts = words.split(separators[0]) if words else []
            return [code for part in parts for code in codes_in(part, separators[1:])]

        if not code_of(cell) and cell.casefold() in ("none", "none of these"):
            return []
        return list(dict.fromkeys(codes_in(cell, ("\n", SEPARATOR, ";", ",", " "))))

    def json_schema(self) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "string", "enum": list(self.names)}}

    @property
    def how_to_answer(self) -> str:
        return "Answer with a list of every code that applies, which may be empty:"

    def display(self, label: str) -> str:
        return ", ".join(self.names[code] for code in self.decode(label)) or "None of these"

    def cell(self, value: Value) -> str:
        assert isinstance(value, list)
        return SEPARATOR.join(value) or self._nothing_ticked

    def whole(self) -> Variable:
        note = f"The codes that were ticked, with {SEPARATOR} between, or else “{self._nothing_ticked}”."
        return Variable(self.key, self.title, labels=self.names, note=note)

    def variables(self) -> list[Variable]:
        def tick(code: str) -> Variable:
            return no_or_yes(
                f"{self.key}_{code}", f"{self.title}: {self.names[code]}", lambda ticks: code in ticks
            )

        return list(map(tick, self.names))

    def summaries(self) -> dict[str, Summary]:
        return {
            "any": Summary(self, lambda sets: [code for code in self.names if any(code in s for s in sets)])
        }

    def codes(self, label: str) -> Sequence[str]:
        ticked: list[str] = json.loads(label)
        return ticked

    def pattern(self, codes: Sequence[str]) -> str:
        return rf"[\[,]({'|'.join(re.escape(_stored([code])[1:-1]) for code in codes)})[,\]]"

    def coefficients(self, ratings: "Ratings", labels: Sequence[str]) -> "Coefficients":
        from annotation.stats.sets import set_coefficients

        return set_coefficients(ratings, self._ticks(labels))

    def details(self, task: "TaskData") -> "Details":
        from annotation.stats.sets import tick_agreement

        return {
            "labels": tick_agreement(task.ratings, self._ticks(task.labels), self.names, task.final_labels)
        }

    def _ticks(self, labels: Iterable[str]) -> "Mask":
        import numpy as np

        rows = [[code in ticked for code in self.names] for ticked in map(self.codes, labels)]
        return np.array(rows, bool).reshape(-1, len(self.names))

    @property
    def _nothing_ticked(self) -> str:
        taken = {word.casefold() for word in (*self.names, *self.names.values())}
        return "[]" if "none" in taken else "none"


def _stored(codes: Iterable[str]) -> str:
    # Sorted by code, so that reordering a scheme's labels changes nothing that is stored.
    return json.dumps(sorted(codes), ensure_ascii=False, separators=(",", ":"))
