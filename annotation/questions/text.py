"""A few words, or null where the report does not state them."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotation.questions.base import NOT_STATED, BadAnswer, Question

MAX_LENGTH = 200
# "5 mm" is "5mm", but "a symmetric" is not "asymmetric".
_PIECES = re.compile(r"\d+|[^\W\d]+|\S")


@dataclass(frozen=True, kw_only=True)
class Text(Question):
    kind = "text"
    caption = "A few words"
    may_identify = True

    def encode(self, value: object) -> str:
        if isinstance(value, str):
            value = " ".join(value.replace("\0", "").split())
        if value is not None and not (isinstance(value, str) and value):
            raise BadAnswer(f"The answer to “{self.title}” must be some text, or null for “not stated”.")
        if value and len(value) > MAX_LENGTH:
            raise BadAnswer(f"“{self.title}” may have {MAX_LENGTH} characters at most.")
        return self.store(value)

    def store(self, value: str | None) -> str:
        return json.dumps(value, ensure_ascii=False)

    def decode(self, label: str) -> str | None:
        value: str | None = json.loads(label)
        return value

    def parse(self, cell: str, code_of: Callable[[str], str]) -> str | None:
        return None if cell.casefold() == NOT_STATED else cell

    def json_schema(self) -> dict[str, Any]:
        return {"type": ["string", "null"], "minLength": 1, "maxLength": MAX_LENGTH}

    @property
    def how_to_answer(self) -> str:
        return "Answer in a few words, or null if it is not stated."

    def display(self, label: str) -> str:
        return self.decode(label) or "Not stated"

    def compared_as(self, label: str) -> tuple[str, ...]:
        return tuple(_PIECES.findall(unicodedata.normalize("NFC", self.decode(label) or "").casefold()))
