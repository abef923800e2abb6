"""Read a written date, and write it again in the same format some days away."""

import re
from datetime import date, timedelta

from deid.detectors.dates import DAY_IN_WORDS, MONTH, ORDINALS

MONTHS = (  # noqa: SIM905
    "January February March April May June July August September October November December"
).split()
_CLOCK = re.compile(r"(?<=\d)(?:T\d\d.*| \d\d?:\d\d.*)|(?<=^\d{8})\d{2,6}(?:[.+-]\d+)*$")
_PART = re.compile(
    rf"(?P<month>{MONTH})|(?P<words>{DAY_IN_WORDS})|(?P<number>\d+)(?P<suffix>st|nd|rd|th)?", re.IGNORECASE
)
# "4-6 March", "March 4-6, 2021" and "3/4-3/6/2021": the two ends, and what they share.
_RANGE = re.compile(
    rf"(?P<before>{MONTH}\.? |\d\d?/(?=\d\d?-\d\d?(?:/\d{{4}})?$))?(?P<one>[\d/]{{1,5}}(?:st|nd|rd|th)?) ?- ?"
    r"(?P<two>(?:\d\d?/)?\d\d?(?:st|nd|rd|th)?)(?P<after>[ ,/].*|)",
    re.IGNORECASE,
)
LEAP_YEAR = 2020

Fields = dict[str, re.Match[str]]


def _fields(text: str, *, day_first: bool) -> Fields | None:
    """The parts of a single date, by their role: y, m and d."""
    fields: Fields = {}
    numbers = []
    for part in _PART.finditer(text):
        if part["month"]:
            role = "m"
        elif part["words"] or part["suffix"]:
            role = "d"
        elif len(part[0]) == 4 or text[: part.start()].endswith("'") or int(part[0]) > 31:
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
        return [month[:3].lower() for month in MONTHS].index(part[0][:3].casefold()) + 1
    if part["words"]:
        return [_in_words(day) for day in range(1, 32)].index(part[0].lower().replace(" ", "-")) + 1
    number = int(part["number"])
    return number + (2000 if number < 50 else 1900) if role == "y" and number < 100 else number


def _in_words(day: int) -> str:
    if day <= 20:
        return ORDINALS[day - 1]
    return "thirtieth" if day == 30 else f"{'twenty' if day < 30 else 'thirty'}-{ORDINALS[day % 10 - 1]}"


def _day(fields: Fields, year: int = LEAP_YEAR) -> date | None:
    try:
        values = {"y": year, "d": 15} | {role: _value(role, part) for role, part in fields.items()}
        return date(values["y"], values["m"], values["d"])
    except (ValueError, OverflowError):
        return None


def _split(text: str) -> tuple[str, str, bool]:
    """A date without its time of day, that time, and whether the date was packed as 20210304."""
    clock = _CLOCK.search(text)
    written, time = (text[: clock.start()], clock[0]) if clock else (text, "")
    if re.fullmatch(r"\d{8}", written):
        cuts = (4, 6) if int(written[4:6]) <= 12 else (2, 4)
        return f"{written[: cuts[0]]}-{written[cuts[0] : cuts[1]]}-{written[cuts[1] :]}", time, True
    return written, time, False


def parse_date(text: str) -> date | None:
    """The day that a complete date names, or None."""
    fields = _fields(_split(text.strip()[:60])[0], day_first=False)
    return _day(fields) if fields and len(fields) == 3 else None


def shift_date(text: str, days: int, *, day_first: bool = False, year: int = LEAP_YEAR) -> str | None:
    """The date moved by some days and written as before, or None if it cannot be read.

    A date without a year is taken to lie in `year`, and one without a day in the middle of its month.
    """
    if len(text) > 60:
        return None
    ends = _RANGE.fullmatch(text)
    if not ends or not (ends["before"] or ends["after"] or "/" in ends["one"]):
        return _shift_one(text, days, day_first=day_first, year=year)
    # The ends may come to lie in different months, so each is written in full.
    one, two = (
        _shift_one(f"{ends['before'] or ''}{end}{ends['after']}", days, day_first=day_first, year=year)
        for end in ends.group("one", "two")
    )
    return one and two and f"{one} - {two}"


def _shift_one(text: str, days: int, *, day_first: bool, year: int) -> str | None:
    written, time, is_packed = _split(text)
    fields = _fields(written, day_first=day_first)
    if not fields or "m" not in fields or not (day := _day(fields, year)) or not 1800 < day.year < 2300:
        return None
    if re.search(r"[^\W\d_]", re.sub(r"(?i)\b(?:of|the|day)\b", "", _PART.sub("", written))):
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
        name = MONTHS[day.month - 1]
        return cased_like(part[0], name if part[0].title() in MONTHS and not is_short else name[:3])
    if part["words"]:
        return cased_like(part[0], _in_words(day.day))
    if role == "y":
        return str(day.year)[-len(part["number"]) :]
    number = day.month if role == "m" else day.day
    if part["suffix"]:
        return f"{number}{cased_like(part['suffix'], _in_words(number)[-2:])}"
    return f"{number:02}" if is_padded else str(number)


def cased_like(model: str, word: str) -> str:
    return (
        word.upper() if model.isupper() else word.lower() if model.islower() else word[0].upper() + word[1:]
    )
