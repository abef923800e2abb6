"""HL7 v2 results (ORU) and documents (MDM). A row is a message."""

import re
from collections.abc import Iterator

from annotation.formats.dates import leading_date
from annotation.formats.decoding import TextFile
from annotation.formats.errors import BadValue
from annotation.formats.hl7_messages import Segments, messages, raw_field, reports_in
from annotation.formats.record import Record, Retraction, Skipped, Stage
from annotation.formats.table import check_row_count

ID_FIELD = re.compile(r"(OBR|ORC|TXA)[-.]?([1-9]\d?)", re.IGNORECASE)

# Sites send the standard's letters or words of their own. "Wet Read" is preliminary, while W is wrong.
_PRELIMINARY = {"P", "I", "R", "S", "PRELIM", "PRELIMINARY", "WET READ", "DI", "IP", "IN", "PA"}
_CORRECTED = {"C", "CORRECTED", "ADDENDUM", "ADDENDED", "EDITED"}
_WITHDRAWN = {"D", "W"}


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
        for number, segments in enumerate(messages(self.file), 1):
            check_row_count(self.file.name, number)
            try:
                reports = reports_in(segments)
            except BadValue as error:
                yield Skipped(self.file.name, number, str(error))
                continue
            for report in reports:
                try:
                    yield self._record(report, number, parents)
                except BadValue as error:
                    yield Skipped(self.file.name, number, str(error))

    def _record(self, report: Segments, number: int, parents: dict[str, str]) -> Record | Skipped:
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
            (raw_field(segment, 11).strip().upper(), text)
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
