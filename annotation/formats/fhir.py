"""FHIR R4 DiagnosticReport and DocumentReference: alone, in a Bundle, or as bulk NDJSON."""

import re
from collections.abc import Iterator, Sequence
from email.message import Message
from typing import Any

from annotation.formats.chains import Chains, DocumentPlace
from annotation.formats.dates import first_date, utc_digits
from annotation.formats.decoding import decode_claimed
from annotation.formats.detect import JsonFile
from annotation.formats.errors import BadValue
from annotation.formats.fhir_resources import (
    PEOPLE,
    at,
    first,
    identifiers_of,
    number_searched_for,
    record_numbers,
    resources,
    strings,
    target,
)
from annotation.formats.json_values import Object
from annotation.formats.markup import (
    PLAIN_TYPES,
    TEXT_TYPES,
    attachment_text,
    base64_bytes,
    html_text,
    plain_text,
)
from annotation.formats.record import FHIR_ID, PatientNumber, Record, Retraction, Skipped, Stage
from annotation.formats.scratch import Scratch
from annotation.formats.understanding import Understanding

_STAGES = {
    **dict.fromkeys(["registered", "partial", "preliminary"], Stage.PRELIMINARY),
    **dict.fromkeys(["amended", "corrected", "appended"], Stage.CORRECTED),
}
_RETRACTED = {"entered-in-error": "entered in error", "cancelled": "cancelled"}


def _retracted(resource: Object) -> str:
    return next(filter(None, map(_RETRACTED.get, strings(resource, "status", "docStatus"))), "")


def _own_id(resource: Object, address: str) -> str:
    return first(resource, "id") or target(address) or first(resource, "identifier.value")


def _contained(resource: Object, reference: str) -> Any:
    return next((item for item in at(resource, "contained") if f"#{first(item, 'id')}" == reference), None)


def _media_type(attachment: Any) -> tuple[str, str]:
    """The second half of an attachment's media type, such as "html", and its character set."""
    header = Message()
    header["Content-Type"] = ascii(first(attachment, "contentType"))[1:-1]
    return header.get_content_subtype(), header.get_content_charset("")


class FhirReader:
    """Reads all of an import's FHIR files together, since a bulk export keeps its patients in their own."""

    def __init__(self, files: Sequence[JsonFile], scratch: Scratch, understood: Understanding) -> None:
        self.files, self.scratch, self.understood = files, scratch, understood
        self.chains = Chains(scratch)
        self._indexed = False

    def _all(self) -> Iterator[tuple[Object, str]]:
        items = (item for file in self.files for item in resources(file))
        return (item[1:] for item in items if not isinstance(item, Skipped))

    def _index(self) -> None:
        has_links = False
        for resource, address in self._all():
            kind, own_id = first(resource, "resourceType"), _own_id(resource, address)
            keys = {own_id, target(address)} - {""}
            value: object = own_id
            if kind in PEOPLE:
                numbers = record_numbers(resource) if kind == "Patient" else []
                kind, value = PEOPLE[kind], [own_id, identifiers_of(resource), numbers]
            elif kind == "Binary":
                value = {
                    "contentType": first(resource, "contentType"),
                    "data": first(resource, "data", "content"),
                }
            elif kind == "DocumentReference":
                has_links |= "relatesTo" in resource
                for name in strings(resource, "masterIdentifier.value", "identifier.value"):
                    self.scratch.remember("document identifier", name, value=own_id)
            else:
                continue
            for key in keys:
                self.scratch.remember(kind, key, value=value)
        if has_links:
            for resource, address in self._all():
                self._link(resource, address)
        self._indexed = True

    def _link(self, resource: Object, address: str) -> None:
        # What a document that was entered in error says of others is void, like the rest of it.
        if resource.get("resourceType") != "DocumentReference" or _retracted(resource):
            return
        # An addendum that replaces another belongs where that one did.
        for relation in ("appends", "replaces"):
            for link in at(resource, "relatesTo"):
                if first(link, "code", "code.coding.code") == relation:
                    key, name = (
                        target(first(link, "target.reference")),
                        first(link, "target.identifier.value"),
                    )
                    known = self.scratch.recall(
                        *(("DocumentReference", key) if key else ("document identifier", name))
                    )
                    own_id = _own_id(resource, address)
                    self.chains.link(own_id, known or key or name, is_addendum=relation == "appends")
                    break

    def __iter__(self) -> Iterator[Record | Skipped]:
        if not self._indexed:
            self._index()
        for file in self.files:
            for item in resources(file):
                try:
                    yield item if isinstance(item, Skipped) else self._record(file.name, *item)
                except BadValue as error:
                    assert not isinstance(item, Skipped)
                    yield Skipped(file.name, item[0], str(error))

    def _attached_text(self, resource: Object) -> tuple[str, list[str]]:
        """The text of a resource's attachments, and why any gave none.

        Attachments may be one text in several forms, or several texts. Plain ones are preferred.
        """
        plain: list[str] = []
        marked_up: list[str] = []
        faults = []
        for attachment in at(resource, "presentedForm") + at(resource, "content.attachment"):
            if (url := first(attachment, "url")) and not first(attachment, "data"):
                binary = _contained(resource, url) or self.scratch.recall("Binary", target(url))
                if not binary:
                    faults.append("only a URL, and URLs are never fetched")
                    self.understood.leave_out("attachments that are only a URL")
                    continue
                attachment = attachment | {key: value for key, value in binary.items() if value}
            subtype, charset = _media_type(attachment)
            if subtype not in TEXT_TYPES:
                named = subtype.upper() if re.fullmatch(r"[a-z0-9.+-]{1,20}", subtype) else "unknown"
                faults.append(f"of type {named}, not plain text, HTML or RTF")
                self.understood.leave_out(f"attachments of type {named}")
                continue
            text, encoding = decode_claimed(base64_bytes(first(attachment, "data")), charset)
            self.understood.decoded_as(encoding)
            if (text := attachment_text(text, subtype)).strip():
                (plain if subtype in PLAIN_TYPES else marked_up).append(text)
        if plain and marked_up:
            self.understood.leave_out("HTML or RTF attachments beside a plain one", len(marked_up))
        # The same words in HTML and in RTF are one text.
        texts = {" ".join(text.split()): text for text in plain or marked_up}
        return "\n\n".join(texts.values()), faults

    def _text(self, resource: Object) -> str:
        text, faults = self._attached_text(resource)
        field = "attachments"
        if resource["resourceType"] == "DiagnosticReport":
            conclusion = plain_text(first(resource, "conclusion"))
            if not text:
                field = "conclusion" if conclusion else "narrative"
                text = conclusion or html_text(first(resource, "text.div"))
            if " ".join(conclusion.split()) not in " ".join(text.split()):
                self.understood.leave_out("conclusions of reports whose attachment was read")
            if field == "conclusion" and first(resource, "text.div"):
                self.understood.leave_out("narratives of reports whose conclusion was read")
            if results := at(resource, "result"):
                self.understood.leave_out("Observations listed as a report's results", len(results))
        if not text:
            raise BadValue(f"its attachment is {faults[0]}" if faults else "it holds no text")
        self.understood.use("text", field)
        return text

    def _identifiers(self, resource: Object) -> Iterator[tuple[str, str]]:
        providers = ("author", "authenticator", "performer", "resultsInterpreter")
        for kind, roles in (("PATIENT", ("subject",)), ("PROVIDER", providers)):
            for link in (link for role in roles for link in at(resource, role)):
                reference = first(link, "reference")
                yield ("HOSPITAL" if "Organization" in reference else kind), first(link, "display")
                if person := self.scratch.recall(kind, target(reference)):
                    yield from ((found_kind, value) for found_kind, value in person[1])
        yield "HOSPITAL", first(resource, "custodian.display")
        yield from (
            ("ID", value) for value in strings(resource, "identifier.value", "subject.identifier.value")
        )
        for contained in at(resource, "contained"):
            yield from identifiers_of(contained)

    def _patient_numbers(self, resource: Object) -> tuple[PatientNumber, ...]:
        """The id of the Patient resource, if the report refers to one, and then the record numbers."""
        subject: Any = next(iter(at(resource, "subject")), {})
        reference = first(subject, "reference")
        if reference.startswith("#"):
            # Such an id means something only inside this resource.
            numbers = record_numbers(_contained(resource, reference))
        elif not (numbers := number_searched_for(reference)) and (key := target(reference)):
            own_id, _, known = self.scratch.recall("PATIENT", key) or (key, [], [])
            numbers = [PatientNumber(own_id, FHIR_ID), *(PatientNumber(*number) for number in known)]
        numbers += record_numbers(subject)
        if not numbers and (value := first(subject, "identifier.value")):
            numbers = [PatientNumber(value)]
        if numbers:
            self.understood.use("patient", "subject")
        if [number.authority for number in numbers] == [FHIR_ID]:
            self.understood.note(
                "Some FHIR patients came with no record number, so they can be withdrawn only by their "
                "FHIR id. Import their Patient resources together with the reports."
            )
        return tuple(dict.fromkeys(numbers))

    def _place(self, resource: Object, address: str) -> DocumentPlace:
        kind, own_id = first(resource, "resourceType"), _own_id(resource, address)
        if kind in PEOPLE:
            raise BadValue(f"it is a {kind}, whose details serve only to de-identify the reports")
        if kind == "Binary":
            raise BadValue("it is a Binary, which is read only as the attachment of a report")
        if resource.get("resourceType") not in ("DiagnosticReport", "DocumentReference"):
            named = kind if re.fullmatch("[A-Z][A-Za-z]{1,40}", kind) else "unknown"
            self.understood.leave_out(f"{named} resources")
            raise BadValue(f"it is neither a DiagnosticReport nor a DocumentReference, but of type {named}")
        if not own_id:
            raise BadValue("its id is empty")
        self.understood.use("id", f"{kind}.id")
        if kind == "DocumentReference":
            return self.chains.place(own_id)
        # Ids are unique only within a resource type.
        return DocumentPlace(
            f"{kind}/{own_id}" if self.scratch.recall("DocumentReference", own_id) else own_id, False, ()
        )

    def _record(self, name: str, number: int, resource: Object, address: str) -> Record | Skipped:
        source_id, is_addendum, lineage = self._place(resource, address)
        numbers = self._patient_numbers(resource)
        patient = numbers[0].value if numbers else ""
        # A server sets `lastUpdated` at every change, while the sender may leave `issued` as it was.
        stated, updated = (
            utc_digits(first(resource, "issued", "date")),
            utc_digits(first(resource, "meta.lastUpdated")),
        )
        issued = (stated or updated) + (updated or stated)
        if how := _retracted(resource):
            reason = f"the source marks it as {how}"
            return Retraction(name, number, reason, source_id, patient, issued, is_addendum, lineage, numbers)
        stage = _STAGES.get(first(resource, "docStatus", "status"), Stage.FINAL)
        when = ("effectiveDateTime", "effectivePeriod.start", "context.period.start", "date", "issued")
        date, minute = first_date(strings(resource, *when))
        title = first(resource, "code.text", "code.coding.display", "type.text", "type.coding.display")
        codings = [c for c in at(resource, "conclusionCode.coding") if "icd" in first(c, "system").lower()]
        return Record(
            source_id,
            self._text(resource),
            patient,
            date=date,
            minute=minute,
            icd_codes=tuple(code.upper() for coding in codings for code in strings(coding, "code")),
            metadata={"note_type" if lineage else "exam": title} if title else {},
            identifiers=tuple(dict.fromkeys(pair for pair in self._identifiers(resource) if pair[1])),
            file=name,
            row=number,
            stage=Stage.CORRECTED if len(lineage) > 1 and stage == Stage.FINAL else stage,
            issued=issued,
            is_addendum=is_addendum,
            lineage=lineage,
            patient_numbers=numbers,
        )
