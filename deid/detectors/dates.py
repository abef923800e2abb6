"""Dates. A year or a weekday alone, a time of day and relative time all stay."""

import re
from collections.abc import Iterator

from deid import kinds as k
from deid.date_words import (
    DAY_IN_WORDS,
    FOREIGN_MONTH,
    MONTH_NAMES,
    MONTHS,
    NUMBER_IN_WORDS,
    UNTIL,
    WEEKDAY,
    YEAR_IN_WORDS,
)
from deid.date_words import ENGLISH_MONTH as MONTH
from deid.detectors.imaging import describes_images
from deid.document import Document, Find
from deid.lexicon import cues

_D = r"(?:3[01]|[12]\d|0?[1-9])"
_M = r"(?:1[0-2]|0?[1-9])"
_Y = r"(?:19|20|21)\d\d"
_DAY = rf"{_D}(?:st|nd|rd|th)?"
_SPACE = r"\s{1,3}"
_END = r"(?![^\W_]|[.,:/]\d|%)"
_YEAR_AFTER = rf"(?:(?:,\s{{0,3}}|{_SPACE}|{_SPACE}of )(?:{_Y}|'\d\d|{YEAR_IN_WORDS}){_END})"
_CLOCK = r"(?:T\d\d:?\d\d(?::?\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)"

_FULL = re.compile(
    rf"""(?:{_Y}(?P<a>[-/.]){_M}(?P=a){_D}{_CLOCK}?
    |(?:{_M}(?P<b>[-/.\\]|\ /\ ){_D}(?P=b)|{_D}(?P<c>[-/.]){_M}(?P=c))(?:{_Y}|\d\d)
    |(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:{_CLOCK}|(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?)?
    |{_D}[-/.]?{MONTH}[-/.]?(?:{_Y}|\d\d)
    |{_Y}[-/\ ]{MONTH}[-/\ ]{_D}
    |{_M}/{_D}-(?:{_M}/)?{_D}/(?:{_Y}|\d\d)
    |{_D}\.?\ ?-\ ?{_D}(?P<d>[/.]){_M}(?P=d){_Y}
    |(?:{_M}\ ?(?P<e>[-/.])\ ?{_D}\ ?(?P=e)|{_D}\ ?(?P<f>[-/.])\ ?{_M}\ ?(?P=f))\ ?{_Y}
    |(?:{_M}[-/.]{{1,2}}{_D}|{_D}[-/.]{{1,2}}{_M})[-/.]{{1,2}}{_Y}
    |{_D}[-/.\ ](?-i:[IVX]{{1,4}})[-/.\ ]{_Y}
    |{_D}(?P<g>[/.])(?:i?[vx]|[vx]?i{{1,3}})(?P=g)(?:{_Y}|\d\d)
    )(?![^\W_]|[./]\d|%)""",
    re.IGNORECASE | re.VERBOSE,
)
_MONTH_AND_YEAR = re.compile(rf"(?:{_M}/{_Y}|{_Y}[-/](?:0[1-9]|1[0-2])|(?:0[1-9]|1[0-2])-{_Y}){_END}")
_TWO_NUMBERS = re.compile(rf"(?:{_M}/(?:\d\d|[1-9])|{_D}/{_M})(?:-(?:{_M}/)?{_D})?{_END}")
_DAY_FIRST = re.compile(
    rf"(?:{_DAY}(?:{UNTIL}{_DAY})?|{DAY_IN_WORDS}(?:{UNTIL}{DAY_IN_WORDS})?)"
    rf"(?:{_SPACE}(?:day )?of{_SPACE}|{_SPACE}|[-/]|\. )?{MONTH}"
    rf"(?P<year>\.?{_YEAR_AFTER}| \d\d(?=[.,;)]|\s*$)(?![.,]\d))?",
    re.IGNORECASE | re.MULTILINE,
)
_MONTH_FIRST = re.compile(
    rf"{MONTH}\.?(?:[-/]{_D}[-/](?:{_Y}|\d\d){_END}|[-/]?(?:{_Y}){_END}|[-/]\d\d{_END}|{_YEAR_AFTER}"
    rf"|\s{{0,3}}(?:the )?(?:{_DAY}(?P<until>{UNTIL}{_DAY})?(?![^\W_]|[.:/]\d|%)|{DAY_IN_WORDS}\b"
    rf"|{NUMBER_IN_WORDS})(?P<year>{_YEAR_AFTER})?)",
    re.IGNORECASE,
)
# "4 janvier 2022" and "marzo de 2021". Alone, a month of another language is too often a name or a word.
_FOREIGN = re.compile(
    rf"{_D}(?:er|º|\.)?(?: de)? {FOREIGN_MONTH}(?:(?: del?)? {_Y}\b)?|{FOREIGN_MONTH}(?: del?)? {_Y}\b",
    re.IGNORECASE,
)
# Forms that are dates only after a word such as "DOB" or "on": "6, 9, 1958", "04 09 51", "230415", "3-14".
_LOOSE = re.compile(
    rf"(?:{_D}(?: ?, ?| ){_D}(?: ?, ?| )(?:{_Y}|\d\d)|\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d(?:{_Y}|\d\d)"
    rf"|(?P<month>{_M})-(?P<day>{_D})|{_D}\.(?:0[1-9]|1[0-2])(?=\.)|{_M}\.{_Y}){_END}"
)
_CLOCK_AFTER = re.compile(
    r",? (?:(?:at|@) ?)?(?:[0-2]?\d:[0-5]\d|[0-2]\d[0-5]\d\b|\d\d? ?[ap]m\b)", re.IGNORECASE
)
_FOREIGN_KEYS = frozenset(MONTH_NAMES).difference(MONTHS[0])
_HOLIDAY = re.compile(
    r"\b(?:(?:new year|valentine|mother|father|veteran|president|st\.? patrick)'?s'? (?:eve|day)|good friday"
    r"|(?<!of )(?:labou?r|memorial|independence|boxing|columbus|mlk) day)\Z",
    re.IGNORECASE,
)
_NEXT_DATE = re.compile(rf"(?:, | and |, and | ?- ?| to ){_M}/(?:1[3-9]|2[1-36-9]|31)\b")
_TIME = re.compile(r"[0-2]\d[0-5]\d")
_WEEKDAY = re.compile(WEEKDAY)
_FRACTIONS = re.compile(r"1/[2348]|2/[23]|3/4|[0-5]/[456]|\d\d?/10|24/7")


def find_dates(doc: Document) -> Iterator[Find]:
    for i in doc.having(k.DIGITS | k.MONTH | k.HOLIDAY):
        if doc.claimed[i] or (doc.kinds[i] & k.DIGITS and doc.is_quantity(i) and doc.keys[i + 1] != "day"):
            continue
        if doc.kinds[i] & k.HOLIDAY:
            if not doc.kinds[i + 1] & k.EPONYM_HEAD and doc.keys[i + 1] != "tree":
                yield doc.find(i, i + (doc.keys[i + 1] in ("eve", "day") and doc.is_spaced(i + 1)), "DATE")
        elif find := _foreign(doc, i) or (_numeric if doc.keys[i][0].isdigit() else _from_month)(doc, i):
            yield _with_lead(doc, find)
    for i in (*doc.positions("day"), *doc.positions("eve"), *doc.positions("friday")):
        if holiday := _HOLIDAY.search(doc.text, max(doc.starts[i] - 15, 0), doc.ends[i]):
            yield Find(*holiday.span(), "DATE")


def _with_lead(doc: Document, find: Find) -> Find:
    """A date takes in its article and its weekday, which would narrow it down: "Tues the 8th of May"."""
    first = doc.covered(find.start, find.end)[0]
    is_ordinal = doc.keys[first].endswith(("st", "nd", "rd", "th")) or doc.has(first, k.NUMBER_WORD)
    if doc.keys[first - 1] == "the" and doc.gaps[first] == " " and is_ordinal and not doc.has(first, k.MONTH):
        first -= 1
    if _WEEKDAY.fullmatch(doc.keys[first - 1]) and doc.gaps[first] in (" ", ", ", ". ", "., "):
        first -= doc.gaps[first] != ". " or len(doc.keys[first - 1]) < 6
    return find._replace(start=min(find.start, doc.starts[first]))


def _foreign(doc: Document, i: int) -> Find | None:
    if _FOREIGN_KEYS.isdisjoint((doc.keys[i + 1], doc.keys[i + 2], doc.keys[i - 1], doc.keys[i - 2])):
        return None
    for first in range(i, max(i - 3, -1), -1):
        if (match := _FOREIGN.match(doc.text, doc.starts[first])) and match.end() >= doc.ends[i]:
            return Find(*match.span(), "DATE")
    return None


def _is_dated(doc: Document, i: int) -> bool:
    """Whether the word before says that a date comes here."""
    if doc.keys[i - 1] == "for" and doc.keys[i - 2] in cues("booking_words"):
        return True
    return doc.keys[i - 1] in cues("date_labels") and "\n" not in doc.gaps[i].partition(":")[0]


def _loose(doc: Document, i: int) -> Find | None:
    match = _LOOSE.match(doc.text, doc.starts[i])
    if not match or doc.unit_follows(match.end()):
        return None
    last = doc.covered(*match.span())[-1]
    if match["month"]:  # not "on 2-3 pillows"
        is_last = doc.ends_clause(last) or doc.has(last + 1, k.FUNCTION)
        if not is_last or 0 < int(match["day"]) - int(match["month"]) <= 5:
            return None
    return Find(*match.span(), "DATE")


def _numeric(doc: Document, i: int) -> Find | None:
    start, before = doc.starts[i], doc.keys[i - 1]
    if doc.gaps[i] in (".", "/") and doc.kinds[i - 1] & k.DIGITS and not doc.claimed[i - 1]:
        return None
    is_score = before in cues("score_words") and not doc.opens_sentence(i) and not _is_last_taken(doc, i)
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
    if (_is_dated(doc, i) or before == "from" or before in cues("event_words")) and (find := _loose(doc, i)):
        return find
    if before == "the" and re.fullmatch(rf"{_D}(?:st|nd|rd|th)", doc.keys[i]):
        is_last = doc.ends_clause(i) or doc.keys[i + 1] in cues("after_days")
        is_cued = _is_dated(doc, i - 1) or doc.keys[i - 2] in cues("date_cues") - {"of", "in", "as"}
        is_cued = is_cued or doc.keys[i - 2] in cues("event_words")
        return doc.find(i, i, "DATE") if is_last and is_cued else None
    # With the report's own year, a year of birth can tell an age over 89.
    is_birth = before in ("dob", "born", "birth", "yob") or doc.phrase(i - 2, i - 1) == "born in"
    return doc.find(i, i, "DATE") if is_birth and re.fullmatch(r"19[0-3]\d|\d{6,8}", doc.keys[i]) else None


def _is_last_taken(doc: Document, i: int) -> bool:
    return doc.keys[i - 2] in ("last", "next", "first") and doc.keys[i - 1] in ("dose", "level", "levels")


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
    top, bottom = re.findall(r"\d+", match[0])[:2]
    # In British notes 2/52 is two weeks, 3/12 three months and 5/7 five days.
    is_duration = bottom in ("7", "12", "52") and (
        bottom == "52" or before in ("for", "x", "in", "last") or doc.keys[after] in ("ago", "history", "hx")
    )
    if doc.unit_follows(match.end()) or (doc.gaps[i] == "-" and not _is_dated(doc, i)) or is_duration:
        return False
    is_fraction = _FRACTIONS.fullmatch(match[0])
    if _is_dated(doc, i):
        return not (is_fraction and doc.keys[after] in ("of", "normal", "nasal", "side", "sides"))
    if doc.phrase(after, after + 1) == "out of":
        return False
    if nearby & cues("score_words") and not _is_last_taken(doc, i):
        return False
    previous = i - 1 - (before in ("to", "and", "through", "thru"))
    follows_date = (
        doc.claimed[previous] and doc.gaps[previous] == "/" and doc.gaps[previous + 1] in (" ", ", ", " - ")
    )
    ends = re.fullmatch(r"(\d+)/(\d+)-(\d+)/(\d+)", match[0])
    is_range = ends and ends[2] != ends[4] and int(ends[3]) - int(ends[1]) in (0, 1)
    is_listed = follows_date or is_range or _NEXT_DATE.match(doc.text, match.end())
    if is_listed or (bottom != "10" and _CLOCK_AFTER.match(doc.text, match.end())):
        return True
    is_last = doc.ends_clause(after - 1) or (doc.has(after, k.FUNCTION) and doc.keys[after] != "of")
    if is_fraction:
        return is_last and before in cues("event_words") and doc.gaps[i] in (" ", " (")
    if doc.kinds[i - 1] & (k.DIGITS | k.ABBREVIATION) == k.DIGITS and doc.gaps[i] == " ":
        return bool(_TIME.fullmatch(before)) and (
            _is_dated(doc, i - 1) or doc.keys[i - 2] in cues("event_words")
        )
    if top == bottom:
        return before in cues("event_words")
    month, day = int(top), int(bottom)
    is_valid = month <= 12 and day <= 31
    if is_valid and doc.gaps[after] == " " and doc.keys[after] in cues("after_dates"):
        return True
    cue = doc.keys[i - 2] if before in ("of", "is", "was") else before
    is_cued = (cue in cues("date_cues") and cue != "for") or (is_valid and cue in cues("event_words"))
    if is_cued or top.startswith("0") or bottom.startswith("0"):
        return True
    # Scores are out of a round number, and their first number is the smaller.
    is_day = is_valid and day > 12 and day % 5 != 0 and day != 24
    is_no_score = is_valid and is_last and (day in (9, 11) or day > 12 or day < min(month, 5))
    return is_day or (is_no_score and doc.gaps[i] == " " and not describes_images(doc, i, after - 1))


def _from_month(doc: Document, i: int) -> Find | None:
    key, kind, before = doc.keys[i], doc.kinds[i], doc.keys[i - 1]
    if kind & k.MONTH and (before == "of" or doc.has(i - 1, k.NUMBER_WORD)):
        for first in range(max(i - 6, 0), i):
            match = _DAY_FIRST.match(doc.text, doc.starts[first])
            if match and match.end() >= doc.ends[i] and (before == "of" or _is_month(doc, match)):
                return Find(match.start(), match.end(), "DATE")
    is_cued = before in cues("before_months") and doc.is_spaced(i)
    if match := _MONTH_FIRST.match(doc.text, doc.starts[i]):
        is_word = key in ("may", "dec") and not kind & k.TITLE_CASE and doc.gaps[i + 1] != "."
        end = match.end()
        if match["until"] and not match["year"] and doc.unit_follows(end):  # "March 3 and 2 days later"
            end = match.start("until")
        is_sure = match["year"] or re.search(rf"{_Y}|'|\d(?:st|nd|rd|th)", match[0], re.IGNORECASE)
        is_prose = is_word and not is_cued and before not in cues("date_cues") and not _is_dated(doc, i)
        if is_sure or not (doc.unit_follows(end) or is_prose):
            return Find(match.start(), end, "DATE")
    if not kind & k.MONTH or doc.kinds[i - 1] & k.TITLE:
        return None
    if key not in cues("unsure_months"):
        return doc.find(i, i, "DATE")
    if not is_cued or (doc.is_spaced(i + 1) and doc.kinds[i + 1] & (k.NAME_LIKE | k.UNLISTED)):
        return None
    is_word = key in ("mar", "oct", "dec") or (key == "may" and before in ("this", "of", "last", "next"))
    return doc.find(i, i, "DATE") if kind & k.TITLE_CASE or not is_word else None
