"""Ages over 89."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.document import Document, Find
from deid.lexicon import cues

_OLD = r"(?:9\d|1[01]\d)(?:\.\d)?"
_ONES = "one|two|three|four|five|six|seven|eight|nine"
_AGE = re.compile(
    rf"{_OLD}(?!\d)|ninety(?:[ -](?:{_ONES}))?\b|(?:one[ -])?hundred(?:[ -](?:and[ -])?(?:{_ONES}))?\b",
    re.IGNORECASE,
)
_AGE_AFTER = re.compile(
    r"[ -]{0,2}(?:(?:years?|yrs?|y)\.?[ -]{0,2}(?:old|of age|male|female|man|woman|[mf]\b)"
    r"|(?:años|anos|ans|anni|jahren?|jährige?[rn]?|jaar|lat|år)\b"
    r"|y[/.]?o[mf]?\b|(?:st|nd|rd|th) birthday)|(?:y|yrs?)\b",
    re.IGNORECASE,
)
_SEX_AFTER = re.compile(r" ?[/,]? ?(?:[MF]|male|female)\b", re.IGNORECASE)


def find_ages(doc: Document) -> Iterator[Find]:
    for i in doc.having(k.DIGITS | k.AGE_WORD):
        key = doc.keys[i]
        if doc.claimed[i] or (doc.gaps[i] in (".", "-", "/") and not doc.has(i - 1, k.FIELD)):
            continue
        if key in ("nonagenarian", "centenarian") or (key in ("90s", "nineties") and _is_decade(doc, i)):
            yield doc.find(i, i, "AGE")
            continue
        first = i - (key == "hundred" and doc.keys[i - 1] == "one")
        if (match := _AGE.match(doc.text, doc.starts[first])) and _is_age(doc, first, match):
            yield Find(*match.span(), "AGE")


def _is_decade(doc: Document, i: int) -> bool:
    """Whether this is "in her late 90s", rather than "sats in the 90s"."""
    return not {"his", "her", "their"}.isdisjoint((doc.keys[i - 1], doc.keys[i - 2]))


def _is_age(doc: Document, i: int, match: re.Match[str]) -> bool:
    if _AGE_AFTER.match(doc.text, match.end()):
        return True
    before, earlier = doc.keys[i - 1], doc.keys[i - 2]
    last = doc.covered(*match.span())[-1]
    in_years = doc.keys[last + 1] in ("years", "yrs")
    is_measure = doc.unit_follows(match.end()) or doc.text[match.end() : match.end() + 2] in (
        "mm",
        "cm",
        "ml",
        "kg",
    )
    if is_measure and not in_years:
        return False
    if before in ("age", "aged", "ages", "turned", "turns", "turning"):
        return True
    if earlier == "age" and before in ("of", "is", "years", "yrs", "y"):
        return True
    if before in ("is", "was", "now") and (earlier in ("he", "she", "who") or doc.has(i - 2, k.KIN)):
        return in_years or doc.ends_clause(last) or doc.keys[last + 1] == "and"
    if before == "at" and earlier in ("died", "away", "deceased", "passed"):
        return True
    if _SEX_AFTER.match(doc.text, match.end()) and "." not in match[0]:
        is_reading = before in ("to", "of", "at", "was", "is") or doc.gaps[i].endswith(("°", "="))
        return not is_reading and cues("temperature_words").isdisjoint((before, earlier))
    # "Edna Moss, 94, was seen"
    is_apposed = doc.gaps[i] in (", ", " (") and doc.gaps[last + 1][:1] in (",", ")")
    return is_apposed and doc.has(i - 1, k.STRANGE | k.KIN) and doc.keys[last] == match[0]
