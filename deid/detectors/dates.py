"""Dates. A year alone, a weekday, a time of day and relative time all stay."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.document import Document, Find
from deid.lexicon import cues

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
ORDINALS = (  # noqa: SIM905
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
DAY_IN_WORDS = rf"(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)}|thirtieth)"
_D = r"(?:3[01]|[12]\d|0?[1-9])"
_M = r"(?:1[0-2]|0?[1-9])"
_Y = r"(?:19|20|21)\d\d"
_DAY = rf"{_D}(?:st|nd|rd|th)?"
_SPACE = r"\s{1,3}"
_END = r"(?![^\W_]|[.,:/]\d|%)"
_YEAR_AFTER = rf"(?:(?:,\s{{0,3}}|{_SPACE}|{_SPACE}of )(?:{_Y}|'\d\d){_END})"
_CLOCK = r"(?:T\d\d:?\d\d(?::?\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)"

_FULL = re.compile(
    rf"""(?:{_Y}(?P<a>[-/.]){_M}(?P=a){_D}{_CLOCK}?
    |(?:{_M}(?P<b>[-/.\\]|\ /\ ){_D}(?P=b)|{_D}(?P<c>[-/.]){_M}(?P=c))(?:{_Y}|\d\d)
    |(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:{_CLOCK}|(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?)?
    |{_D}[-/.]?{MONTH}[-/.]?(?:{_Y}|\d\d)
    |{_Y}[-/\ ]{MONTH}[-/\ ]{_D}
    |{_M}/{_D}-(?:{_M}/)?{_D}/(?:{_Y}|\d\d)
    )(?![^\W_]|[./]\d|%)""",
    re.IGNORECASE | re.VERBOSE,
)
_MONTH_AND_YEAR = re.compile(rf"(?:{_M}/{_Y}|{_Y}[-/](?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])-{_Y}){_END}")
_TWO_NUMBERS = re.compile(rf"(?:{_M}/(?:\d\d|[1-9])|{_D}/{_M})(?:-(?:{_M}/)?{_D})?{_END}")
_DAY_FIRST = re.compile(
    rf"(?:{_DAY}(?: ?- ?{_DAY})?|{DAY_IN_WORDS}(?= of))(?:{_SPACE}(?:day )?of{_SPACE}|{_SPACE}|-|\. )?{MONTH}"
    rf"(?P<year>\.?{_YEAR_AFTER}| \d\d(?=[.,;)]|\s*$)(?![.,]\d))?",
    re.IGNORECASE | re.MULTILINE,
)
_MONTH_FIRST = re.compile(
    rf"{MONTH}\.?(?:[-/]{_D}[-/](?:{_Y}|\d\d){_END}|[-/]?(?:{_Y}){_END}|[-/]\d\d{_END}"
    rf"|\s{{0,3}}(?:the )?(?:{_DAY}(?: ?- ?{_DAY})?(?![^\W_]|[.:/]\d|%)|{DAY_IN_WORDS}\b){_YEAR_AFTER}?"
    rf"|{_YEAR_AFTER})",
    re.IGNORECASE,
)
_NEW_YEAR = re.compile(r"new year'?s (?:eve|day)\b", re.IGNORECASE)
_FRACTIONS = re.compile(r"1/[2348]|2/[23]|3/4|[0-5]/[456]|\d\d?/10|24/7")


def find_dates(doc: Document) -> Iterator[Find]:
    for i in doc.having(k.DIGITS | k.MONTH | k.HOLIDAY):
        if doc.claimed[i]:
            continue
        if doc.kinds[i] & k.HOLIDAY:
            if not doc.kinds[i + 1] & k.EPONYM_HEAD and doc.keys[i + 1] != "tree":
                yield doc.find(i, i + (doc.keys[i + 1] in ("eve", "day") and doc.is_spaced(i + 1)), "DATE")
        elif find := _numeric(doc, i) if doc.keys[i][0].isdigit() else _from_month(doc, i):
            yield find
    for i in doc.positions("new"):
        if holiday := _NEW_YEAR.match(doc.text, doc.starts[i]):
            yield Find(*holiday.span(), "DATE")


def _numeric(doc: Document, i: int) -> Find | None:
    start, before = doc.starts[i], doc.keys[i - 1]
    if doc.gaps[i] in (".", "/") and doc.kinds[i - 1] & k.DIGITS and not doc.claimed[i - 1]:
        return None
    is_score = before in cues("score_words") and not doc.opens_sentence(i)
    if match := _FULL.match(doc.text, start):
        has_long_year = re.search(r"\d{4}|[A-Za-z]", match[0])
        is_in_code = "-" in (doc.gaps[i], doc.gaps[i + 1]) or doc.has(i - 1, k.ID_LABEL)
        if match[0].isdigit() and is_in_code and before != "dob":
            return None
        if has_long_year or not (is_score or _is_dose(doc, match)):
            return Find(start, match.end(), "DATE")
    if (match := _DAY_FIRST.match(doc.text, start)) and _is_month(doc, match):
        return Find(start, match.end(), "DATE")
    if match := _MONTH_AND_YEAR.match(doc.text, start):
        is_dilution = match[0].startswith("1/2000") and before not in cues("date_cues")
        return None if is_dilution or doc.unit_follows(match.end()) else Find(start, match.end(), "DATE")
    if (match := _TWO_NUMBERS.match(doc.text, start)) and _is_short_date(doc, i, match):
        return Find(start, match.end(), "DATE")
    if before == "the" and doc.keys[i - 2] in ("on", "since", "until") and doc.ends_clause(i):
        return doc.find(i, i, "DATE") if re.fullmatch(rf"{_D}(?:st|nd|rd|th)", doc.keys[i]) else None
    # With the report's own year, a year of birth can tell an age over 89.
    is_birth = before in ("dob", "born", "birth", "yob") or doc.phrase(i - 2, i - 1) == "born in"
    return doc.find(i, i, "DATE") if is_birth and re.fullmatch(r"19[0-3]\d|\d{6,8}", doc.keys[i]) else None


def _is_dose(doc: Document, match: re.Match[str]) -> bool:
    following = doc.keys[doc.covered(match.start(), match.end()).stop]
    return following in ("mg", "mcg", "mm", "cm", "units", "ml") and doc.unit_follows(match.end())


def _is_month(doc: Document, match: re.Match[str]) -> bool:
    """Whether "2 may" is a date, rather than "grade 2 may recur"."""
    words = doc.covered(match.start(), match.end())
    last = words[-1]
    if match["year"] or doc.keys[last] not in ("may", "mar", "dec", "oct"):
        return True
    is_cued = doc.keys[words[0] - 1] in ("on", "since", "the", "until", "dated")
    return is_cued or bool(doc.kinds[last] & k.TITLE_CASE and doc.gaps[last] != ". ")


def _is_short_date(doc: Document, i: int, match: re.Match[str]) -> bool:
    """Whether 3/14 is a date, rather than a score, a fraction or a ratio."""
    after = doc.covered(match.start(), match.end()).stop
    before = doc.keys[i - 1]
    nearby = {before, doc.keys[i - 2], *(doc.keys[after : after + 2] if doc.is_spaced(after) else ())}
    if doc.unit_follows(match.end()) or doc.gaps[i] == "-":
        return False
    if before in ("on", "since", "dated", "until", "date", "dob", "dos", "lmp", "edd"):
        return not (_FRACTIONS.fullmatch(match[0]) and doc.keys[after] in ("of", "normal", "nasal", "side"))
    if nearby & cues("score_words") or _FRACTIONS.fullmatch(match[0]):
        return False
    top, bottom = re.findall(r"\d+", match[0])[:2]
    if top == bottom or doc.kinds[i - 1] & (k.DIGITS | k.ABBREVIATION) == k.DIGITS:
        return False
    # Scores are out of a round number.
    is_day = int(top) <= 12 and 13 <= int(bottom) <= 31 and int(bottom) % 5 and int(bottom) != 24
    cue = doc.keys[i - 2] if before == "of" else before
    is_cued = cue in cues("date_cues") and cue != "for"
    return top.startswith("0") or bottom.startswith("0") or is_cued or bool(is_day)


def _from_month(doc: Document, i: int) -> Find | None:
    key, kind, before = doc.keys[i], doc.kinds[i], doc.keys[i - 1]
    if before == "of" and kind & k.MONTH:
        for first in range(max(i - 3, 0), i - 1):
            if (match := _DAY_FIRST.match(doc.text, doc.starts[first])) and match.end() >= doc.ends[i]:
                return Find(match.start(), match.end(), "DATE")
    is_cued = before in cues("before_months") and doc.is_spaced(i)
    if match := _MONTH_FIRST.match(doc.text, doc.starts[i]):
        is_word = key in ("may", "mar", "dec", "oct") and not kind & k.TITLE_CASE
        if re.search(rf"{_Y}|'|\d(?:st|nd|rd|th)", match[0], re.IGNORECASE) or not (
            doc.unit_follows(match.end()) or (is_word and not is_cued and before not in cues("date_cues"))
        ):
            return Find(match.start(), match.end(), "DATE")
    if not kind & k.MONTH or doc.kinds[i - 1] & k.TITLE:
        return None
    if key not in cues("unsure_months"):
        return doc.find(i, i, "DATE")
    if not is_cued or (doc.is_spaced(i + 1) and doc.kinds[i + 1] & (k.NAME_LIKE | k.UNLISTED)):
        return None
    is_word = key in ("mar", "oct", "dec") or (key == "may" and before in ("this", "of", "last", "next"))
    return doc.find(i, i, "DATE") if kind & k.TITLE_CASE or not is_word else None
