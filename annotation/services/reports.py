"""Storing reports: patients and splits, sealed originals, and the text versions that are served."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import Max

import deid
from annotation import hooks, keys
from annotation.formats.record import Record
from annotation.models import (
    Assignment,
    Batch,
    Original,
    Patient,
    Report,
    Role,
    Round,
    Split,
    Study,
    TextVersion,
)
from annotation.permissions import Actor, require_role
from annotation.services import audit
from annotation.services.locking import lock
from annotation.services.queueing import queue_reports
from annotation.text.preparation import PreparedText, TextSettings, prepare_text

Status = Literal["created", "updated", "unchanged", "skipped"]


@dataclass
class Stored:
    """What became of one record. `report` is None only where it was skipped."""

    status: Status
    report: Report | None = None
    reason: str = ""


class TextJob(NamedTuple):
    record: Record
    settings: TextSettings
    patient_secret: bytes


def text_settings(study: Study) -> TextSettings:
    options = {name: tuple(v) if isinstance(v, list) else v for name, v in study.deid_options.items()}
    return TextSettings(study.deidentify, deid.Options(**options), tuple(study.sections))  # type: ignore[arg-type]


def report_lookup(study: Study, source_id: str) -> str:
    return keys.keyed_hash(f"report {study.pk}", source_id)


def patient_lookup(study: Study, source_patient: str) -> str:
    return keys.keyed_hash(f"patient {study.pk}", source_patient)


def patient_secret(lookup: str) -> bytes:
    """Fixes a patient's surrogates and date offset."""
    return keys.keyed_digest("surrogates", lookup)


def prepare(job: TextJob) -> PreparedText | None:
    record = job.record
    dates = [("DATE", record.date.isoformat())] if record.date else []
    ids = [("ID", value) for value in (record.source_id, record.source_patient) if _identifying(value)]
    try:
        return prepare_text(
            record.text,
            job.settings,
            identifiers=[*record.identifiers, *ids, *dates],
            patient_secret=job.patient_secret,
        )
    except Exception:  # Whatever went wrong, the text must be held back rather than passed through.
        return None


def _identifying(source_id: str) -> bool:
    # Row numbers serve as ids too, and "12" must not vanish from "12 mm".
    return len(source_id) >= 5 and any(character.isdigit() for character in source_id)


def store_reports(
    *,
    actor: Actor,
    study: Study,
    records: Sequence[Record],
    batch: Batch | None = None,
    prepare_all: Callable[[list[TextJob]], Iterable[PreparedText | None]] = lambda jobs: map(prepare, jobs),
) -> list[Stored]:
    """Store a chunk of records in one transaction, queueing the new reports in `batch` if one is given.

    Keep a chunk to a few hundred: readers wait while it is written. De-identification comes before that.
    """
    require_role(actor, study, Role.LEAD)
    settings = text_settings(study)
    known = _Known(study, records)
    fresh = [index for index, record in enumerate(records) if not known.has_text(record)]
    jobs = [TextJob(records[i], settings, patient_secret(known.patient_key(records[i]))) for i in fresh]
    prepared = dict(zip(fresh, prepare_all(jobs), strict=True))

    with transaction.atomic():
        lock(study)
        writer = _Writer(study, records)
        results = [writer.add(record, prepared.get(index)) for index, record in enumerate(records)]
        if writer.texts:
            writer.write()
            created = [result.report.pk for result in results if result.report and result.status == "created"]
            if batch is not None:
                queue_reports(study, batch, created, new=True)
            hooks.listener.texts_arrived(study, [text.pk for text in writer.texts if text.current])
            audit.record(
                actor, "reports.stored", study, created=len(created), updated=len(writer.texts) - len(created)
            )
    return results


class _Known:
    """What the study already holds of some records."""

    def __init__(self, study: Study, records: Sequence[Record]) -> None:
        self.study = study
        lookups = [report_lookup(study, record.source_id) for record in records]
        reports = study.reports.filter(lookup__in=lookups).select_related("patient")
        self.reports = {report.lookup: report for report in reports}
        originals = Original.objects.filter(report__in=self.reports.values())
        self.digests = set(originals.values_list("report__lookup", "digest"))

    def has_text(self, record: Record) -> bool:
        # Any earlier text counts, or a file that holds a report and its correction would add two versions
        # each time it was imported.
        return (report_lookup(self.study, record.source_id), _digest(record)) in self.digests

    def patient_key(self, record: Record) -> str:
        if record.source_patient:
            return patient_lookup(self.study, record.source_patient)
        lookup = report_lookup(self.study, record.source_id)
        return self.reports[lookup].patient.lookup if lookup in self.reports else lookup


def _digest(record: Record) -> str:
    # The same file saved on Windows is the same text.
    return keys.keyed_hash("text", record.text.replace("\r\n", "\n").replace("\r", "\n").strip())


class _Writer(_Known):
    def __init__(self, study: Study, records: Sequence[Record]) -> None:
        super().__init__(study, records)
        patients = study.patients.filter(lookup__in=[self.patient_key(record) for record in records])
        self.patients = {patient.lookup: patient for patient in patients}
        texts = TextVersion.objects.filter(report__in=self.reports.values())
        self.numbers = dict(texts.values_list("report__lookup").annotate(Max("number")))
        self.texts: list[TextVersion] = []

    def add(self, record: Record, prepared: PreparedText | None) -> Stored:
        lookup = report_lookup(self.study, record.source_id)
        report, patient = self.reports.get(lookup), self.patients.get(self.patient_key(record))
        if reason := self._objection(record, report, patient):
            return Stored("skipped", reason=reason)
        if self.has_text(record):
            return Stored("unchanged", report)
        if prepared is None:
            return Stored("skipped", reason="de-identification failed, so the report was held back")

        status: Status = "updated" if report else "created"
        if report is None:
            report = self.reports[lookup] = Report(
                study=self.study,
                patient=patient or self._new_patient(record),
                lookup=lookup,
                sealed_source_id=keys.encrypt(record.source_id.encode()),
                year=record.date.year if record.date else None,
                icd_codes=list(record.icd_codes),
                metadata=dict(record.metadata),
            )
        secret = {"text": record.text, "date": record.date, "identifiers": record.identifiers}
        sealed = keys.encrypt(json.dumps(secret, default=str).encode())
        original = Original(report=report, digest=_digest(record), sealed=sealed)
        self.digests.add((lookup, original.digest))
        self.numbers[lookup] = self.numbers.get(lookup, 0) + 1
        self.texts.append(
            TextVersion(
                report=report,
                number=self.numbers[lookup],
                cause=TextVersion.Cause.IMPORT if status == "created" else TextVersion.Cause.CORRECTION,
                original=original,
                spans=prepared.spans,
                sections=prepared.sections,
                text=prepared.text,
            )
        )
        return Stored(status, report)

    def _objection(self, record: Record, report: Report | None, patient: Patient | None) -> str:
        if not record.source_id.strip():
            return "the id is empty"
        if not record.text.strip():
            return "the text is empty"
        if record.split and record.split not in Split.values:
            return "the split must be train, dev or test"
        if patient and patient.withdrawn_at:
            return "the patient has withdrawn from the study"
        if report and report.patient.lookup != self.patient_key(record):
            return "a report with this id belongs to another patient, or was imported without one"
        if patient and record.split and record.split != patient.split:
            return f"the patient already belongs to the {patient.split} split"
        return ""

    def _new_patient(self, record: Record) -> Patient:
        # Without a patient id the text picks the split, so that copies of it stay on one side.
        draw = int.from_bytes(keys.keyed_digest("split", record.source_patient or _digest(record))) % 100
        test, dev = self.study.test_percent, self.study.dev_percent
        patient = Patient(
            study=self.study,
            lookup=self.patient_key(record),
            sealed_source_id=keys.encrypt(record.source_patient.encode()) if record.source_patient else None,
            split=record.split
            or (Split.TEST if draw < test else Split.DEV if draw < test + dev else Split.TRAIN),
        )
        self.patients[patient.lookup] = patient
        return patient

    def write(self) -> None:
        corrected = [text.report.pk for text in self.texts if text.report.pk]
        TextVersion.objects.filter(report__in=corrected).update(current=False)
        for text in self.texts:
            text.current = text.number == self.numbers[text.report.lookup]
        Patient.objects.bulk_create(patient for patient in self.patients.values() if patient.pk is None)
        Report.objects.bulk_create(report for report in self.reports.values() if report.pk is None)
        Original.objects.bulk_create(text.original for text in self.texts)
        TextVersion.objects.bulk_create(self.texts)
        for text in self.texts:
            if text.current and text.report_id in corrected:
                # A round that somebody has begun stays on its text, so that its readers all read the same.
                Round.objects.filter(report=text.report, open=True).exclude(
                    assignments__state__in=[Assignment.State.LEASED, Assignment.State.DONE]
                ).update(text_version=text)
