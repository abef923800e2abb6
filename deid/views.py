"""A text as the detectors read it, with the way back to the original's offsets."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterable

from deid.date_words import ENGLISH_MONTH

# Stands for a tag. It is no word and joins no words, so a tag is never part of a find nor a cue to one.
MASK = "\ufffc"

# What exports leave in place of a line break, a tab or a character.
_ESCAPE = re.compile(
    r"(?P<line>(?:\\{1,2}r)?\\{1,2}n|\\{1,2}r|\\\.br\\|\\X0[AD]\\|_x000[AD]_\n?|<(?i:br ?/?|/?p)>)"
    r"|(?P<tab>\\{1,2}t)|&#?\w{2,8};"
)
_YEAR = r"(?:19|20)\d\d"
_DATED = rf"(?:\d\d?([-/.])\d\d?[-/.]{_YEAR}|{_YEAR}[-/.]\d\d?[-/.]\d\d?)"
_SLASHED = r"\d\d?/\d\d?/\d\d"
_SHORT = r"(?:1[0-2]|0?[1-9])/[0-3]?\d"
_PHONE = r"\d{3}[-.]\d{3}[-.]\d{4}"
_WORDED = rf"(?i:\d\d?[- ]?{ENGLISH_MONTH}[- ]?{_YEAR})"
_LABELS = "dob|dos|lmp|lkw|on|since|age|aged|pager|pgr|cell|tel|phone|ph|fax|badge|zip|apt|mrn|acct|ssn"
_ROLES = (
    "dr|mrs?|RN|MD|[Pp]t|[Pp]atient|[Ww]ife|[Hh]usband|[Dd]aughter|[Ss]on|[Mm]other|[Ff]ather|by|with|per"
)
# Each pattern ends where a space is missing. The first group starts at a digit and the second at a capital.
_GLUED = re.compile(
    rf"(?=\d)(?:(?<=[^\W\d_])(?={_DATED}|{_PHONE}|{_WORDED})|(?<=[^\W\d_]{{2}})(?={_SLASHED}(?!\d))"
    rf"|(?<=[^\W\d_]{{3}})(?={_SHORT}(?![\d/]))|(?<![\d/.]){_SHORT}(?=[^\W\d_]{{3}}|to|at|in|on|w\b)"
    rf"|(?<!\d)(?:{_DATED}|{_SLASHED}|{_PHONE}|{_WORDED}|(?<=\d, ){_YEAR})(?=[^\W\d_])(?![Ttx]\d|ext)"
    rf"|(?<!\d)\d\d?[-/.]\d\d?[-/.]{_YEAR}(?=\d\d:?\d\d(?!\d)))"
    rf"|\b(?:(?i:{_LABELS})(?=\d)|(?:Dr|Mrs?|{_ROLES})(?=[A-Z][a-z]{{2}}))"
    rf"|(?:\bDO[BS]|\bLMP)(?=(?i:{ENGLISH_MONTH}))"
    rf"|(?<=[a-z]{{2}})(?=(?:Dr|Mrs?)\b\.? ?[A-Z]|DOB\b|MRN\b|(?=[A-Z])(?i:{ENGLISH_MONTH})\.? ?\d)"
)
_REACH = 24  # characters; no glued date or number is longer
# A quick look that spares most of a text the pattern above.
_JOINT = re.compile(
    r"\d(?:(?!(?:st|nd|rd|th)\b)[^\W\d_]|(?<=[^\W\d_]\d)|\d{7})|[A-Z](?<=[^\W\d_].)(?:(?<=[a-z].)|[a-z])|DO[BS]\w|LMP\w"
)


class View:
    """A text with some stretches each rewritten as one character. An empty stretch inserts one."""

    def __init__(self, text: str, rewrites: Iterable[tuple[int, int, str]]) -> None:
        pieces = []
        self._places: list[int] = []
        self._lost = [0]
        read = 0
        for start, end, character in rewrites:
            pieces += [text[read:start], character]
            self._places.append(start - self._lost[-1])
            self._lost.append(self._lost[-1] + end - start - 1)
            read = end
        self.text = "".join([*pieces, text[read:]])
        self.is_rewritten = bool(pieces)

    def original(self, offset: int) -> int:
        return offset + self._lost[bisect_left(self._places, offset)]


def masked(text: str, stretches: Iterable[tuple[int, int]]) -> View:
    return View(text, ((start, end, MASK) for start, end in stretches))


def unescaped(text: str) -> View:
    r"""The text with a literal `\n`, `<br>` or `&nbsp;` read as what it stands for."""
    rewrites = (
        (*escape.span(), "\n" if escape["line"] else "\t" if escape["tab"] else html.unescape(escape[0]))
        for escape in (_ESCAPE.finditer(text) if any(mark in text for mark in "\\&<_") else ())
    )
    return View(text, (rewrite for rewrite in rewrites if len(rewrite[2]) == 1))


def unglued(text: str) -> View:
    """The text with a space wherever a date, a number or a title touches a word: "DOB04/09/1951"."""
    places: set[int] = set()
    read = 0
    for joint in _JOINT.finditer(text):
        if joint.start() >= read:
            # The search looks further than the places that are taken from it, so its edges decide nothing.
            start, read = joint.start(), joint.start() + _REACH
            found = _GLUED.finditer(text, max(start - _REACH, 0), read + 2 * _REACH)
            places.update(glued.end() for glued in found if start - 4 <= glued.end() <= read + _REACH)
    return View(text, ((place, place, " ") for place in sorted(places)))
