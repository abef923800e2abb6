"""A measurement or a count, or null where the report does not state it."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeGuard

from annotation.questions.base import NOT_STATED, BadAnswer, BadSetting, Question, Summary
from annotation.questions.variables import Variable

if TYPE_CHECKING:
    from annotation.stats.arrays import Floats
    from annotation.stats.inputs import TaskData
    from annotation.stats.ratings import Ratings
    from annotation.stats.shapes import Coefficients, Details

# Whole numbers are exact up to here, in JavaScript and in a spreadsheet.
_LARGEST = 10**15
_MAX_UNIT = 20
_NULL = "null"
# The last two are REDCap's codes for missing data.
_UNSTATED = {NOT_STATED, "not reported", "not given", "unknown", "unk", "ni"}
_PLAIN = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?")
_THOUSANDS_SPACE = re.compile(r"(?<=[0-9]) (?=[0-9]{3}(?![0-9]))")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")


@dataclass(frozen=True, kw_only=True)
class Number(Question):
    unit: str = ""
    min: float | None = None
    max: float | None = None
    # Readers who differ by no more than this agree.
    tolerance: float = 0

    kind = "number"
    caption = "A number"
    settings = ("unit", "min", "max", "tolerance")
    cell_type = float
    feature = ("dtype", "float64")

    def check(self) -> None:
        if not isinstance(self.unit, str) or len(self.unit) > _MAX_UNIT or not self.unit.isprintable():
            raise BadSetting(f"needs a unit of up to {_MAX_UNIT} characters")
        if not all(bound is None or _is_number(bound) for bound in (self.min, self.max)):
            raise BadSetting("needs numbers for min and max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise BadSetting("has a min above its max")
        if not _is_number(self.tolerance) or self.tolerance < 0:
            raise BadSetting("needs a tolerance of 0 or more")

    def encode(self, value: object) -> str:
        if value is None:
            return _NULL
        if not _is_number(value):
            raise BadAnswer(
                f"The answer to “{self.title}” must be a number of up to 15 digits, or null for “not stated”."
            )
        if (self.min is not None and value < self.min) or (self.max is not None and value > self.max):
            raise BadAnswer(f"“{self.title}” must be {self.allowed}.")
        return _stored(value)

    def store(self, value: float | None) -> str:
        return _NULL if value is None else _stored(value)

    def decode(self, label: str) -> int | float | None:
        value: int | float | None = json.loads(label)
        return value

    def parse(self, cell: str, code_of: Callable[[str], str]) -> float | None:
        words = " ".join(cell.casefold().replace("\N{MINUS SIGN}", "-").split())
        if words in _UNSTATED:
            return None
        digits = _THOUSANDS_SPACE.sub("", words.removesuffix(self.unit.casefold()).strip())
        plain, grouped = _PLAIN.fullmatch(digits), _GROUPED.fullmatch(digits)
        if plain and grouped:
            raise BadAnswer("Its comma may mark thousands or decimals. Write it without, or with a point.")
        if not plain and not grouped:
            raise BadAnswer(f"It must be a number{f' in {self.unit}' * bool(self.unit)}, or “{NOT_STATED}”.")
        return float(digits.replace(",", "." if plain else ""))

    def json_schema(self) -> dict[str, Any]:
        bounds = {"minimum": self.min, "maximum": self.max}
        return {"type": ["number", "null"], **{name: at for name, at in bounds.items() if at is not None}}

    @property
    def how_to_answer(self) -> str:
        return f"Answer with a number{f' in {self.unit}' * bool(self.unit)}, or null if it is not stated."

    def display(self, label: str) -> str:
        return "Not stated" if label == _NULL else self._with_unit(float(f"{float(label):.15g}"))

    @property
    def allowed(self) -> str:
        """The range in words, or nothing if there is none."""
        if self.min is None:
            return "" if self.max is None else f"{self._with_unit(self.max)} or less"
        if self.max is None:
            return f"{self._with_unit(self.min)} or more"
        return f"from {_stored(self.min)} to {self._with_unit(self.max)}"

    def whole(self) -> Variable:
        return Variable(self.key, self.title, float, unit=self.unit, bounds=(self.min, self.max))

    def summaries(self) -> dict[str, Summary]:
        """Either end may be the worse: a high shift, or a low coma score."""
        return {
            "min": Summary(self, lambda values: min((v for v in values if v is not None), default=None)),
            "max": Summary(self, lambda values: max((v for v in values if v is not None), default=None)),
        }

    def agree(self, first: str, second: str) -> bool:
        return self.consensus([first, second], 2) is not None

    def consensus(self, labels: Sequence[str], needed: int) -> str | None:
        """The mean of the largest group within the tolerance. Two such groups are a tie."""
        if labels.count(_NULL) >= needed:
            return _NULL
        # As decimal fractions, since in binary 1.1 is more than 0.1 away from 1.0.
        values = sorted(Fraction(label) for label in labels if label != _NULL)
        tolerance = Fraction(repr(self.tolerance))
        groups = [[each for each in values if low <= each <= low + tolerance] for low in set(values)]
        size = max(map(len, groups), default=0)
        largest = [group for group in groups if len(group) == size]
        return _stored(float(sum(largest[0]) / size)) if size >= needed and len(largest) == 1 else None

    def coefficients(self, ratings: "Ratings", labels: Sequence[str]) -> "Coefficients":
        from annotation.stats.numbers import number_coefficients

        return number_coefficients(ratings, self._numbers(labels))

    def details(self, task: "TaskData") -> "Details":
        from annotation.stats.numbers import points

        return {"points": points(task.ratings, self._numbers(task.labels)), "unit": self.unit}

    def _numbers(self, labels: Iterable[str]) -> "Floats":
        import numpy as np

        return np.array([np.nan if label == _NULL else float(label) for label in labels])

    def _with_unit(self, value: float) -> str:
        return f"{_stored(value)} {self.unit}".strip()


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST


def _stored(value: float) -> str:
    return repr(int(value) if value == int(value) else value)
