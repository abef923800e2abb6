"""Keyword patterns and ICD codes: baselines that a lead writes rather than trains."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files
from typing import Any, Self

from modeling.ml.errors import ModelError

_KEYWORD_WORD = re.compile(r"[^*]*\w\*?|[^*]+")
_ICD_CODE = re.compile(r"[A-Z0-9][0-9][A-Z0-9]{0,6}\*?")


@dataclass(frozen=True)
class Rules:
    """One task's lists, by label code. Where several labels match, the last in the scheme wins.

    A keyword is a word or phrase, and `*` stands for any ending of a word: `disorient*`.
    An ICD code may end in `*` or `x` to take in the codes beneath it: `R40.x`.
    """

    keywords: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    codes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for keywords in self.keywords.values():
            keyword_pattern(tuple(keywords))
        for codes in self.codes.values():
            code_pattern(tuple(codes))

    @classmethod
    def from_json(cls, values: Mapping[str, Mapping[str, Iterable[str]]]) -> Self:
        keywords, codes = (
            {label: tuple(entries) for label, entries in values.get(kind, {}).items()}
            for kind in ("keywords", "codes")
        )
        return cls(keywords, codes)

    def to_json(self) -> dict[str, Any]:
        return {
            "keywords": {label: list(entries) for label, entries in self.keywords.items()},
            "codes": {label: list(entries) for label, entries in self.codes.items()},
        }


def shipped_rules() -> dict[str, Rules]:
    """The lists that come with the built-in schemes, by task key."""
    lists = tomllib.loads(files(__package__).joinpath("rules.toml").read_text(encoding="utf-8"))
    return {key: Rules.from_json(rules) for key, rules in lists.items()}


@lru_cache(maxsize=256)
def keyword_pattern(keywords: tuple[str, ...]) -> re.Pattern[str]:
    """Compile keywords into a pattern. They are not regular expressions, so no list can hang a search."""
    phrases = []
    for keyword in keywords:
        words = keyword.split()
        if not words or not all(_KEYWORD_WORD.fullmatch(word) for word in words):
            raise ModelError(
                f"The keyword {keyword!r} is not a word or phrase. A * may stand only at the end of a word."
            )
        phrases.append(r"\s+".join(re.escape(word).replace(r"\*", r"\w*+") for word in words))
    return re.compile(rf"(?<!\w)(?:{'|'.join(phrases) or '(?!)'})(?!\w)", re.IGNORECASE)


def plain_code(code: str) -> str:
    return code.strip().upper().replace(".", "")


@lru_cache(maxsize=256)
def code_pattern(codes: tuple[str, ...]) -> re.Pattern[str]:
    """Matches, in full, a code as `plain_code` writes it."""
    plain = [re.sub("X+$", "*", plain_code(code)) for code in codes]
    for code, entry in zip(codes, plain, strict=True):
        if not _ICD_CODE.fullmatch(entry):
            raise ModelError(f"{code!r} is not an ICD code. Write codes as R55, R41.0 or R40.x.")
    return re.compile("|".join(plain).replace("*", ".*") or "(?!)")
