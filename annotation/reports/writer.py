"""The rows of a chunk of reports: patients and splits, sealed originals, and the text versions served."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from django.db.models import Max

from annotation.core import keys
from annotation.core.bulk import among, insert
from annotation.formats.parts import ReportPart, packed
from annotation.formats.record import SPLITS, UNKNOWN_SPLIT, OriginalContent, Record
from annotation.models import (
    Assignment,
    DocumentAlias,
    Original,
    Patient,
    Report,
    Round,
    Split,
    Study,
    TextVersion,
)
from annotation.models.imports import seal
from annotation.models.reports import new_patient_id, new_report_id, patient_day
from annotation.reports.lookups import report_lookup
from annotation.text.preparation import PreparedText
from annotation.text.workers import TextJob

Status = Literal["created", "updated", "unchanged", "skipped"]

OTHER_PATIENT = "a report with this id belongs to another patient, or was imported without one"
WITHDRAWN = "the patient has withdrawn from the study"
# By the patient's split.
OTHER_SPLIT = {
    split.value: f"the patient already belongs to the {split.label.lower()} set" for split in Split
}


@dataclass(slots=True, repr=False)
class PlannedReport:
    """A record with its keyed hashes. It has a job if its text is to be stored."""

    record: Record
    lookup: str
    patient: str
    digest: str
    site: str = ""
    # The lookup of the patient who already has this report, if anyone does.
    owner: str = ""
    job: TextJob | None = None
    objection: str = ""
    parts: Sequence[ReportPart] = ()
    # The text is to be stored although an earlier version had it.
    is_again: bool = False
    # An original whose text stands, with its new contents: a later document now holds that text.
    relinked: tuple[int, OriginalContent] | None = None
    # It cancels an addendum that cannot be taken out, so the report must be excluded.
    retracts: bool = False


class Description(TypedDict):
    """What a source says about a report, besides its text."""

    year: int | None
    icd_codes: list[str]
    metadata: dict[str, str]
    day: int | None
    minute: int | None


@dataclass(slots=True)
class StoreResult:
    """What became of one record. The ids are 0 where it was skipped, or brought no new text."""

    status: Status
    reason: str = ""
    report_id: int = 0
    public_id: str = ""
    patient_id: int = 0
    text_version_id: int = 0
    lacks_sections: bool = False
    is_near_duplicate: bool = False
    # The report's description before and after, if the record changed it.
    redescribed: tuple[Description, Description] | None = None


@dataclass(slots=True, repr=False)
class _Patient:
    pk: int
    split: str
    withdrawn: bool = False
    source_id: str = ""


@dataclass(slots=True, repr=False)
class _Report:
    pk: int
    public_id: str
    patient: str
    year: int | None
    icd_codes: list[str]
    metadata: dict[str, str]
    day: int | None
    minute: int | None
    source_id: str = ""
    site: str = ""
    versions: int = 0
    is_renewed: bool = False
    digests: set[str] = field(default_factory=set)

    def description(self) -> Description:
        return {
            "year": self.year,
            "icd_codes": self.icd_codes,
            "metadata": self.metadata,
            "day": self.day,
            "minute": self.minute,
        }


class ReportWriter:
    """Reads what the study holds of some records, takes them one by one, then writes them together."""

    def __init__(self, study: Study, plans: Sequence[PlannedReport]) -> None:
        self.study = study
        reports = study.reports.filter(lookup__in=among([plan.lookup for plan in plans]))
        columns = (
            "lookup",
            "pk",
            "public_id",
            "patient__lookup",
            "year",
            "icd_codes",
            "metadata",
            "day",
            "minute",
        )
        self.reports = {lookup: _Report(*rest) for lookup, *rest in reports.values_list(*columns)}
        if by_id := {report.pk: report for report in self.reports.values()}:
            for pk, digest in Original.objects.filter(report__in=among(by_id)).values_list(
                "report", "digest"
            ):
                by_id[pk].digests.add(digest)
            for pk, number in (
                TextVersion.objects.filter(report__in=among(by_id))
                .values_list("report")
                .annotate(Max("number"))
            ):
                by_id[pk].versions = number
        # A withdrawal also leaves a tombstone under each erased report's own lookup.
        wanted = {key for plan in plans for key in (plan.patient, plan.lookup)}
        wanted |= {report.patient for report in self.reports.values()}
        patients = study.patients.filter(lookup__in=among(wanted)).values_list(
            "lookup", "pk", "split", "withdrawn_at"
        )
        self.patients = {lookup: _Patient(pk, split, bool(at)) for lookup, pk, split, at in patients}
        self._results: list[tuple[StoreResult, _Report]] = []
        self._texts: list[tuple[StoreResult, _Report, int, PlannedReport, PreparedText]] = []
        self._described: dict[int, _Report] = {}
        self._documents: list[tuple[_Report, PlannedReport]] = []

    def _objection(self, plan: PlannedReport, report: _Report | None) -> str:
        record, patient = plan.record, self.patients.get(plan.patient)
        if not record.source_id.strip():
            return "its id is empty"
        if not record.text.strip() and not plan.objection:
            return "its text is empty"
        if record.split and record.split not in SPLITS:
            return UNKNOWN_SPLIT
        if any(known and known.withdrawn for known in (patient, self.patients.get(plan.lookup))):
            return WITHDRAWN
        if report and record.source_patient and report.patient != plan.patient:
            return OTHER_PATIENT
        if patient and record.split and record.split != patient.split:
            return OTHER_SPLIT[patient.split]
        return plan.objection

    def add(self, plan: PlannedReport, prepared: PreparedText | None) -> StoreResult:
        report = self.reports.get(plan.lookup)
        if reason := self._objection(plan, report):
            return StoreResult("skipped", reason)
        if report and plan.digest in report.digests and (report.is_renewed or not plan.is_again):
            change = self._describe(report, plan, replace=False)
            result = StoreResult("updated" if change else "unchanged", redescribed=change)
        elif prepared is None:
            # A plan has no job if the text was there when it was made, and an undo may have come between.
            cause = "de-identification failed" if plan.job else "it was erased during the import"
            return StoreResult("skipped", f"{cause}, so the report was held back")
        else:
            result = StoreResult(
                "updated" if report else "created",
                lacks_sections=bool(self.study.sections and not prepared.sections),
            )
            if report:
                result.redescribed = self._describe(report, plan, replace=not plan.record.is_addendum)
            else:
                report = self.reports[plan.lookup] = self._new_report(plan)
            report.versions, report.is_renewed = report.versions + 1, True
            report.digests.add(plan.digest)
            self._texts.append((result, report, report.versions, plan, prepared))
        self._results.append((result, report))
        if plan.relinked or set(plan.record.lineage) - {plan.record.source_id}:
            self._documents.append((report, plan))
        return result

    def _describe(
        self, report: _Report, plan: PlannedReport, *, replace: bool
    ) -> tuple[Description, Description] | None:
        """Take in codes and metadata that the report lacks. Only a correction replaces what it has."""
        record, metadata = plan.record, _with_site(plan.record.metadata, plan.site)
        before = report.description()
        if record.date and (replace or not report.year):
            report.year = record.date.year
        if record.date:
            day = patient_day(report.patient, record.date)
            if report.day is None or (replace and day != report.day):
                report.day, report.minute = day, record.minute
            elif (
                day == report.day
                and record.minute
                and not record.is_addendum
                and (replace or not report.minute)
            ):
                report.minute = record.minute
        report.icd_codes = list(dict.fromkeys([*report.icd_codes, *record.icd_codes]))
        report.metadata = {**report.metadata, **metadata} if replace else {**metadata, **report.metadata}
        if before == (after := report.description()):
            return None
        if report.pk:
            self._described[report.pk] = report
        return before, after

    def _new_report(self, plan: PlannedReport) -> _Report:
        record = plan.record
        if plan.patient not in self.patients:
            self.patients[plan.patient] = _Patient(
                0, record.split or self._draw_split(plan), False, record.source_patient
            )
        year = record.date.year if record.date else None
        return _Report(
            0,
            new_report_id(),
            plan.patient,
            year,
            list(record.icd_codes),
            _with_site(record.metadata, plan.site),
            patient_day(plan.patient, record.date) if record.date else None,
            record.minute if record.date else None,
            record.source_id,
            plan.site,
        )

    def _draw_split(self, plan: PlannedReport) -> str:
        # Without a patient id the text picks the split, so that copies of it stay on one side.
        draw = int.from_bytes(keys.keyed_digest("split", plan.record.source_patient or plan.digest)) % 100
        test, dev = self.study.test_percent, self.study.dev_percent
        return str(Split.TEST if draw < test else Split.DEV if draw < test + dev else Split.TRAIN)

    def write(self) -> list[int]:
        """Write the reports, and return the ids of the text versions that are now current."""
        corrected = {report.pk for _, report, _, _, _ in self._texts if report.pk}
        self._insert_patients()
        self._insert_reports()
        for pk, report in self._described.items():
            Report.objects.filter(pk=pk).update(**report.description())
        for result, report in self._results:
            result.report_id, result.public_id = report.pk, report.public_id
            result.patient_id = self.patients[report.patient].pk
        TextVersion.objects.filter(report__in=corrected).update(current=False)
        self._insert_texts()
        self._note_documents()
        current = {
            r.pk: result.text_version_id for result, r, number, _, _ in self._texts if number == r.versions
        }
        for pk in corrected:
            # A round that somebody has begun stays on its text, so that its readers all read the same.
            Round.objects.filter(report=pk, open=True).exclude(
                assignments__state__in=[Assignment.State.LEASED, Assignment.State.DONE]
            ).update(text_version=current[pk])
        return list(current.values())

    def _insert_patients(self) -> None:
        new = {lookup: patient for lookup, patient in self.patients.items() if not patient.pk}
        rows = [
            (new_patient_id(), lookup, keys.encrypt(p.source_id.encode()) if p.source_id else None, p.split)
            for lookup, p in new.items()
        ]
        ids = insert(Patient, "public_id lookup sealed_source_id split", rows, study=self.study)
        for patient, pk in zip(new.values(), ids, strict=True):
            patient.pk = pk

    def _insert_reports(self) -> None:
        new = {lookup: report for lookup, report in self.reports.items() if not report.pk}
        rows = [
            (
                self.patients[report.patient].pk,
                report.public_id,
                lookup,
                keys.encrypt(report.source_id.encode()),
                report.site,
                report.year,
                report.day,
                report.minute,
                json.dumps(report.icd_codes) if report.icd_codes else "[]",
                json.dumps(report.metadata) if report.metadata else "{}",
            )
            for lookup, report in new.items()
        ]
        columns = "patient_id public_id lookup sealed_source_id site year day minute icd_codes metadata"
        for report, pk in zip(new.values(), insert(Report, columns, rows, study=self.study), strict=True):
            report.pk = pk

    def _insert_texts(self) -> None:
        originals = [(report.pk, plan.digest, _seal(plan)) for _, report, _, plan, _ in self._texts]
        original_ids = insert(Original, "report_id digest sealed", originals)
        causes = {"created": TextVersion.Cause.IMPORT.value, "updated": TextVersion.Cause.CORRECTION.value}
        rows = [
            (
                report.pk,
                number,
                number == report.versions,
                causes[result.status],
                original_id,
                json.dumps(text.spans) if text.spans else "[]",
                json.dumps(text.sections) if text.sections else "[]",
                text.text,
            )
            for (result, report, number, _, text), original_id in zip(self._texts, original_ids, strict=True)
        ]
        ids = insert(TextVersion, "report_id number current cause original_id spans sections text", rows)
        for (result, *_), pk in zip(self._texts, ids, strict=True):
            result.text_version_id = pk

    def _note_documents(self) -> None:
        aliases = []
        for report, plan in self._documents:
            if plan.relinked:
                pk, secret = plan.relinked
                Original.objects.filter(pk=pk, sealed__isnull=False).update(sealed=seal(secret))
            aliases += [
                DocumentAlias(
                    study=self.study,
                    report_id=report.pk,
                    lookup=report_lookup(self.study, document, plan.site),
                    is_addendum=plan.record.is_addendum,
                )
                for document in plan.record.lineage
                if document != plan.record.source_id
            ]
        DocumentAlias.objects.bulk_create(aliases, ignore_conflicts=True)


def _with_site(metadata: Mapping[str, str], site: str) -> dict[str, str]:
    """A column that happens to be named "site", such as a biopsy's, is kept under another name."""
    if not site:
        return dict(metadata)
    column = {"site column": metadata["site"]} if metadata.get("site", site) != site else {}
    return {**metadata, **column, "site": site}


def _seal(plan: PlannedReport) -> bytes:
    record = plan.record
    day = record.date.isoformat() if record.date else None
    secret = {"text": record.text, "date": day, "identifiers": record.identifiers, "stage": int(record.stage)}
    return seal(secret | {"parts": packed(plan.parts)} if plan.parts else secret)
