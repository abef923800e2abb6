"""Following a chain of documents back into earlier imports, and applying what their source cancels."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from annotation.core import keys
from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.core.permissions import Actor
from annotation.formats.parts import unpacked
from annotation.formats.record import Record, Retraction
from annotation.formats.versions import Item
from annotation.models import Exclusion, Original, Report, Study
from annotation.reading import exclusions
from annotation.reports.lookups import report_lookup
from annotation.reports.patients import PatientDirectory, numbers_of

RETRACTED = "The source withdrew this report."


class Placed(NamedTuple):
    item: Item
    # It can be compared with its report only once everything before it is stored.
    builds_on_stored: bool = False


class _Document(NamedTuple):
    sealed_source_id: bytes | memoryview
    is_addendum: bool = False


def _ids(item: Item) -> list[str]:
    """The documents that might lead to an item's report, nearest first."""
    if isinstance(item, Record | Retraction) and item.lineage:
        return [*reversed(item.lineage), item.source_id]
    return []


def _known_documents(study: Study, site: str, items: list[Item]) -> dict[str, _Document]:
    names = {report_lookup(study, name, site): name for item in items for name in _ids(item)}
    if not names:
        return {}
    reports = study.reports.filter(lookup__in=among(names)).values_list("lookup", "sealed_source_id")
    aliases = study.document_aliases.filter(lookup__in=among(names))
    known = {names[lookup]: _Document(sealed) for lookup, sealed in reports}
    for lookup, sealed, is_addendum in aliases.values_list(
        "lookup", "report__sealed_source_id", "is_addendum"
    ):
        known[names[lookup]] = _Document(sealed, is_addendum)
    return known


def _place(item: Item, known: dict[str, _Document]) -> Placed:
    name = next((name for name in _ids(item) if name in known), None)
    if name is None or not isinstance(item, Record | Retraction):
        return Placed(item, isinstance(item, Record) and item.is_addendum)
    source_id = keys.decrypt(known[name].sealed_source_id).decode()
    # An addendum that came alone, or before its report, may have been stored as a report.
    is_report = name in item.lineage and name == source_id
    is_addendum = known[name].is_addendum or (item.is_addendum and not is_report)
    if isinstance(item, Retraction) and is_addendum:
        fields = ("source_patient", "file", "row", "issued", "lineage", "patient_numbers")
        blank = Record(source_id, "", is_addendum=True, **{field: getattr(item, field) for field in fields})
        return Placed(blank, builds_on_stored=True)
    moved = replace(item, source_id=source_id, is_addendum=is_addendum)
    return Placed(moved, is_addendum or source_id != item.source_id)


def placed(study: Study, site: str, items: Iterable[Item]) -> Iterator[Placed]:
    """Give each document the id of the stored report that it belongs to.

    The cancellation of a stored addendum becomes an addendum with no text, since it changes its report.
    """
    for chunk in chunked(items, 100):
        known = _known_documents(study, site, chunk)
        yield from (_place(item, known) for item in chunk)


def _is_its_patient(report: Report, retraction: Retraction) -> bool:
    numbers, owner = numbers_of(retraction), report.patient.lookup
    found = PatientDirectory(report.study, report.site, numbers).find(numbers, owner)
    return not numbers or any(holder.patient == owner for holder in found or [])


def _was_replaced(report: Report, retraction: Retraction) -> bool:
    original = Original.objects.get(report=report, text_versions__current=True).unseal()
    return bool(original and set(retraction.lineage[-1:]) & set(unpacked(original)[0].ids[:-1]))


def retract(actor: Actor, study: Study, site: str, items: list[Item], lookups: list[str]) -> None:
    """Exclude the reports that their source took back, and those with `lookups`. Once restored, they stay."""
    candidates = study.reports.exclude(exclusions__note=RETRACTED).select_related("patient")
    reports = list(candidates.filter(lookup__in=lookups))
    for item in items:
        if isinstance(item, Retraction) and not item.is_addendum:
            report = candidates.filter(lookup=report_lookup(study, item.source_id, site)).first()
            if report and _is_its_patient(report, item) and not _was_replaced(report, item):
                reports.append(report)
    for report in reports:
        exclusions.exclude(
            actor=actor, study=study, report=report, reason=Exclusion.Reason.OTHER, note=RETRACTED
        )
