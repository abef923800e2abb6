"""Numbers, dates, e-mail addresses and spellings that were dictated, and so stand in words."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.date_words import CARDINALS
from deid.document import Document, Find
from deid.lexicon import cues

_DIGITS = frozenset([*CARDINALS[:10], "oh"])
_SEPARATORS = frozenset({"dash", "hyphen", "slash", "dot", "double", "triple", "o"})
_FILLERS = frozenset({"is", "was", "at", "of", "colon", "number", "area", "code", "back", "her", "him", "me"})
_SPELLING_WORDS = frozenset({"spelled", "spelt", "spelling", "spells", "name"})
_MAIL = re.compile(
    r"[\w.-]{1,40}(?: (?:dot|underscore|dash) [\w-]{1,40}| \w(?= )| \d{1,4}){0,4}"
    r" ?[ (\[]at[ )\]] ?[\w-]{2,40}"
    r"(?:(?: dot |\.)[\w-]{2,40}){0,3}(?: dot [a-z]{2,8}|\.(?:com|org|net|edu|gov|uk))\b",
    re.IGNORECASE,
)
_SPELLED = re.compile(
    r"\b(?:spel(?:led|t|ling|ls)|name(?: is)?)[:,]? ((?:[a-z][ -]){2,20}[a-z])\b", re.IGNORECASE
)


def find_dictated(doc: Document) -> Iterator[Find]:
    last = -1
    for first in doc.having(k.NUMBER_WORD):
        if (
            first > last
            and not doc.claimed[first]
            and doc.has(first + 1, k.NUMBER_WORD | k.ENGLISH | k.LETTER)
        ):
            last = _read_number(doc, first)
            if last > first + 1 and (type := _type_of(doc, first, last)):
                yield doc.find(first - _is_prefix(doc, first - 1), last, type)
    if not _SPELLING_WORDS.isdisjoint(doc.keys):
        yield from (Find(*name.span(1), "NAME") for name in _SPELLED.finditer(doc.text))
    for dot in doc.positions("dot"):
        for first in range(max(dot - 6, 0), dot):
            match = _MAIL.match(doc.text, doc.starts[first])
            if match and match.end() > doc.ends[dot] and not doc.has(first, k.FUNCTION | k.FIELD):
                yield Find(*match.span(), "EMAIL")
                break


def _read_number(doc: Document, first: int) -> int:
    last = first
    while True:
        following = last + 1 + (doc.keys[last + 1] in _SEPARATORS)
        is_number = doc.has(following, k.NUMBER_WORD) and not doc.claimed[following]
        if not is_number or doc.gaps[last + 1] not in (" ", "-", ", ", "\n"):
            return last
        last = following


def _is_prefix(doc: Document, i: int) -> bool:
    """Whether word i is the letter or the "double" that opens a dictated code."""
    is_letter = doc.has(i, k.LETTER) and doc.keys[i] not in ("a", "i", "x")
    return (is_letter or doc.keys[i] in ("double", "triple")) and doc.gaps[i + 1] == " "


def _type_of(doc: Document, first: int, last: int) -> str | None:
    keys = doc.keys[first : last + 1]
    if doc.unit_follows(doc.ends[last]) and len(keys) < 6:
        return None
    label = first - 1 - _is_prefix(doc, first - 1)
    while first - label < 4 and doc.keys[label] in _FILLERS:
        label -= 1
    is_numbered = "number" in doc.keys[max(label, 0) : first]
    if doc.keys[label] in cues("date_labels") or keys.count("slash") == 2:
        return "DATE"
    if doc.has(label, k.PHONE_LABEL):
        return "PHONE"
    if doc.has(label, k.ID_LABEL) or is_numbered or doc.keys[label] in ("zip", "social", "security"):
        return "ID"
    # Counting from one is a test of the patient, and no number.
    digits = [key for key in keys if key in _DIGITS]
    return "ID" if len(digits) >= 6 and digits[:4] != CARDINALS[1:5] else None
