"""Tags that give a date's distance from the report's own date, and so keep the order of events."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from deid.dates import Reading, ends_of, is_day_first, parse_date, read_date
from deid.document import plain
from deid.spans import Known, Span
from deid.views import unescaped

PLAIN_TAG = "[DATE]"
# Anything older might, with one more fact from the text, tell an age over 89.
MOST_YEARS_BACK = 60
MOST_YEARS_AHEAD = 5
# A date with no year is placed only this near to the report. Further off, either year could be meant.
YEARLESS_DAYS = range(-183, 62)

_BIRTH_BEFORE = re.compile(
    r"(?:(?<![a-z])(?:d[./ ]{0,2}o[./ ]{0,2}b|born|b\.|geb|geboren|ddn|née?|bday)|birth ?(?:date|day)?"
    r"|nacimiento|naissance|nascita|geburtsdatum)(?:\W{1,3}(?:is|was|on|in|the|le|am|age|sex)\b){0,2}[\W_]*\Z",
    re.IGNORECASE,
)
_BIRTH_AFTER = re.compile(r" ?\((?:dob|date of birth|(?:age )?\d{1,3} ?(?:y|\)))", re.IGNORECASE)
_OWN_DATE_BEFORE = re.compile(
    r"(?:(?:\A|\n|  |[|.] )[ \t]*(?:(?:exam|examination|study|scan|service|visit|report|encounter) )?"
    r"date(?:/time| of (?:exam|examination|study|scan|service|visit|report))?|\bdos) ?:\s*\Z",
    re.IGNORECASE,
)


class RelativeDates:
    """One text's date tags. Without `report_date`, a field such as "Exam date:" gives it, if there is one."""

    def __init__(
        self,
        text: str,
        spans: Sequence[Span],
        report_date: date | None,
        known: Iterable[Known],
        *,
        day_first: bool,
    ) -> None:
        self._text = text
        if isinstance(report_date, datetime):
            report_date = report_date.date()
        dates = [span for span in spans if span.type == "DATE"]
        self._day_first = is_day_first(map(self._written, dates), report_date, default=day_first)
        stated = {self._day(span) for span in dates if _OWN_DATE_BEFORE.search(self._before(span))} - {None}
        self._own = report_date or (stated.pop() if len(stated) == 1 else None)
        # A date that came with the report as an identifier is most often the date of birth.
        given = [item.value for item in known if item.type == "DATE"]
        births = {parse_date(value, day_first=order) for value in given for order in (False, True)}
        births = (births - {self._own}) | {self._day(span) for span in dates if self._is_birth(span)}
        # The century is left out, since a year of two digits does not give it.
        self._births = {(day.year % 100, day.month, day.day) for day in births if day}

    def tag(self, span: Span) -> str:
        if self._own is None or self._is_birth(span):
            return PLAIN_TAG
        readings = [read_date(end, day_first=self._day_first) for end in ends_of(self._written(span))]
        distances = [reading and self._distance(reading, self._own) for reading in readings]
        return f"[DATE {' to '.join(filter(None, distances))}]" if all(distances) else PLAIN_TAG

    def _written(self, span: Span) -> str:
        return plain(unescaped(self._text[span.start : span.end]).text)

    def _before(self, span: Span) -> str:
        return plain(unescaped(self._text[max(span.start - 60, 0) : span.start]).text)

    def _day(self, span: Span) -> date | None:
        return parse_date(self._written(span), day_first=self._day_first)

    def _is_birth(self, span: Span) -> bool:
        return bool(_BIRTH_BEFORE.search(self._before(span)) or _BIRTH_AFTER.match(self._text, span.end))

    def _distance(self, reading: Reading, own: date) -> str | None:
        day = _placed(reading, own)
        if day is None or (day.year % 100, day.month, day.day) in self._births:
            return None
        early, late = sorted((day, own))
        months = (late.year - early.year) * 12 + late.month - early.month
        months -= reading.day is not None and late.day < early.day
        if months >= 12 * (MOST_YEARS_BACK if day < own else MOST_YEARS_AHEAD):
            return None
        if reading.day is not None and months < 12:
            amounts = {"day": (late - early).days}
        else:
            amounts = {"year": months // 12, "month": months % 12 if months < 120 else 0}
        words = [f"{count} {unit}{'s' * (count > 1)}" for unit, count in amounts.items() if count]
        if not words:
            return "same month" if reading.day is None else "same day"
        return " ".join([*words, "before" if day < own else "after"])


def _placed(reading: Reading, own: date) -> date | None:
    """The day that is meant, where the year or the century is left to the reader."""
    if reading.year is None:
        days = (reading.in_year(own.year + offset) for offset in (-1, 0, 1))
        return next((day for day in days if day and (day - own).days in YEARLESS_DAYS), None)
    if reading.has_century:
        return reading.in_year(reading.year)
    latest = own.year + 2
    return reading.in_year(latest - (latest - reading.year) % 100)
