"""HL7 v2 results (ORU) and documents (MDM). A row is a message."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import hl7

from annotation.formats import limits
from annotation.formats.dates import leading_date
from annotation.formats.decoding import TextFile, decode
from annotation.formats.errors import BadValue, FormatError
from annotation.formats.markup import attachment_text
from annotation.formats.record import Record, Retraction, Skipped, Stage
from annotation.formats.table import check_row_count

ID_FIELD = re.compile(r"(OBR|ORC|TXA)[-.]?([1-9]\d?)", re.IGNORECASE)

_LINE_BREAK = re.compile(r"[\n\x0b]|<R>|<SB>|(?=\x1c|<EB>)")
_MESSAGE_START = re.compile(r"MSH[^\w\s]{4}")
_MESSAGE_END = re.compile(r"\x1c|<EB>|[BF][HT]S[^\w\s]|\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
_TEXT_TYPES = {"ST", "TX", "FT"}
_PROVIDER_FIELDS = {
    "EVN": (5,), "PV1": (7, 8, 9, 17, 52), "ORC": (10, 11, 12), "OBR": (10, 16, 28, 32, 33, 34, 35),
    "OBX": (16,), "TXA": (5, 9, 10, 11, 22, 23),
}  # fmt: skip
_ID_FIELDS = {"PID": (2, 3, 4, 18, 19, 20), "PV1": (19,), "ORC": (2, 3), "OBR": (2, 3), "TXA": (12,)}
# Sites send the standard's letters or words of their own. "Wet Read" is preliminary, while W is wrong.
_PRELIMINARY = {"P", "I", "R", "S", "PRELIM", "PRELIMINARY", "WET READ", "DI", "IP", "IN", "PA"}
_CORRECTED = {"C", "CORRECTED", "ADDENDUM", "ADDENDED", "EDITED"}
_WITHDRAWN = {"D", "W"}


def _messages(file: TextFile) -> Iterator[list[str]]:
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
class _Report:
    """The segments that bear on one report."""

    separators: str  # field, component, repetition, escape, subcomponent
    segments: list[hl7.Segment] = field(default_factory=list)

    def all(self, name: str) -> list[hl7.Segment]:
        return [segment for segment in self.segments if str(segment[0]) == name]

    def repeats(self, name: str, number: int) -> list[list[str]]:
        """Each occurrence of a field, as its components."""
        component, repetition = self.separators[1], self.separators[2]
        return [
            [part.strip() for part in repeat.split(component)]
            for segment in self.all(name)
            for repeat in _raw(segment, number).split(repetition)
            if repeat.strip(f' "{component}')
        ]

    def first(self, name: str, number: int, component: int = 0) -> str:
        repeats = self.repeats(name, number)
        return self.unescape("".join(repeats[0][component : component + 1])) if repeats else ""

    def unescape(self, raw: str) -> str:
        """Unlike the library's, this keeps all that follows a stray backslash."""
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
        kind, raw = _raw(observation, 2).strip().upper(), _raw(observation, 5)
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


def _raw(segment: hl7.Segment, number: int) -> str:
    # The library's accessors cut a value at its first separator, which loses most of a report.
    return str(segment[number]) if number < len(segment) else ""


def _reports(segments: list[str]) -> list[_Report]:
    """One report per document, or per order of a result."""
    header = segments[0]
    separators = header[3:8]
    try:
        if len(set(separators)) < 5 or len(header.split(header[3])) < 9:
            raise ValueError
        message = hl7.parse(_with_continuations(segments))
    except (hl7.ParseException, AssertionError, IndexError, ValueError):
        raise BadValue("its MSH segment is damaged") from None
    whole = _Report(separators, list(message))
    if whole.first("MSH", 9) not in {"ORU", "MDM"}:
        raise BadValue("it is neither a result (ORU) nor a document (MDM)")
    if whole.all("TXA") or not whole.all("OBR"):
        return [whole]
    reports: list[_Report] = []
    context: dict[str, list[hl7.Segment]] = {}
    in_order = False
    for segment in whole.segments:
        name = str(segment[0])
        if name == "PID":
            context = {key: value for key, value in context.items() if key in {"MSH", "EVN"}}
        if name == "OBR":
            reports.append(_Report(separators, [part for parts in context.values() for part in parts]))
            context.pop("ORC", None)
        in_order = name == "OBR" or (in_order and name not in {"PID", "ORC"})
        (reports[-1].segments if in_order else context.setdefault(name, [])).append(segment)
    return reports


class Hl7Reader:
    def __init__(self, file: TextFile, id_field: str = "") -> None:
        self.file = file
        match = ID_FIELD.fullmatch(id_field)
        self.id_fields = (
            [(match[1].upper(), int(match[2]))]
            if match
            else [("TXA", 12), ("OBR", 3), ("OBR", 18), ("OBR", 2)]
        )

    def __iter__(self) -> Iterator[Record | Skipped]:
        parents: dict[str, str] = {}
        for number, segments in enumerate(_messages(self.file), 1):
            check_row_count(self.file.name, number)
            try:
                reports = _reports(segments)
            except BadValue as error:
                yield Skipped(self.file.name, number, str(error))
                continue
            for report in reports:
                try:
                    yield self._record(report, number, parents)
                except BadValue as error:
                    yield Skipped(self.file.name, number, str(error))

    def _record(self, report: _Report, number: int, parents: dict[str, str]) -> Record | Skipped:
        own_id = next(filter(None, (report.first(*place) for place in self.id_fields)), "")
        if not own_id:
            raise BadValue(f"it has no id in {' or '.join(f'{name}-{n}' for name, n in self.id_fields)}")
        event = report.first("MSH", 9, 1)
        is_addendum, replaces = event in {"T05", "T06"}, event in {"T09", "T10"}
        source_id = parents.get(own_id, own_id)
        if (is_addendum or replaces) and (parent := report.first("TXA", 13)):
            source_id = parents.get(parent, parent)
            if replaces:
                parents[own_id] = source_id
        issued = re.sub(r"\D.*", "", report.first("MSH", 7))
        lines = [
            (_raw(segment, 11).strip().upper(), text)
            for segment in report.all("OBX")
            if (text := report.text(segment)) is not None
        ]
        statuses = {status for status, _ in lines}
        cancelled = event == "T11" or report.first("TXA", 19) == "CA" or report.first("OBR", 25) == "X"
        if cancelled or (statuses and statuses <= _WITHDRAWN):
            return Retraction(
                self.file.name, number, "the source withdrew it", source_id, report.patient(), issued
            )
        text = "\n".join(text for status, text in lines if status not in _WITHDRAWN).strip()
        if not text:
            raise BadValue("it has no text in an OBX segment of type ST, TX or FT")
        # Epic marks an addendum's lines in OBX-3, and may send them without the report that they amend.
        kinds = {parts[0].rpartition(report.separators[4])[2] for parts in report.repeats("OBX", 3)}
        is_addendum |= bool(kinds) and kinds <= {"ADT", "ADN"}
        stated = (report.first("OBR", 25) or report.first("TXA", 17)).upper()
        statuses = {stated} if stated else statuses
        corrected = replaces or statuses & _CORRECTED
        dates = (
            leading_date(report.first(*place)) for place in (("TXA", 4), ("OBR", 7), ("OBR", 22), ("MSH", 7))
        )
        metadata = {
            "exam": report.first("OBR", 4, 1),
            "note_type": report.first("TXA", 2),
            "sex": report.first("PID", 8),
        }
        return Record(
            source_id,
            text,
            report.patient(),
            date=next(filter(None, dates), None),
            icd_codes=tuple(dict.fromkeys(report.icd_codes())),
            metadata={key: value for key, value in metadata.items() if value},
            identifiers=tuple(dict.fromkeys(pair for pair in report.identifiers() if pair[1])),
            file=self.file.name,
            row=number,
            stage=Stage.CORRECTED
            if corrected
            else Stage.PRELIMINARY
            if statuses & _PRELIMINARY
            else Stage.FINAL,
            issued=issued,
            is_addendum=is_addendum,
        )
