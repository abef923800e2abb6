"""Storing reports, in three steps: plan, prepare the texts, write. Only the last holds the study's lock."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date

from django.db import transaction

from annotation import audit
from annotation.core import hooks, keys
from annotation.core.bulk import among
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.formats.record import Record, Stage
from annotation.models import Batch, Original, Report, Role, SpanEdits, Study
from annotation.reading.queueing import queue_reports
from annotation.reports.writer import OTHER_PATIENT, OTHER_SPLIT, PlannedReport, ReportWriter, StoreResult
from annotation.studies.queries import text_settings
from annotation.text.preparation import PreparedText
from annotation.text.workers import TextJob as TextJob
from annotation.text.workers import prepare as prepare
from annotation.text.workers import prepare_all


def report_lookup(study: Study, source_id: str) -> str:
    return keys.keyed_hash(f"report {study.pk}", source_id)


def patient_lookup(study: Study, source_patient: str) -> str:
    return keys.keyed_hash(f"patient {study.pk}", source_patient)


def patient_secret(lookup: str) -> bytes:
    """Fixes a patient's surrogates and date offset."""
    return keys.keyed_digest("surrogates", lookup)


def _digest(text: str) -> str:
    # The same file saved on Windows is the same text.
    return keys.keyed_hash("text", text.replace("\r\n", "\n").replace("\r", "\n").strip())


def plan(study: Study, records: Sequence[Record]) -> list[PlannedReport]:
    """Compare records with what the study holds. Only a text that is new to its report gets a job."""
    settings = text_settings(study)
    lookups = [report_lookup(study, record.source_id) for record in records]
    originals = Original.objects.filter(report__study=study, report__lookup__in=among(lookups))
    patients, digests = {}, set()
    for lookup, patient, digest in originals.values_list(
        "report__lookup", "report__patient__lookup", "digest"
    ):
        patients[lookup] = patient
        digests.add((lookup, digest))

    plans = []
    for record, lookup in zip(records, lookups, strict=True):
        patient = (
            patient_lookup(study, record.source_patient)
            if record.source_patient
            else patients.get(lookup, lookup)
        )
        planned = PlannedReport(record, lookup, patient, _digest(record.text))
        # Any earlier text counts as known, or importing an old file again would undo a correction.
        if lookup in patients and (lookup, planned.digest) not in digests:
            _revise(planned, originals.get(report__lookup=lookup, text_versions__current=True))
        if (lookup, planned.digest) not in digests and not planned.objection:
            secret = patient_secret(patient) if settings.deidentify else b""
            planned.job = TextJob(planned.record, settings, secret)
        plans.append(planned)
    return plans


def _revise(planned: PlannedReport, current: Original) -> None:
    """Make a correction or an addendum into the whole of its report's next version."""
    record, before = planned.record, current.unseal()
    if before is None:
        if record.is_addendum:
            planned.objection = "it is an addendum to a report whose original has been purged"
        return
    if record.is_addendum and record.text.strip() in before["text"]:
        planned.digest = current.digest
        return
    if record.is_addendum:
        # Some systems send the whole report again with its addendum.
        whole = before["text"].strip() in record.text
        text = record.text if whole else f"{before['text'].rstrip()}\n\n{record.text.strip()}"
        record = replace(record, text=text, stage=Stage.CORRECTED)
        planned.digest = _digest(text)
    elif record.stage == Stage.PRELIMINARY and before.get("stage", Stage.FINAL) != Stage.PRELIMINARY:
        planned.objection = "it is preliminary, and the study already has the final report"
    # Whoever was named in the earlier version is likely to be named in this one.
    identifiers = dict.fromkeys(
        [*((kind, value) for kind, value in before["identifiers"]), *record.identifiers]
    )
    identifiers |= dict.fromkeys(removed_by_hand([current.report_id]).get(current.report_id, []))
    earlier_date = date.fromisoformat(before["date"]) if before["date"] else None
    day = (earlier_date or record.date) if record.is_addendum else (record.date or earlier_date)
    planned.record = replace(record, identifiers=tuple(identifiers), date=day)


def write(
    *, actor: Actor, study: Study, plans: Sequence[PlannedReport], prepared: Iterable[PreparedText | None]
) -> list[StoreResult]:
    """The caller holds the study's lock. `prepared` has the result of each plan's job, for those with one."""
    require_role(actor, study, Role.LEAD)
    writer, texts = ReportWriter(study, plans), iter(prepared)
    results = [writer.add(planned, next(texts) if planned.job else None) for planned in plans]
    if current_texts := writer.write():
        hooks.listener.texts_arrived(study, current_texts)
    counts = {status: sum(result.status == status for result in results) for status in ("created", "updated")}
    if any(counts.values()):
        audit.record(actor, "reports.stored", study, **counts)
    return results


def store_reports(
    *,
    actor: Actor,
    study: Study,
    records: Sequence[Record],
    batch: Batch | None = None,
    prepare_all: Callable[[list[TextJob]], Iterable[PreparedText | None]] = prepare_all,
) -> list[StoreResult]:
    """All three steps for one chunk, queueing the new reports in `batch` if one is given.

    Keep a chunk to a few hundred: readers wait while it is written.
    """
    require_role(actor, study, Role.LEAD)
    plans = plan(study, records)
    prepared = list(prepare_all([planned.job for planned in plans if planned.job]))
    with transaction.atomic():
        lock(study)
        results = write(actor=actor, study=study, plans=plans, prepared=prepared)
        if batch is not None:
            queue_reports(study, batch, [r.report_id for r in results if r.status == "created"], new=True)
    reports = Report.objects.select_related("patient").in_bulk([result.report_id for result in results])
    for result in results:
        result.report = reports.get(result.report_id)
    return results


class DryRun:
    """Says what `write` would do with each chunk, remembering the earlier ones in place of storing them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.reports: dict[int, int] = {}
        self.splits: dict[int, str] = {}

    def outcomes(self, records: Sequence[Record]) -> list[StoreResult]:
        plans = plan(self.study, records)
        writer = ReportWriter(self.study, plans)
        return [self._recall(planned, writer.add(planned, PreparedText("", [], []))) for planned in plans]

    def _recall(self, planned: PlannedReport, result: StoreResult) -> StoreResult:
        if result.status != "created":
            return result
        report, patient, split = hash(planned.lookup), hash(planned.patient), planned.record.split
        if split and planned.record.source_patient and self.splits.setdefault(patient, split) != split:
            return StoreResult("skipped", reason=OTHER_SPLIT.format(self.splits[patient]))
        if report not in self.reports:
            self.reports[report] = patient
            return result
        if planned.record.source_patient and self.reports[report] != patient:
            return StoreResult("skipped", reason=OTHER_PATIENT)
        return StoreResult("updated" if planned.record.is_addendum else "unchanged")


def removed_by_hand(report_ids: Collection[int]) -> dict[int, list[tuple[str, str]]]:
    """The class and value of what leads removed from these reports, to look for in their corrections."""
    removed: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for edits in SpanEdits.objects.filter(original__report__in=report_ids).select_related("original"):
        if original := edits.original.unseal():
            values = [(kind, original["text"][start:end]) for start, end, kind in edits.added]
            removed[edits.original.report_id] += values
    return dict(removed)
