"""HL7 v2 results (ORU) and documents (MDM). A row is a message."""

import re
from collections.abc import Iterator
from contextlib import suppress

from annotation.formats.chains import Chains, DocumentPlace
from annotation.formats.dates import first_date, utc_digits
from annotation.formats.decoding import decode_claimed
from annotation.formats.detect import Hl7File
from annotation.formats.errors import BadValue
from annotation.formats.hl7_framing import character_set, messages
from annotation.formats.hl7_messages import Segments, parse, reports_in
from annotation.formats.hl7_text import CORRECTED, PRELIMINARY, WITHDRAWN, ReportText
from annotation.formats.record import Record, Retraction, Skipped, Stage
from annotation.formats.table import check_row_count
from annotation.formats.understanding import Understanding

ID_FIELD = re.compile(r"(OBR|ORC|TXA)[-.]?([1-9]\d?)", re.IGNORECASE)

_DOCUMENT_ID = ("TXA", 12)
_ADDING, _REPLACING, _CANCELLING = {"T05", "T06"}, {"T09", "T10"}, "T11"
_LINKING = re.compile("|".join(_ADDING | _REPLACING))
# OBR-25 (HL7 table 0123) and TXA-17 (table 0271) have more ways than OBX-11 to say that work is unfinished.
_UNFINISHED = {*PRELIMINARY, "O", "N", "A", "M", "DI", "IP", "IN", "PA"}
_CANCELLED = {*WITHDRAWN, "X", "CANCELLED", "CANCELED", "DELETED"}


class Hl7Reader:
    def __init__(self, found: Hl7File, id_field: str, chains: Chains, understood: Understanding) -> None:
        self.file, self.undecoded = found.file, found.undecoded
        self.chains, self.understood = chains, understood
        match = ID_FIELD.fullmatch(id_field)
        self.id_fields = (
            [(match[1].upper(), int(match[2]))]
            if match
            else [_DOCUMENT_ID, ("OBR", 3), ("OBR", 18), ("OBR", 2)]
        )

    def _parse(self, message: str) -> Segments:
        named = character_set(message)
        if self.undecoded:
            message, encoding = decode_claimed(message.encode("latin_1"), named)
            self.understood.decoded_as(encoding)
            if encoding == "windows-1252" and named in {"", "utf_8"}:
                self.understood.note(
                    "Some HL7 messages are not UTF-8 and name no other character set in MSH-18, so "
                    "Windows-1252 was assumed. If accents or other letters look wrong, name the encoding "
                    "(--encoding)."
                )
        return parse(message, named)

    def note_links(self) -> None:
        """Record which documents replace or add to others. Call it for every file before reading any."""
        for message in messages(self.file):
            if _LINKING.search(message, 0, message.find("\r")):
                # A damaged message is reported when it is read.
                with suppress(BadValue):
                    document = self._parse(message)
                    if (event := _event(document)) in _ADDING | _REPLACING:
                        own, parent = document.document_id(12), document.document_id(13)
                        self.chains.link(own, parent, is_addendum=event in _ADDING)

    def __iter__(self) -> Iterator[Record | Skipped]:
        for number, message in enumerate(messages(self.file), 1):
            check_row_count(self.file.name, number)
            try:
                reports = reports_in(self._parse(message))
            except BadValue as error:
                yield Skipped(self.file.name, number, str(error))
                continue
            for report in reports:
                try:
                    yield self._record(report, number)
                except BadValue as error:
                    yield Skipped(self.file.name, number, str(error))

    def _place(self, report: Segments) -> DocumentPlace:
        document = report.document_id(12)
        ids = ((field, report.first(*field)) for field in self.id_fields)
        fallback = (_DOCUMENT_ID, document if _DOCUMENT_ID in self.id_fields else "")
        field, own_id = next(((field, value) for field, value in ids if value), fallback)
        if not own_id:
            raise BadValue(f"it has no id in {' or '.join(f'{name}-{n}' for name, n in self.id_fields)}")
        self.understood.use("id", "{}-{}".format(*field))
        place = self.chains.place(document) if document else DocumentPlace(own_id, False, ())
        if not place.is_addendum and _is_addendum(report):
            # It goes by its report's id, so it has none by which it could be edited or cancelled.
            place = DocumentPlace(place.source_id, True, ())
        return place if field == _DOCUMENT_ID else place._replace(source_id=own_id)

    def _record(self, report: Segments, number: int) -> Record | Skipped:
        source_id, is_addendum, lineage = self._place(report)
        numbers = report.patient_numbers()
        patient = numbers[0].value if numbers else ""
        body, issued = ReportText(report, self.understood.leave_out), _issued(report)
        if _is_cancelled(report) or (body.statuses and body.statuses <= WITHDRAWN):
            place = self.file.name, number, "the source withdrew it", source_id
            # An addendum with no id cannot be taken out alone, so its report goes with it.
            return Retraction(*place, patient, issued, is_addendum and bool(lineage), lineage, numbers)
        text = body.whole()
        self.understood.use("text", *{"NTE-3" if line.kind == "NTE" else "OBX-5": 0 for line in body.lines})
        self.understood.use("patient", patient and ("PID-3" if report.repeats("PID", 3) else "PID-2"))
        date, minute = first_date(
            report.first(*place) for place in (("TXA", 4), ("OBR", 7), ("OBR", 22), ("MSH", 7))
        )
        metadata = {
            "exam": report.first("OBR", 4, 1),
            "note_type": report.first("TXA", 2),
            "sex": report.first("PID", 8),
        }
        return Record(
            source_id,
            text,
            patient,
            date=date,
            minute=minute,
            icd_codes=tuple(dict.fromkeys(report.icd_codes())),
            metadata={key: value for key, value in metadata.items() if value},
            identifiers=tuple(dict.fromkeys(pair for pair in report.identifiers() if pair[1])),
            file=self.file.name,
            row=number,
            stage=_stage(report, body.statuses),
            issued=issued,
            is_addendum=is_addendum,
            lineage=lineage,
            patient_numbers=numbers,
        )


def _event(report: Segments) -> str:
    return report.first("MSH", 9, 1) or report.first("EVN", 1)


def _is_addendum(report: Segments) -> bool:
    # Epic marks an addendum's lines in OBX-3, and may send them without the report that they amend.
    kinds = {parts[0].rpartition(report.separators[4])[2] for parts in report.repeats("OBX", 3)}
    return _event(report) in _ADDING or (bool(kinds) and kinds <= {"ADT", "ADN"})


def _is_cancelled(report: Segments) -> bool:
    return (
        _event(report) == _CANCELLING
        or report.first("TXA", 19) == "CA"
        or report.first("OBR", 25).upper() in _CANCELLED
        or report.first("ORC", 1) in {"CA", "OC", "CR"}
    )


def _issued(report: Segments) -> str:
    """When the result last changed and then, to tell equal times apart, when the message was sent."""
    sent, changed = report.first("MSH", 7), report.first("OBR", 22)
    # A day alone is too coarse, and some senders leave OBR-22 as it was when they cancel.
    precise = re.match(r"\d{12}", changed) and not _is_cancelled(report)
    return ((precise and utc_digits(changed, usual_zone=sent)) or utc_digits(sent)) + utc_digits(sent)


def _stage(report: Segments, line_statuses: set[str]) -> Stage:
    stated = (report.first("OBR", 25) or report.first("TXA", 17)).upper()
    # In the standard an OBR-25 of A means "some results", but dictation systems send it with an addendum.
    if _event(report) in _REPLACING or (line_statuses & CORRECTED and stated in {"", "A", "F"}):
        return Stage.CORRECTED
    if stated in _UNFINISHED or (not stated and line_statuses & PRELIMINARY):
        return Stage.PRELIMINARY
    return Stage.CORRECTED if stated in CORRECTED else Stage.FINAL
