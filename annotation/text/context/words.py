"""Tokens as the reader of context compares them: in lower case and in American spelling."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from itertools import chain

from annotation.text import tokens

DATA = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))

# No token can be spelt like these. Each stands for a mark whose meaning depends on what it touches.
JOIN = "<join>"  # a hyphen within a word, or the full stop of an abbreviation; phrases step over it
QUERY = "<query>"  # as in "?bleed"
MINUS = "<minus>"  # as in "-LOC"

_SPELLINGS: dict[str, str] = DATA["spellings"]
_BRITISH = re.compile("|".join(_SPELLINGS))
_ABBREVIATIONS = frozenset(DATA["words"]["abbreviations"])
_MARKS = {"’": "'", "‐": "-", "‑": "-", "–": "-", "—": "-", "−": "-", "•": "-", "·": "-", "\xad": "-"}
_MINUS = re.compile(r"-(?:[a-z]|LOC\b)")
_REMEMBERED_RUNS = 200_000
_LONGEST_REMEMBERED = 64


class _Runs(dict[str, tuple[str, ...]]):
    """The words of each run of characters between spaces, so that most runs are only looked up."""

    def __missing__(self, run: str) -> tuple[str, ...]:
        words = [_word(token) for token in tokens.split(run)]
        padded = ["", *words, ""]
        for place, mark in enumerate(words):
            before, after = padded[place], padded[place + 2]
            is_hyphen = mark == "-" and before.isalnum() and after.isalnum()
            if is_hyphen or (mark == "." and _is_abbreviation(words, place)):
                words[place] = JOIN
            elif mark == "?" and not before.isalnum() and after.isalpha():
                words[place] = QUERY
        if _MINUS.match(run):
            words[0] = MINUS
        if len(self) >= _REMEMBERED_RUNS:
            self.clear()
        if len(run) <= _LONGEST_REMEMBERED:
            self[run] = tuple(words)
        return tuple(words)


def _word(token: str) -> str:
    word = tokens.normalise(token)
    return _MARKS.get(word) or _BRITISH.sub(lambda found: _SPELLINGS[found[0]], word)


def _is_abbreviation(words: list[str], stop: int) -> bool:
    """True of the full stops in "Dr.", "e.g." and "y.o."."""
    before = words[stop - 1] if stop else ""
    if len(before) != 1 or not before.isalpha():
        return before in _ABBREVIATIONS
    return (stop > 1 and words[stop - 2] == JOIN) or (stop + 1 < len(words) and len(words[stop + 1]) == 1)


_look_up = _Runs().__getitem__


def words_of(text: str) -> list[str]:
    """One word for each of `tokens.split(text)`."""
    return list(chain.from_iterable(map(_look_up, text.split())))


def respelt(stem: str) -> list[str]:
    """How words start once respelt, if the stem stops within a British spelling: "oed" gives "edem"."""
    completed = (
        stem[:-length] + american
        for british, american in _SPELLINGS.items()
        for length in range(1, len(british))
        if stem.endswith(british[:length])
    )
    return [each for each in completed if not each.startswith(stem)]


def word_set(name: str) -> frozenset[str]:
    """One of the lists under [words] in cues.toml."""
    listed: Iterable[str] = DATA["words"][name]
    return frozenset(map(_word, listed))
