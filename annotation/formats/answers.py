"""What the label readers share: the scheme as they need it, and the row that they yield."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.formats.errors import BadValue
from annotation.formats.table import EMPTY_LIST, NULL, column_key, value_of
from annotation.questions import BadAnswer, Question
from annotation.questions.choice import Choice

LATER_ROUND = "a reading is not from the first round"

_WHOLE_NUMBER = re.compile(r"\+?0*(\d+)(?:[.,]0+)?")
_YES = ("yes", "y", "true", "t", "present", "positive")
_NO = ("no", "n", "false", "f", "absent", "negative")


def _plain(value: str) -> str:
    # Spreadsheets and pandas turn the code 01 into 1, and 1 into 1.0.
    value = " ".join(unicodedata.normalize("NFKC", value).casefold().split()).rstrip(".\0")
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(value)) else value


@dataclass(frozen=True)
class TaskLabels:
    key: str
    title: str
    labels: Mapping[str, str]  # code to name
    # Left out for a plain choice among `labels`.
    asks: Question | None = None

    @cached_property
    def question(self) -> Question:
        return self.asks or Choice(key=self.key, title=self.title, names=self.labels)

    @cached_property
    def _codes(self) -> dict[str, str]:
        spellings: dict[str, str] = {}
        for code, name in self.labels.items():
            joined = (f"{code}{joint}{name}" for joint in (", ", " - ", " = ", "=", ": ", ". "))
            spellings |= {_plain(form): code for form in (name, f"{name} ({code})", *joined)}
        spellings |= {_plain(code): code for code in self.labels}
        return self._yes_and_no(spellings) | spellings

    def _yes_and_no(self, spellings: Mapping[str, str]) -> dict[str, str]:
        """Other ways to say yes and no, for a task that has one label for each."""
        # A code such as T or F may stand for something else, so only whole words count.
        codes = [{spellings[w] for w in words if w in spellings and len(w) > 1} for words in (_YES, _NO)]
        if any(len(found) != 1 for found in codes):
            return {}
        (yes,), (no,) = codes
        numbers = {} if any(spelling.lstrip("-").isdigit() for spelling in spellings) else {"1": yes, "0": no}
        return dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, no) | numbers

    def code_of(self, cell: str) -> str:
        """The code that a cell gives by code or by name, in any case. A blank gives ""."""
        if cell.strip() in self.labels:
            return cell.strip()
        if (code := self._codes.get(_plain(cell), self._codes.get(_plain(value_of(cell))))) is not None:
            return code
        # "None" may well be meant as an answer, so it is not taken for a blank.
        if not value_of(cell) and _plain(cell) != "none":
            return ""
        allowed = ", ".join(f"{code} ({name})" for code, name in self.labels.items())
        raise BadValue(f"it has an unknown label for “{self.title}”; the labels are {allowed}")

    def answer_in(self, cell: str) -> str:
        """The label to store for a cell's answer, whatever the kind of question. A blank gives ""."""
        question = self.question
        if question.categorical:
            return self.code_of(cell)
        if cell is (EMPTY_LIST if question.takes_several else NULL):
            return question.store([] if question.takes_several else None)
        words = _unwrapped(cell.replace("\0", "").strip())
        if not value_of(words) and _plain(words) != "none" and not self._known_code(words):
            return ""
        try:
            return question.encode(
                question.parse(value_of(words) if words.startswith('="') else words, self._known_code)
            )
        except BadAnswer as error:
            raise BadValue(
                f"its answer to “{self.title}” cannot be taken. {str(error).rstrip('.')}"
            ) from None

    def answer_of(self, parts: Sequence[str]) -> str:
        """The same for an answer that comes in parts, as ticked boxes do."""
        if not self.question.categorical:
            return self.answer_in("\n".join(parts) or EMPTY_LIST)
        codes = set(map(self.code_of, parts)) - {""}
        if len(codes) > 1:
            raise BadValue(f"it has several choices for “{self.title}”, which takes one")
        return min(codes, default="")

    def _known_code(self, words: str) -> str:
        return words.strip() if words.strip() in self.labels else self._codes.get(_plain(words), "")

    def accepts(self, cell: str) -> bool:
        try:
            self.answer_in(cell)
        except BadValue:
            return False
        return True


def _unwrapped(cell: str) -> str:
    """What Label Studio's tables hold as {"choices": [...]}, {"text": [...]} or [{"number": 7}], in lines."""
    if not cell.startswith(('{"', '[{"')):
        return cell
    try:
        found = json.loads(cell, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return cell
    values = found if isinstance(found, list) else [found]
    parts = [parts_of(value) if isinstance(value, dict) else None for value in values]
    return cell if None in parts else "\n".join(part for each in parts for part in each or ()) or "[]"


def parts_of(value: Mapping[str, object]) -> list[str] | None:
    """The answer in the value of a Label Studio result, unless that is about a span or of another type."""
    for name in () if "start" in value else ("choices", "number", "rating", "text"):
        if isinstance(given := value.get(name), list | str):
            return [
                part.strip()
                for part in (given if isinstance(given, list) else [given])
                if isinstance(part, str)
            ]
    return None


def seconds_in(cell: str) -> float | None:
    try:
        seconds = float(cell)
    except ValueError:
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None


def task_named(tasks: Sequence[TaskLabels], name: str) -> TaskLabels | None:
    key = column_key(name)
    by_key = (task for task in tasks if column_key(task.key) == key)
    by_title = (task for task in tasks if column_key(task.title) == key)
    return next(by_key, None) or next(by_title, None)


@dataclass(frozen=True, slots=True, repr=False)
class Answers:
    """One person's answers for one report. With no annotator they are final labels."""

    report: str  # a source id, or one of our public ids
    annotator: str
    codes: Mapping[str, str]  # stored labels, by task key
    file: str
    row: int
    assisted: bool = False
    seconds: float | None = None
    sites: tuple[str, ...] = ()  # its cells in columns that may name the hospital
