"""Finding the resources in a FHIR file, and the values and people in a resource."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from annotation.formats.detect import JsonFile
from annotation.formats.json_values import Object
from annotation.formats.record import PatientNumber, Skipped

# The kinds of resource that describe a person, with the type that their names have in de-identification.
PEOPLE = {"Patient": "PATIENT", "RelatedPerson": "PATIENT", "Practitioner": "PROVIDER"}
_RECORD_NUMBER = re.compile(r"\bmrn?\b|medical.?record", re.IGNORECASE)
# National and insurers' numbers have systems of HL7's, or this one for a Social Security number.
_NOT_A_HOSPITALS = ("http://hl7.org/fhir/sid/", "urn:oid:2.16.840.1.113883.4.")
_SEARCH = re.compile(r"Patient\?identifier=(?:([^|&]*)\|)?([^&]+)")


def at(value: Any, path: str) -> list[Any]:
    """Everything found along a dotted path, whichever of its steps are lists."""
    found = [value]
    for key in path.split("."):
        children = [item.get(key) for item in found if isinstance(item, dict)]
        found = [item for child in children for item in (child if isinstance(child, list) else [child])]
    return [item for item in found if item is not None]


def strings(value: Any, *paths: str) -> list[str]:
    return [item for path in paths for item in at(value, path) if isinstance(item, str) and item.strip()]


def first(value: Any, *paths: str) -> str:
    return "".join(strings(value, *paths)[:1])


def target(reference: str) -> str:
    """The id in `Patient/1`, in a full or versioned URL, or in `urn:uuid:1`."""
    return re.split("[/|]", reference.partition("/_history")[0].removeprefix("urn:uuid:"))[-1]


def is_fhir(file: JsonFile) -> bool:
    return bool(first(file.first_object(), "resourceType", "resource.resourceType"))


def resources(file: JsonFile) -> Iterator[tuple[int, Object, str] | Skipped]:
    """Each resource with its row and the address that others may refer to it by."""

    def within(number: int, item: Object) -> Iterator[tuple[int, Object, str]]:
        resource = item["resource"] if isinstance(item.get("resource"), dict) else item
        if resource.get("resourceType") != "Bundle":
            yield number, resource, first(item, "fullUrl")
            return
        for entry in at(resource, "entry"):
            yield from within(number, entry if isinstance(entry, dict) else {})

    for item in file.objects():
        yield from [item] if isinstance(item, Skipped) else within(*item)


def identifiers_of(person: Object) -> list[tuple[str, str]]:
    kind = PEOPLE.get(first(person, "resourceType"))
    if not kind:
        return []
    names = at(person, "name") + at(person, "contact.name")
    found = [(kind, " ".join(strings(name, "given", "family")) or first(name, "text")) for name in names]
    found += [("ID", value) for value in strings(person, "identifier.value")]
    found += [("EMAIL" if "@" in value else "PHONE", value) for value in strings(person, "telecom.value")]
    found += [("ADDRESS", v) for v in strings(person, "address.line", "address.city", "address.postalCode")]
    return found + [("DATE", value) for value in strings(person, "birthDate")]


def _number(value: str, system: str) -> PatientNumber:
    return PatientNumber(value.strip(), f"&{system.removeprefix('urn:oid:')}")


def record_numbers(holder: Any) -> list[PatientNumber]:
    """The identifiers of a Patient, or of a reference to one, that are medical record numbers.

    Many servers do not say which those are. Then it is the usual one, or else those that have no type.
    """
    given = [item for item in at(holder, "identifier") if re.search("[1-9]", first(item, "value"))]
    kinds = "type.coding.code", "type.coding.display", "type.text", "system"
    marked = [item for item in given if _RECORD_NUMBER.search(" ".join(strings(item, *kinds)))]
    local = [
        item
        for item in given
        if not at(item, "type.coding") and not first(item, "system").startswith(_NOT_A_HOSPITALS)
    ]
    chosen = marked or [item for item in local if first(item, "use") == "usual"] or local
    return [_number(first(item, "value"), first(item, "system")) for item in chosen]


def number_searched_for(reference: str) -> list[PatientNumber]:
    """The record number in a reference such as `Patient?identifier=system|0042`, if it is one."""
    match = _SEARCH.search(unquote(reference))
    return [_number(match[2], match[1] or "")] if match else []
