"""Read a written date, and write it again in the same format some days away."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from deid.date_words import (
    DAY_IN_WORDS,
    ENGLISH_MONTH,
    FOREIGN_MONTH,
    MONTH_NAMES,
    MONTHS,
    NUMBER_IN_WORDS,
    ORDINALS,
    UNTIL,
    WEEKDAY,
    YEAR_IN_WORDS,
    spoken_value,
)

LONGEST = 60  # characters
_CLOCK = re.compile(r"(?<=\d)(?:T\d\d.*| \d\d?:\d\d.*)|(?<=^\d{8})\d{2,6}(?:[.+-]\d+)*$")
_PART = re.compile(
    rf"(?P<month>{FOREIGN_MONTH}|{ENGLISH_MONTH})|(?P<year>{YEAR_IN_WORDS})"
    rf"|(?P<words>{DAY_IN_WORDS}|{NUMBER_IN_WORDS})|(?P<number>\d+)(?P<suffix>st|nd|rd|th)?",
    re.IGNORECASE,
)
# "4-6 March", "March 4 to 6, 2021" and "3/4-3/6/2021": the two ends, and what they share.
_RANGE = re.compile(
    rf"(?P<before>{ENGLISH_MONTH}\.? |\d\d?/(?=\d\d?-\d\d?(?:/\d{{4}})?$))?"
    rf"(?P<one>(?P<month>\d\d?/)?\d\d?(?:st|nd|rd|th)?)\.?{UNTIL}"
    r"(?P<two>(?(month)(?:\d\d?/)?)\d\d?(?:st|nd|rd|th)?)(?P<after>[ ,/.].*|)",
    re.IGNORECASE,
)
# What may stand before a date's first number. Shifts are by whole weeks, so a weekday stays true.
_LEAD = re.compile(rf"\A(?:{WEEKDAY}\.?,? )?(?:the )?", re.IGNORECASE)
LEAP_YEAR = 2020

Fields = dict[str, re.Match[str]]


class Reading(NamedTuple):
    """What a written date says. It may leave out its year, its century or its day."""

    year: int | None
    month: int
    day: int | None
    has_century: bool

    def in_year(self, year: int) -> date | None:
        """A date without a day is taken to lie in the middle of its month."""
        try:
            return date(year, self.month, 15 if self.day is None else self.day)
        except (ValueError, OverflowError):
            return None


def _fields(text: str, *, day_first: bool) -> Fields | None:
    """The parts of a single date, by their role: y, m and d."""
    fields: Fields = {}
    numbers = []
    for part in _PART.finditer(text):
        if part["month"]:
            role = "m"
        elif part["words"] or part["suffix"]:
            role = "d"
        elif part["year"] or len(part[0]) == 4 or text[: part.start()].endswith("'") or int(part[0]) > 31:
            role = "y"
        else:
            numbers.append(part)
            continue
        if fields.setdefault(role, part) is not part:
            return None
    roles = "mdy"
    if len(numbers) > 1 and not ("y" in fields and fields["y"].start() == 0):
        one, two = int(numbers[0][0]), int(numbers[1][0])
        roles = "dmy" if one > 12 or ((day_first or "." in text) and two <= 12) else "mdy"
    free = [role for role in roles if role not in fields]
    return fields | dict(zip(free, numbers, strict=False)) if len(numbers) <= len(free) else None


def _value(role: str, part: re.Match[str]) -> int:
    if part["month"]:
        name = part[0].casefold()
        return MONTH_NAMES.get(name, (None, 0))[1] or [month[:3] for month in MONTHS[0]].index(name[:3]) + 1
    if not part["number"]:
        return spoken_value(part[0])
    number = int(part["number"])
    return number + (2000 if number < 50 else 1900) if role == "y" and number < 100 else number


def _in_words(day: int) -> str:
    if day <= 20:
        return ORDINALS[day - 1]
    return "thirtieth" if day == 30 else f"{'twenty' if day < 30 else 'thirty'}-{ORDINALS[day % 10 - 1]}"


def _reading(fields: Fields | None) -> Reading | None:
    if not fields or "m" not in fields:
        return None
    try:
        values = {role: _value(role, part) for role, part in fields.items()}
    except (ValueError, KeyError):  # a letter that only matches when case is ignored, such as the long s
        return None
    return Reading(values.get("y"), values["m"], values.get("d"), "y" in fields and len(fields["y"][0]) > 2)


def _split(text: str) -> tuple[str, str, bool]:
    """A date without its time of day, that time, and whether the date was packed as 20210304."""
    clock = _CLOCK.search(text)
    written, time = (text[: clock.start()], clock[0]) if clock else (text, "")
    if re.fullmatch(r"\d{8}", written):
        cuts = (4, 6) if int(written[4:6]) <= 12 else (2, 4)
        return f"{written[: cuts[0]]}-{written[cuts[0] : cuts[1]]}-{written[cuts[1] :]}", time, True
    return written, time, False


def read_date(text: str, *, day_first: bool = False) -> Reading | None:
    return _reading(_fields(_split(_LEAD.sub("", text.strip()[:LONGEST]))[0], day_first=day_first))


def parse_date(text: str, *, day_first: bool = False) -> date | None:
    """The day that a complete date names, or None."""
    reading = read_date(text, day_first=day_first)
    return reading.in_year(reading.year) if reading and reading.year and reading.day else None


def is_day_first(dates: Iterable[str], own_date: date | None = None, *, default: bool = False) -> bool:
    """Whether a text writes days before months. A date that fits only one order decides."""
    orders = set()
    for written in dates:
        if numbers := re.match(r"(\d\d?)[-/](\d\d?)(?![\d-]*/\d\d?/)([-/]\d)?", _LEAD.sub("", written)):
            one, two = int(numbers[1]), int(numbers[2])
            if 12 < one <= 31 or (numbers[3] and two > 12):
                orders.add(one > 12)
            elif own_date and one != two:
                orders |= {each for each in (False, True) if parse_date(written, day_first=each) == own_date}
    return True in orders if orders else default


def ends_of(text: str) -> list[str]:
    """Both ends of a range, each written in full, or the one date that is no range."""
    ends = _RANGE.fullmatch(_LEAD.sub("", text[:LONGEST]))
    if not ends or not (ends["before"] or ends["after"] or ends["month"]):
        return [text]
    return [f"{ends['before'] or ''}{end}{ends['after']}" for end in ends.group("one", "two")]


def shift_date(text: str, days: int, *, day_first: bool = False, year: int = LEAP_YEAR) -> str | None:
    """The date moved by some days and written as before, or None if it cannot be read.

    A date without a year is taken to lie in `year`, and one without a day in the middle of its month.
    """
    if len(text) > LONGEST:
        return None
    bare = _LEAD.sub("", text)
    # A range's ends may come to lie in different months, so each is written in full.
    ends = [_shift_one(end, days, day_first=day_first, year=year) for end in ends_of(bare)]
    joint = re.search(r" (?:and|or|to) ", text)
    shifted = (joint[0] if joint else " - ").join(filter(None, ends))
    return text.removesuffix(bare) + shifted if all(ends) else None


def _shift_one(text: str, days: int, *, day_first: bool, year: int) -> str | None:
    written, time, is_packed = _split(text)
    fields = _fields(written, day_first=day_first)
    reading = _reading(fields)
    day = reading.in_year(reading.year or year) if reading else None
    if not fields or not day or not 1800 < day.year < 2300:
        return None
    if re.search(r"[^\W\d_]", re.sub(r"(?i)\b(?:of|the|day|del?)\b", "", _PART.sub("", written))):
        return None  # words that are no part of a date must not be copied out
    day += timedelta(days=days)
    numbers = [part[0] for role, part in fields.items() if role != "y" and part["number"]]
    is_padded = any(number.startswith("0") for number in numbers) or [*map(len, numbers)] == [2, 2]
    is_short = bool(re.search(r"\d-?[A-Za-z]{3}-?\d", written))
    for role, part in sorted(fields.items(), key=lambda field: -field[1].start()):
        new = _written(role, part, day, is_padded=is_padded, is_short=is_short)
        written = written[: part.start()] + new + written[part.end() :]
    return (written.replace("-", "") if is_packed else written) + time


def _written(role: str, part: re.Match[str], day: date, *, is_padded: bool, is_short: bool) -> str:
    if part["month"]:
        language, _ = MONTH_NAMES.get(part[0].lower(), (None, 0))
        is_abbreviated = language is None or (is_short and len(part[0]) == 3)
        name = (language or MONTHS[0])[day.month - 1]
        return cased_like(part[0], name[:3] if is_abbreviated else name)
    if part["words"]:
        return cased_like(part[0], _in_words(day.day))
    if role == "y":
        return str(day.year)[-len(part[0]) :]
    number = day.month if role == "m" else day.day
    if part["suffix"]:
        return f"{number}{cased_like(part['suffix'], _in_words(number)[-2:])}"
    return f"{number:02}" if is_padded else str(number)


def cased_like(model: str, word: str) -> str:
    return (
        word.upper() if model.isupper() else word.lower() if model.islower() else word[0].upper() + word[1:]
    )
