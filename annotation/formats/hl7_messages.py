"""The segments of an HL7 v2 message: their fields and escapes, and the people whom they name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from annotation.formats.dates import leading_date
from annotation.formats.decoding import decode_claimed
from annotation.formats.errors import BadValue
from annotation.formats.record import PatientNumber

# A segment's name and then its fields, whole. A report's text may hold the signs that split a field further.
Segment = list[str]

_PROVIDER_FIELDS = {
    "EVN": (5,), "PV1": (7, 8, 9, 17, 52), "ORC": (10, 11, 12), "OBR": (10, 16, 28, 32, 33, 34, 35),
    "OBX": (16,), "NTE": (5,), "TXA": (5, 9, 10, 11, 22, 23),
}  # fmt: skip
_ID_FIELDS = {"PID": (2, 3, 4, 18, 19, 20), "PV1": (19,), "ORC": (2, 3), "OBR": (2, 3), "TXA": (12,)}
_ESCAPES = r"[FSRETPHN]|X(?:[0-9A-Fa-f]{2})+|\.(?:br|fi|nf|ce|(?:sp|in|ti|sk) ?[-+]?\d{0,3})"
_FORMATTING = {".br": "\n", ".sp": "\n", ".ce": "\n", ".sk": " "}


@dataclass(repr=False)
class Segments:
    """The segments of a message, or those that bear on one of its reports."""

    separators: str  # field, component, repetition, escape, subcomponent, truncation
    character_set: str
    segments: list[Segment] = field(default_factory=list)

    @cached_property
    def _by_name(self) -> dict[str, list[Segment]]:
        by_name: dict[str, list[Segment]] = {}
        for segment in self.segments:
            by_name.setdefault(segment[0], []).append(segment)
        return by_name

    def all(self, name: str) -> list[Segment]:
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

    def document_id(self, number: int) -> str:
        """TXA-12 or TXA-13. Epic leaves the first two components empty and sends the id in the third."""
        return self.first("TXA", number) or (
            "" if self.first("TXA", number, 1) else self.first("TXA", number, 2)
        )

    def unescape(self, raw: str) -> str:
        """An escape sign that begins no known sequence is kept, with all that follows it."""
        if self.separators[3] not in raw:
            return raw
        escape = re.escape(self.separators[3])
        plain = dict(zip("FSRETP", self.separators, strict=True))

        def character(match: re.Match[str]) -> str:
            code = match[1]
            if code[0] == "X":
                return decode_claimed(bytes.fromhex(code[1:]), self.character_set)[0]
            return _FORMATTING.get(code[:3]) or plain.get(code, "")

        return re.sub(f"{escape}({_ESCAPES}){escape}", character, raw)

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
        yield "ID", self.document_id(12)
        for parts in self.repeats("PID", 11):
            yield from (("ADDRESS", self.unescape(part)) for part in parts[:3] + parts[4:5])
        yield from (("PHONE", parts[0]) for number in (13, 14) for parts in self.repeats("PID", number))
        if born := leading_date(self.first("PID", 7)):
            yield "DATE", born.isoformat()

    def patient_numbers(self) -> tuple[PatientNumber, ...]:
        """The record numbers in PID-3 or, if it marks none as such, the patient's first id."""
        ids = [parts for parts in self.repeats("PID", 3) or self.repeats("PID", 2) if parts[0]]
        first, *others = [parts for parts in ids if parts[4:5] in (["MR"], ["MRN"])] or ids[:1] or [[""]]
        # A placeholder such as "UNKNOWN" or "0000" would make one patient of many.
        real = [first, *(parts for parts in others if re.search("[1-9]", parts[0]))]
        return tuple(
            PatientNumber(parts[0], "&".join("".join(parts[3:4]).split(self.separators[4])[:2]).rstrip("&"))
            for parts in real
            if parts[0]
        )

    def icd_codes(self) -> Iterator[str]:
        for parts in self.repeats("DG1", 3) + self.repeats("OBR", 31):
            if parts[0] and "".join(parts[2:3]).upper().startswith(("I9", "I10", "ICD")):
                yield parts[0].upper()


def raw_field(segment: Segment, number: int) -> str:
    return segment[number] if number < len(segment) else ""


def parse(message: str, character_set: str) -> Segments:
    bar = message[3]
    header, *segments = (line.split(bar) for line in message.split("\r"))
    if len(set(message[3:8])) < 5 or len(header) < 9:
        raise BadValue("its MSH segment is damaged")
    # The separator itself counts as MSH-1.
    header.insert(1, bar)
    return Segments(message[3:8] + (header[2][4:5] or "#"), character_set, [header, *segments])


def reports_in(whole: Segments) -> list[Segments]:
    """One report per document, or per order of a result."""
    if (kind := whole.first("MSH", 9)) not in {"ORU", "MDM"}:
        named = f" but {kind}" if re.fullmatch("[A-Z]{3}", kind) else ""
        raise BadValue(f"it is neither a result (ORU) nor a document (MDM){named}")
    if whole.all("TXA") or not whole.all("OBR"):
        return [whole]
    reports: list[Segments] = []
    patient: list[Segment] = []
    order: list[Segment] = []
    current = header = list[Segment]()
    for segment in whole.segments:
        if segment[0] == "PID":
            current = patient = []
        elif segment[0] == "ORC":
            current = order = []
        elif segment[0] == "OBR":
            current, order = [*header, *patient, *order], []
            reports.append(replace(whole, segments=current))
        current.append(segment)
    return reports
