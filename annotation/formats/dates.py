"""Dates as exports and spreadsheets spell them, and the timestamps of HL7 and FHIR."""

import datetime
import re
from collections.abc import Iterable
from typing import Literal

from annotation.formats.errors import BadValue

DateOrder = Literal["", "day-first", "month-first"]

_YEAR_FIRST = re.compile(r"(\d{4})([-/. ]?)(\d\d|(?<=\D)\d)\2(\d\d|(?<=\D)\d)(?:(?:\d\d){0,3}(?:\D.*)?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[ ,t].*)?")
_EXCEL_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_CLOCK = re.compile(r"(?:[ ,t]|(?<=[a-z]\d{4}):)(\d\d?):(\d\d)(?::[\d.]+)? ?(?:(?P<half>[ap])\.?m\b)?")
_PACKED_CLOCK = re.compile(r"\d{8}[t ]?(\d\d)(\d\d)")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_MONTH = r"(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY, _GAP, _TIME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"[-/., ]", r"(?:[ ,:t].*)?"
_NAMED_MONTH = [
    re.compile(rf"{_DAY}(?: of)?{_GAP}*{_MONTH}{_GAP}*(?P<year>\d{{4}}|\d\d){_TIME}"),
    re.compile(
        rf"{_MONTH}{_GAP}*{_DAY}{_GAP}+(?:[\d:]{{8}} (?:[a-z]{{3}} )?)?(?P<year>\d{{4}}|\d\d)(?:[ ,].*)?"
    ),
    re.compile(rf"(?P<year>\d{{4}}){_GAP}*{_MONTH}{_GAP}*{_DAY}{_TIME}"),
]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIMESTAMP = re.compile(
    r"(\d{4})(?:-?(\d\d)(?:-?(\d\d)(?:[T ]?(\d\d)(?::?(\d\d)(?::?(\d\d)(?:\.(\d+))?)?)?)?)?)?"
    r"(?P<zone>Z|[-+]\d\d(?::?\d\d)?)?"
)


class Ambiguous(Exception):
    """A date reads both ways."""


def _date(year: str, month: int | str, day: str) -> datetime.date:
    full_year = int(year)
    if len(year) == 2:
        # Reports are not written in the future.
        full_year += 2000 if 2000 + full_year <= datetime.datetime.now(datetime.UTC).year else 1900
    return datetime.date(full_year, int(month), int(day))


def _plain(value: str) -> str:
    return _WEEKDAY.sub("", " ".join(value[:100].lower().split()))


def parse_date(value: str, order: DateOrder = "") -> datetime.date:
    plain = _plain(value)
    try:
        if match := _YEAR_FIRST.fullmatch(plain):
            return _date(match[1], match[3], match[4])
        if match := _YEAR_LAST.fullmatch(plain):
            first, _, second, year = match.groups()
            order = order or infer_order([plain])
            if not order and int(first) != int(second) and 0 < int(first) <= 12 and 0 < int(second) <= 12:
                raise Ambiguous
            return _date(year, second, first) if order == "day-first" else _date(year, first, second)
        if match := _EXCEL_SERIAL.fullmatch(plain):
            return datetime.date(1899, 12, 30) + datetime.timedelta(days=int(match[1]))
        for pattern in _NAMED_MONTH:
            if match := pattern.fullmatch(plain):
                return _date(match["year"], _MONTHS.index(match["month"]) + 1, match["day"])
    except ValueError:
        raise BadValue(f"its date does not exist{f' when read {order}' if order else ''}") from None
    raise BadValue("its date is in no form that is read; write it as year-month-day")


def minute_of(value: str) -> int | None:
    """The time that follows a date, in minutes. Midnight counts as none, since exports pad dates with it."""
    plain = _plain(value)
    if _EXCEL_SERIAL.fullmatch(plain):
        return round(float(plain.replace(",", ".")) % 1 * 86400) // 60 or None
    if not (match := _CLOCK.search(plain) or _PACKED_CLOCK.match(plain)):
        return None
    hour, minute, half = int(match[1]), int(match[2]), match.groupdict().get("half")
    if hour > (12 if half else 23) or minute > 59:
        return None
    return (hour % 12 + 12 * (half == "p") if half else hour) * 60 + minute or None


def infer_order(values: Iterable[str]) -> DateOrder:
    """The order that a column's dates prove, or "" if they prove neither or both."""
    proven: set[DateOrder] = set()
    for value in values:
        if match := _YEAR_LAST.fullmatch(_plain(value)):
            first, second = int(match[1]), int(match[3])
            if first > 12 >= second:
                proven.add("day-first")
            elif second > 12 >= first:
                proven.add("month-first")
    return proven.pop() if len(proven) == 1 else ""


def leading_date(value: str) -> datetime.date | None:
    """The day in an HL7 or FHIR timestamp, which may be absent or give only a year or month."""
    try:
        return parse_date(value) if _YEAR_FIRST.fullmatch(value) and len(value) >= 8 else None
    except BadValue:
        return None


def first_date(timestamps: Iterable[str]) -> tuple[datetime.date | None, int | None]:
    """The day and the minute of the first HL7 or FHIR timestamp that has a day."""
    return next(((day, minute_of(each)) for each in timestamps if (day := leading_date(each))), (None, None))


def utc_digits(timestamp: str, usual_zone: str = "") -> str:
    """An HL7 or FHIR timestamp in UTC, as 20 digits that sort by time. It is "" if there is no such time.

    A timestamp with no offset takes that of the timestamp `usual_zone`, and failing that counts as UTC.
    """
    match = _TIMESTAMP.fullmatch(timestamp)
    if not match:
        return ""
    usual = _TIMESTAMP.fullmatch(usual_zone)
    zone = match["zone"] or (usual and usual["zone"]) or "Z"
    year, month, day, hour, minute, second, fraction, _ = match.groups()
    time = f"{hour or '00'}{minute or '00'}{min(second or '00', '59')}.{fraction or '0'}"
    try:
        moment = datetime.datetime.fromisoformat(f"{year}{month or '01'}{day or '01'}T{time}{zone}")
        return f"{moment.astimezone(datetime.UTC):%Y%m%d%H%M%S%f}".zfill(20)
    except (ValueError, OverflowError):
        return ""
