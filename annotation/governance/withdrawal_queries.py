"""Whom a withdrawal means, and what it would erase."""

from dataclasses import dataclass
from itertools import chain

from django.db.models import Q, Value

from annotation.core.errors import Invalid
from annotation.core.sites import several_sites, site_named, sites_meant
from annotation.exporting.release_queries import releases_holding
from annotation.formats import limits
from annotation.formats.cleaning import storable
from annotation.formats.record import FHIR_ID, PatientNumber
from annotation.formats.table import value_of
from annotation.governance.early_fhir import EarlyPatients, find_early_fhir_patients
from annotation.models import Annotation, Patient, PatientAlias, Report, Split, Study, Suggestion
from annotation.reports.lookups import other_cases, patient_lookup, report_lookup
from annotation.reports.patients import PatientDirectory, are_several, authorities_differ

# The ways to name a patient. They are the crosswalk's columns, with `report` for its `id`.
KINDS = {
    "source_patient": "The patient’s MRN (medical record number)",
    "source_id": "The accession number of one of their reports",
    "patient": "The patient’s id in Overread",
    "report": "The id in Overread of one of their reports",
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


def _with_number(study: Study, spellings: list[str], site: str) -> list[Patient]:
    directory = PatientDirectory(study, site, map(PatientNumber, spellings))
    holders = next(filter(None, map(directory.holders, spellings)), [])
    # A server's id for one patient may be the record number of another.
    numbered = [holder for holder in holders if holder.authority != FHIR_ID]
    if are_several(numbered):
        authorities = ", ".join(sorted({holder.authority.strip("&") for holder in numbered} - {""}))
        raise Invalid(
            f"Several patients have that number, from different assigning authorities ({authorities}). "
            "Give the accession number of one of the patient's reports instead.",
            "source_patient",
        )
    found = Q(lookup__in=[holder.patient for holder in numbered])
    early = find_early_fhir_patients(study, spellings) if not site else EarlyPatients(set(), [])
    if early.doubtful_reports and not (holders or early.patients):
        raise Invalid(
            "No patient is known by that number, but it came with the FHIR report "
            f"{early.doubtful_reports[0]}. If that report is theirs, withdraw them by its id in Overread.",
            "source_patient",
        )
    if not (numbered or early.patients):
        found = Q(lookup__in=[holder.patient for holder in holders])
    return list(study.patients.filter(found | Q(pk__in=early.patients)).order_by("pk"))


def _with_report(study: Study, spellings: list[str], site: str) -> list[Patient]:
    lookups = [report_lookup(study, spelling, site) for spelling in spellings]
    reports = [study.reports.filter(lookup=lookup).values("patient") for lookup in lookups]
    documents = [study.document_aliases.filter(lookup=lookup).values("report__patient") for lookup in lookups]
    found = [*(Q(pk__in=rows) for rows in reports + documents), *(Q(lookup=lookup) for lookup in lookups)]
    return next(filter(None, (list(study.patients.filter(condition)) for condition in found)), [])


def _was_imported(study: Study, patient: Patient) -> bool:
    """False for the tombstone of a number that matched nobody, which may have been mistyped."""
    withdrawals = study.audit_events.filter(event="patient.withdrawn")
    unmatched = withdrawals.filter(details__reports=0, details__patient=patient.public_id)
    return patient.withdrawn_at is None or not unmatched.exists()


def _in_other_case(study: Study, kind: str, given: str, sites: list[str]) -> dict[str, list[Patient]]:
    """By site, the patient whose id differs from this one in case alone."""
    lookup, search = (
        (patient_lookup, _with_number) if kind == "source_patient" else (report_lookup, _with_report)
    )
    tables = (study.patients, study.patient_aliases, study.reports, study.document_aliases)
    by_site: dict[str, list[Patient]] = {}
    for site in sites:
        cases = {lookup(study, spelling, site): spelling for spelling in other_cases(given)}
        stored = [rows.filter(lookup__in=cases).values_list("lookup", flat=True) for rows in tables]
        # Upper case is tried in any event, for the FHIR patients whose numbers have no look-up.
        spellings = {cases[each] for each in chain(*stored)} | {given.upper()} - {given}
        found = {tuple(search(study, [spelling], site)) for spelling in spellings} - {()}
        found = {each for each in found if not all(p.withdrawn_at for p in each)} or set(list(found)[:1])
        if len(found) > 1:
            raise Invalid("Several patients have that id in other cases. Give it as it was imported.", kind)
        if found:
            by_site[site] = list(found.pop())
    return by_site


def _with_twins(study: Study, patients: list[Patient]) -> list[Patient]:
    """Add other patient rows with the same record number, which two import routes may have created."""
    own = PatientAlias.objects.filter(patient__in=patients).exclude(authority=FHIR_ID)
    twins = set()
    for lookup, authority in own.values_list("lookup", "authority"):
        rows = study.patient_aliases.filter(lookup=lookup).values_list("patient", "authority")
        holders = dict(study.patients.filter(lookup=lookup).values_list("pk", Value(""))) | dict(rows)
        twins |= {
            pk
            for pk, other in holders.items()
            if other != FHIR_ID and not authorities_differ(authority, other)
        }
    # A patient from a table has no alias, but others may have one with their number.
    bare = [patient.lookup for patient in patients if not patient.aliases.exists()]
    twins.update(
        study.patient_aliases.filter(lookup__in=bare)
        .exclude(authority=FHIR_ID)
        .values_list("patient", flat=True)
    )
    others = study.patients.filter(pk__in=twins - {patient.pk for patient in patients})
    return [*patients, *others.order_by("pk")]


def find_patient(study: Study, kind: str, given: str, site: str = "") -> list[Patient]:
    """Every row that stands for one person. An unknown record number gives a row that is not saved.

    `site` is needed only where the id alone leaves doubt.
    """
    given = given.strip()
    if not given or len(given) > limits.ID_CHARACTERS or storable(given) != given:
        raise Invalid(f"Give an id of 1 to {limits.ID_CHARACTERS} characters.", kind)
    # An id in a table was stored without the dressing that spreadsheets add; one sent by REST, as it came.
    spellings = [given, value_of(given) or given]
    # A patient may withdraw before the study has its first report from any site.
    sites = sites_meant(study, site) if study.sites() else [site_named(study, site)]
    if kind in ("source_patient", "source_id"):
        search = _with_number if kind == "source_patient" else _with_report
        by_site = {name: patients for name in sites if (patients := search(study, spellings, name))}
        if not any(_was_imported(study, patient) for found in by_site.values() for patient in found):
            by_site = _in_other_case(study, kind, spellings[-1], sites) or by_site
    else:
        field = "public_id" if kind == "patient" else "reports__public_id"
        patients = list(study.patients.filter(**{field: given}))
        by_site = {"": patients} if patients else {}
    if len(by_site) > 1:
        raise Invalid(f"That id is {several_sites(by_site)}. Name the patient's site (--site).", "site")
    if by_site:
        return _with_twins(study, *by_site.values())
    if kind != "source_patient":
        raise Invalid(f"This study has no {'patient' if kind == 'patient' else 'report'} with that id.", kind)
    if len(sites) > 1:
        raise Invalid(f"{_UNKNOWN} To keep them out of later imports, name their site (--site).", "site")
    # No model learns from the test split, so a tombstone there casts doubt on none.
    cases = dict.fromkeys([number := spellings[-1], number.upper(), number.lower()])
    return [Patient(study=study, lookup=patient_lookup(study, c, sites[0]), split=Split.TEST) for c in cases]


def erasure_of(study: Study, patients: list[Patient]) -> Erasure:
    if patients[0].pk is None:
        return Erasure(None, False, 0, 0, 0, [])
    report_ids = list(Report.objects.filter(patient__in=patients).values_list("pk", flat=True))
    return Erasure(
        patient=min(patients, key=lambda patient: patient.withdrawn_at is not None).public_id,
        already_withdrawn=all(patient.withdrawn_at for patient in patients),
        reports=len(report_ids),
        readings=Annotation.objects.filter(report__patient__in=patients).count(),
        suggestions=Suggestion.objects.filter(text_version__report__patient__in=patients).count(),
        releases=[
            release.name for release in releases_holding(study, report_ids) if release.state != "failed"
        ],
    )
