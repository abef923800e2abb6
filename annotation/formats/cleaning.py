"""The checks that every record passes, whichever reader or request it came from."""

import re
from dataclasses import replace
from itertools import chain

from annotation.formats import limits
from annotation.formats.record import PatientNumber, Record, Skipped

_HALF_OF_A_PAIR = re.compile("[\ud800-\udfff]")


def storable(text: str) -> str:
    """Text with line feeds for line ends, as a browser will count it, and nothing a database refuses."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # PostgreSQL cannot store a NUL, nor UTF-8 half of a surrogate pair.
    text = text.replace("\0", "")
    return text if text.isascii() else _HALF_OF_A_PAIR.sub("\ufffd", text)


def clean(record: Record) -> Record | Skipped:
    def skipped(reason: str) -> Skipped:
        return Skipped(record.file, record.row, reason)

    if not record.text.replace("\0", "").strip():
        return skipped("its text is empty")
    if len(record.text) > limits.REPORT_CHARACTERS:
        return skipped(f"its text is longer than {limits.REPORT_CHARACTERS:,} characters")
    ids = [record.source_id, record.source_patient, *record.lineage, *chain(*record.patient_numbers)]
    if max(map(len, ids)) > limits.ID_CHARACTERS:
        return skipped(f"its id or patient id is longer than {limits.ID_CHARACTERS} characters")
    short = [
        *record.metadata,
        *record.metadata.values(),
        *record.icd_codes,
        *(v for _, v in record.identifiers),
    ]
    if short and max(map(len, short)) > limits.METADATA_CHARACTERS:
        return skipped(
            f"a metadata or identifying value is longer than {limits.METADATA_CHARACTERS} characters"
        )
    if all(storable(text) is text for text in (record.text, *ids, *short)):
        return record
    return replace(
        record,
        source_id=storable(record.source_id),
        text=storable(record.text),
        source_patient=storable(record.source_patient),
        icd_codes=tuple(map(storable, record.icd_codes)),
        metadata={storable(key): storable(value) for key, value in record.metadata.items()},
        identifiers=tuple((kind, storable(value)) for kind, value in record.identifiers),
        lineage=tuple(map(storable, record.lineage)),
        patient_numbers=tuple(PatientNumber(*map(storable, number)) for number in record.patient_numbers),
    )
