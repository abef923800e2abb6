"""Whom a withdrawal means, and what it would erase."""

from dataclasses import dataclass

from annotation.core.errors import Invalid
from annotation.exporting.release_queries import releases_holding
from annotation.formats import limits
from annotation.formats.cleaning import storable
from annotation.formats.table import value_of
from annotation.models import Annotation, Patient, Split, Study, Suggestion
from annotation.reports.storing import patient_lookup, report_lookup

# The ways to name a patient. They are the crosswalk's columns, with `report` for its `id`.
KINDS = {
    "source_patient": "The patient’s record number",
    "source_id": "The source id of one of their reports",
    "patient": "The patient’s public id",
    "report": "The public id of one of their reports",
}
_UNKNOWN = "This study has no patient with that record number."


@dataclass(frozen=True)
class Erasure:
    # Null for someone who was never imported.
    patient: str | None
    already_withdrawn: bool
    reports: int
    readings: int
    suggestions: int
    releases: list[str]

    @property
    def prospect(self) -> str:
        if self.patient is None:
            return f"{_UNKNOWN} Withdrawing them erases nothing, and keeps them out of later imports."
        return f"This would erase {self._losses('would be')}"

    @property
    def outcome(self) -> str:
        if self.already_withdrawn:
            return "This patient had already been withdrawn."
        if self.patient is None:
            return f"{_UNKNOWN} Nothing was erased, and later imports will leave them out."
        return f"Erased {self._losses('were')}"

    def _losses(self, verb: str) -> str:
        counts = {"report": self.reports, "reading": self.readings, "suggestion": self.suggestions}
        erased = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        releases = f" These releases {verb} withdrawn: {', '.join(self.releases)}." if self.releases else ""
        return f"{erased}.{releases}"


def find_patient(study: Study, kind: str, given: str) -> Patient:
    """A record number that the study does not know gives a patient who is not saved."""
    given = given.strip()
    if not given or len(given) > limits.ID_CHARACTERS or storable(given) != given:
        raise Invalid(f"Give an id of 1 to {limits.ID_CHARACTERS} characters.", kind)
    # An id in a table was stored without the dressing that spreadsheets add; one sent by REST, as it came.
    spellings = [given, value_of(given) or given]
    patients = study.patients.all()
    if kind == "source_patient":
        lookups = [patient_lookup(study, spelling) for spelling in spellings]
        found = [patients.filter(lookup=lookup) for lookup in lookups]
    elif kind == "source_id":
        lookups = [report_lookup(study, spelling) for spelling in spellings]
        found = [patients.filter(**{field: v}) for v in lookups for field in ("reports__lookup", "lookup")]
    else:
        found = [patients.filter(**{"public_id" if kind == "patient" else "reports__public_id": given})]
    if patient := next(filter(None, (candidates.first() for candidates in found)), None):
        return patient
    if kind != "source_patient":
        raise Invalid(f"This study has no {'patient' if kind == 'patient' else 'report'} with that id.", kind)
    # No model learns from the test split, so a tombstone there casts doubt on none.
    return Patient(study=study, lookup=lookups[-1], split=Split.TEST)


def erasure_of(study: Study, patient: Patient) -> Erasure:
    if patient.pk is None:
        return Erasure(None, False, 0, 0, 0, [])
    report_ids = list(patient.reports.values_list("pk", flat=True))
    return Erasure(
        patient=patient.public_id,
        already_withdrawn=patient.withdrawn_at is not None,
        reports=len(report_ids),
        readings=Annotation.objects.filter(report__patient=patient).count(),
        suggestions=Suggestion.objects.filter(text_version__report__patient=patient).count(),
        releases=[
            release.name for release in releases_holding(study, report_ids) if release.state != "failed"
        ],
    )
