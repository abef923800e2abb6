"""Finding by record number the FHIR patients whom version 1.0 stored under their FHIR id alone.

It kept their numbers only in each encrypted original, among the identifiers to remove from the text.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from annotation.core.chunks import chunked
from annotation.formats.record import FHIR_ID
from annotation.models import Import, Original, PatientAlias, Study
from annotation.models.imports import unseal


class EarlyPatients(NamedTuple):
    patients: set[int]
    # The public ids of reports that came with the number, which may be the report's own or a clinician's.
    doubtful_reports: list[str]


def _patients_own(identifiers: Sequence[Sequence[str]]) -> Iterator[str]:
    """Pick the patient's own numbers from an original's identifiers: they follow the patient's name."""
    runs = [
        (kind, [value for _, value in run]) for kind, run in groupby(identifiers, key=lambda pair: pair[0])
    ]
    for index, (kind, values) in enumerate(runs):
        if kind == "ID" and (not index or runs[index - 1][0] == "PATIENT"):
            yield from values[:1] if index == len(runs) - 1 else values


def _originals(import_: Import) -> Iterator[tuple[int, str, Any]]:
    numbered = (
        PatientAlias.objects.filter(study=import_.study_id).exclude(authority=FHIR_ID).values("patient")
    )
    originals = Original.objects.filter(sealed__isnull=False).exclude(report__patient__in=numbered)
    for created in import_.chunks.values_list("created_reports", flat=True).iterator(20):
        for chunk in chunked(created):
            rows = originals.filter(report__in=chunk)
            yield from rows.values_list("report__patient", "report__public_id", "sealed")


def find_early_fhir_patients(study: Study, numbers: Collection[str]) -> EarlyPatients:
    sure, doubtful = set(), defaultdict(set)
    for import_ in study.imports.filter(kind=Import.Kind.REPORTS, site="", created__gt=0):
        formats = import_.details.understood.formats
        for patient, report, sealed in _originals(import_) if "FHIR R4" in formats else ():
            identifiers = unseal(sealed)["identifiers"]
            if len(formats) == 1 and any(value in numbers for value in _patients_own(identifiers)):
                sure.add(patient)
            elif any(kind == "ID" and value in numbers for kind, value in identifiers):
                doubtful[patient].add(report)
    # A number on several reports of one patient, and on nobody else's, is the patient's.
    if len(doubtful) == 1 and not sure:
        sure = {patient for patient, reports in doubtful.items() if len(reports) > 1}
    return EarlyPatients(
        sure, sorted(min(reports) for patient, reports in doubtful.items() if patient not in sure)
    )
