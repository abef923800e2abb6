"""HL7 v2 as it arrives: its framing, escapes and fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import hl7

from annotation.formats import limits
from annotation.formats.dates import leading_date
from annotation.formats.decoding import TextFile, decode
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.markup import attachment_text

_LINE_BREAK = re.compile(r"[\n\x0b]|<R>|<SB>|(?=\x1c|<EB>)")
_MESSAGE_START = re.compile(r"MSH[^\w\s]{4}")
_MESSAGE_END = re.compile(r"\x1c|<EB>|[BF][HT]S[^\w\s]|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
_TEXT_TYPES = {"ST", "TX", "FT"}
_PROVIDER_FIELDS = {
    "EVN": (5,), "PV1": (7, 8, 9, 17, 52), "ORC": (10, 11, 12), "OBR": (10, 16, 28, 32, 33, 34, 35),
    "OBX": (16,), "TXA": (5, 9, 10, 11, 22, 23),
}  # fmt: skip
_ID_FIELDS = {"PID": (2, 3, 4, 18, 19, 20), "PV1": (19,), "ORC": (2, 3), "OBR": (2, 3), "TXA": (12,)}


def messages(file: TextFile) -> Iterator[list[str]]:
    """Each message's segments, without MLLP framing, batch envelopes and log lines."""
    segments: list[str] = []
    length = 0
    for line in file.lines():
        for piece in _LINE_BREAK.split(line):
            bare = piece.lstrip(" \t\ufeff")
            starts = _MESSAGE_START.match(bare)
            if segments and (starts or _MESSAGE_END.match(piece)):
                yield segments
                segments, length = [], 0
            length += len(piece) if segments else 0
            if length > limits.ROW_CHARACTERS:
                raise FormatError(file.name, f"a message has over {limits.ROW_CHARACTERS:,} characters")
            if starts or (
                segments and bare[3:4] == segments[0][3] and bare[:3].isalnum() and bare[:3].isupper()
            ):
                segments.append(bare)
            elif segments and bare.strip(" \x1a") and len(segments) > 1:
                # A line break that the sender forgot to escape.
                segments.append(f"ADD{segments[0][3]}\n{piece}")
    if segments:
        yield segments


def _with_continuations(segments: list[str]) -> str:
    return "\r".join(segments).replace(f"\rADD{segments[0][3]}", "")


@dataclass(repr=False)
class Segments:
    """The segments that bear on one report."""

    separators: str  # field, component, repetition, escape, subcomponent
    segments: list[hl7.Segment] = field(default_factory=list)

    @cached_property
    def _by_name(self) -> dict[str, list[hl7.Segment]]:
        by_name: dict[str, list[hl7.Segment]] = {}
        for segment in self.segments:
            by_name.setdefault(str(segment[0]), []).append(segment)
        return by_name

    def all(self, name: str) -> list[hl7.Segment]:
        return self._by_name.get(name, [])

    def repeats(self, name: str, number: int) -> list[list[str]]:
        """Each occurrence of a field, as its components."""
        component, repetition = self.separators[1], self.separators[2]
        return [
            [part.strip() for part in repeat.split(component)]
            for segment in self.all(name)
            for repeat in raw_field(segment, number).split(repetition)
            if repeat.strip(f' "{component}')
        ]

    def first(self, name: str, number: int, component: int = 0) -> str:
        repeats = self.repeats(name, number)
        return self.unescape("".join(repeats[0][component : component + 1])) if repeats else ""

    def unescape(self, raw: str) -> str:
        """Unlike the library's, this keeps all that follows a stray backslash."""
        if self.separators[3] not in raw:
            return raw
        escape = re.escape(self.separators[3])
        plain = dict(zip("FSRET", self.separators, strict=True))

        def character(match: re.Match[str]) -> str:
            code = match[1]
            if code[0] == "X":
                return decode(bytes.fromhex(code[1:]))
            return (
                "\n"
                if code[:3] in {".br", ".sp", ".ce"}
                else " "
                if code[:3] == ".sk"
                else plain.get(code, "")
            )

        codes = r"[FSRETHN]|X(?:[0-9A-Fa-f]{2})+|\.(?:br|fi|nf|ce|(?:sp|in|ti|sk) ?[-+]?\d{0,3})"
        return re.sub(f"{escape}({codes}){escape}", character, raw)

    def text(self, observation: hl7.Segment) -> str | None:
        kind, raw = raw_field(observation, 2).strip().upper(), raw_field(observation, 5)
        if kind in _TEXT_TYPES:
            return "" if raw == '""' else self.unescape(raw.replace(self.separators[2], "\n"))
        parts = raw.split(self.separators[1])
        if (
            kind == "ED"
            and len(parts) > 4
            and parts[2].lower() in {"plain", "html"}
            and parts[3].lower() == "base64"
        ):
            return attachment_text(parts[4], f"text/{parts[2].lower()}")
        return None

    def _name(self, parts: list[str]) -> str:
        """A name's family, given and middle parts, in the order that they are spoken."""
        family, *given = [part.split(self.separators[4])[0] for part in parts[:3]] or [""]
        return self.unescape(" ".join(filter(None, [*given, family])))

    def identifiers(self) -> Iterator[tuple[str, str]]:
        for name, number in (("PID", 5), ("PID", 6), ("PID", 9), ("NK1", 2)):
            yield from (("PATIENT", self._name(parts)) for parts in self.repeats(name, number))
        for name, numbers in _PROVIDER_FIELDS.items():
            for parts in (parts for number in numbers for parts in self.repeats(name, number)):
                # The interpreter fields of OBR hold the whole name in their first component.
                nested = parts[0].split(self.separators[4])
                yield "PROVIDER", self._name(nested[1:] if len(nested) > 1 else parts[1:])
        for name, numbers in _ID_FIELDS.items():
            yield from (("ID", parts[0]) for number in numbers for parts in self.repeats(name, number))
        for parts in self.repeats("PID", 11):
            yield from (("ADDRESS", self.unescape(part)) for part in parts[:3] + parts[4:5])
        yield from (("PHONE", parts[0]) for number in (13, 14) for parts in self.repeats("PID", number))
        if born := leading_date(self.first("PID", 7)):
            yield "DATE", born.isoformat()

    def patient(self) -> str:
        ids = self.repeats("PID", 3)
        record_numbers = [parts for parts in ids if parts[4:5] in (["MR"], ["MRN"])]
        return (record_numbers or ids or self.repeats("PID", 2) or [[""]])[0][0]

    def icd_codes(self) -> Iterator[str]:
        for parts in self.repeats("DG1", 3) + self.repeats("OBR", 31):
            if parts[0] and "".join(parts[2:3]).upper().startswith(("I9", "I10", "ICD")):
                yield parts[0].upper()


def raw_field(segment: hl7.Segment, number: int) -> str:
    # The library's accessors cut a value at its first separator, which loses most of a report.
    return str(segment[number]) if number < len(segment) else ""


def reports_in(segments: list[str]) -> list[Segments]:
    """One report per document, or per order of a result."""
    header = segments[0]
    separators = header[3:8]
    try:
        if len(set(separators)) < 5 or len(header.split(header[3])) < 9:
            raise ValueError
        message = hl7.parse(_with_continuations(segments))
    except (hl7.ParseException, AssertionError, IndexError, ValueError):
        raise BadValue("its MSH segment is damaged") from None
    whole = Segments(separators, list(message))
    if whole.first("MSH", 9) not in {"ORU", "MDM"}:
        raise BadValue("it is neither a result (ORU) nor a document (MDM)")
    if whole.all("TXA") or not whole.all("OBR"):
        return [whole]
    reports: list[Segments] = []
    context: dict[str, list[hl7.Segment]] = {}
    in_order = False
    for segment in whole.segments:
        name = str(segment[0])
        if name == "PID":
            context = {key: value for key, value in context.items() if key in {"MSH", "EVN"}}
        if name == "OBR":
            reports.append(Segments(separators, [part for parts in context.values() for part in parts]))
            context.pop("ORC", None)
        in_order = name == "OBR" or (in_order and name not in {"PID", "ORC"})
        (reports[-1].segments if in_order else context.setdefault(name, [])).append(segment)
    return reports
