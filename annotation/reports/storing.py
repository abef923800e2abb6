"""Storing reports, in three steps: plan, prepare the texts, write. Only the last holds the study's lock.

`importing.reports` takes every report through them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from annotation import audit
from annotation.core import hooks, keys
from annotation.core.bulk import among
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor, require_role
from annotation.formats.errors import BadValue
from annotation.formats.parts import first_parts, packed, revised, unpacked, whole_text
from annotation.formats.record import Record
from annotation.models import Original, Role, SpanEdits, Study
from annotation.reports.lookups import patient_lookup as patient_lookup
from annotation.reports.lookups import report_lookup as report_lookup
from annotation.reports.patients import AMBIGUOUS, PatientDirectory, numbers_of
from annotation.reports.writer import (
    OTHER_PATIENT,
    OTHER_SPLIT,
    WITHDRAWN,
    PlannedReport,
    ReportWriter,
    StoreResult,
)
from annotation.studies.queries import text_settings
from annotation.text.preparation import PreparedText
from annotation.text.workers import TextJob as TextJob
from annotation.text.workers import prepare as prepare

_WIDEST_NUMBER = 15
STORED_WITHOUT_SITE = "the study has this report already, imported without a site"
STORED_WITH_SITE = "the study has this report already, imported with a site"


def patient_secret(lookup: str) -> bytes:
    """The secret that fixes a patient's surrogates and date offset."""
    return keys.keyed_digest("surrogates", lookup)


def _digest(text: str) -> str:
    # The same file saved on Windows is the same text.
    return keys.keyed_hash("text", text.replace("\r\n", "\n").replace("\r", "\n").strip())


def plan(study: Study, records: Sequence[Record], site: str = "") -> list[PlannedReport]:
    """Compare records with what the study holds. Only a text that is new to its report gets a job."""
    settings = text_settings(study)
    lookups = [report_lookup(study, record.source_id, site) for record in records]
    originals = Original.objects.filter(report__study=study, report__lookup__in=among(lookups))
    owners, digests = {}, defaultdict[str, list[str]](list)
    for lookup, patient, digest in originals.order_by("pk").values_list(
        "report__lookup", "report__patient__lookup", "digest"
    ):
        owners[lookup] = patient
        digests[lookup].append(digest)

    plans = []
    for record, lookup in zip(records, lookups, strict=True):
        owner = owners.get(lookup, "")
        patient = (
            patient_lookup(study, record.source_patient, site) if record.source_patient else owner or lookup
        )
        plans.append(PlannedReport(record, lookup, patient, _digest(record.text), site, owner))
    _identify_patients(study, plans)
    _object_to_mistaken_site(study, [planned for planned in plans if not planned.owner], site)
    for planned in plans:
        record, known = planned.record, digests.get(planned.lookup, [])
        if not known:
            planned.parts = (
                first_parts(record) if record.issued or record.lineage or record.is_addendum else []
            )
        elif _may_change(record, planned.digest, known):
            _revise(planned, originals.get(report__lookup=planned.lookup, text_versions__current=True), known)
        if (planned.digest not in known or planned.is_again) and not planned.objection:
            secret = patient_secret(planned.patient) if settings.deidentify else b""
            planned.job = TextJob(planned.record, settings, secret)
    return plans


def _identify_patients(study: Study, plans: Sequence[PlannedReport]) -> PatientDirectory | None:
    """Find each record's patient by all their numbers. Without HL7 or FHIR, a patient has only one."""
    named = [planned for planned in plans if planned.record.source_patient]
    if not named or not (any(p.record.patient_numbers for p in named) or study.patient_aliases.exists()):
        return None
    directory = PatientDirectory(study, named[0].site, (n for p in named for n in numbers_of(p.record)))
    for planned in named:
        if patient := directory.enter(numbers_of(planned.record), planned.owner):
            planned.patient = patient
        else:
            planned.objection = AMBIGUOUS
    return directory


def _object_to_mistaken_site(study: Study, plans: Sequence[PlannedReport], site: str) -> None:
    """Refuse records whose site seems added or forgotten: that would double reports, or undo a withdrawal."""
    for other in [""] if site else study.sites():
        twins = {report_lookup(study, planned.record.source_id, other): planned for planned in plans}
        originals = Original.objects.filter(report__study=study, report__lookup__in=among(twins))
        for lookup, digest in originals.values_list("report__lookup", "digest"):
            if twins[lookup].digest == digest:
                twins[lookup].objection = STORED_WITHOUT_SITE if site else STORED_WITH_SITE
        tombstones = study.patients.filter(withdrawn_at__isnull=False)
        if not tombstones.exists():
            continue
        numbers = {number for planned in plans for number in numbers_of(planned.record)}
        directory = PatientDirectory(study, other, numbers)
        erased = set(tombstones.filter(lookup__in=among(twins)).values_list("lookup", flat=True))
        # A number that was withdrawn before any site was named holds at all of them.
        holds_everywhere = cache(lambda: bool(site) and not study.reports.filter(site="").exists())
        for lookup, planned in twins.items():
            own = numbers_of(planned.record)
            is_withdrawn = any(holder.withdrawn for holder in directory.find(own) or [])
            if (is_withdrawn and (lookup in erased or holds_everywhere())) or (lookup in erased and not own):
                planned.objection = WITHDRAWN


def stored_with_other_zeros(study: Study, records: Sequence[Record], site: str) -> Record | None:
    """A new record that the study holds with the same text, under an id with more or fewer leading zeros."""
    numbered = [record for record in records if record.source_id.isdigit()]
    spellings = {
        report_lookup(study, record.source_id.lstrip("0").zfill(width), site): record
        for record in numbered
        for width in range(1, _WIDEST_NUMBER + 1)
    }
    originals = Original.objects.filter(report__study=study, report__lookup__in=among(spellings))
    stored = list(originals.values_list("report__lookup", "digest")) if spellings else []
    known = {lookup for lookup, _ in stored}
    for lookup, digest in stored:
        record = spellings[lookup]
        is_new = (
            len(record.source_id) <= _WIDEST_NUMBER
            and report_lookup(study, record.source_id, site) not in known
        )
        if is_new and digest == _digest(record.text):
            return record
    return None


def _may_change(record: Record, digest: str, known: list[str]) -> bool:
    """Whether a record may change its report.

    An earlier text may not, or an old file would undo a correction.

    Only a feed can show, by its times and links, that such a text is the newest once more.
    """
    is_linked = record.is_addendum or len(record.lineage) > 1
    return digest not in known or is_linked or (bool(record.issued) and digest != known[-1])


def _revise(planned: PlannedReport, current: Original, known: list[str]) -> None:
    """Make a correction, an addendum or an addendum's cancellation into the whole of the next version."""
    record, before = planned.record, current.unseal()
    if before is None:
        if record.is_addendum:
            planned.objection = "it is an addendum to a report whose original has been purged"
            planned.retracts = not record.text
        return
    old_parts = unpacked(before)
    try:
        parts, is_newest = revised(old_parts, record)
    except BadValue as out_of_date:
        if planned.digest not in known:
            planned.objection = str(out_of_date)
        return
    text = whole_text(parts)
    digest, was_seen = _digest(text), planned.digest in known and not record.is_addendum
    if not text:
        planned.objection, planned.retracts = "the source withdrew it", True
        return
    planned.record = replace(record, text=text)
    if digest == current.digest or ((was_seen or digest in known) and not is_newest):
        planned.digest = current.digest
        if text == before["text"] and parts != old_parts:
            planned.relinked = current.pk, before | {"parts": packed(parts)}
        return
    planned.digest, planned.parts, planned.is_again = digest, parts, digest in known
    # Whoever was named in the earlier version is likely to be named in this one.
    identifiers = dict.fromkeys(
        [*((kind, value) for kind, value in before["identifiers"]), *record.identifiers]
    )
    identifiers |= dict.fromkeys(removed_by_hand([current.report_id]).get(current.report_id, []))
    earlier_date = date.fromisoformat(before["date"]) if before["date"] else None
    day = (earlier_date or record.date) if record.is_addendum else (record.date or earlier_date)
    planned.record = replace(planned.record, identifiers=tuple(identifiers), date=day)
    if day != record.date:
        planned.record = replace(planned.record, minute=None)


@needs_lock
def write(
    *, actor: Actor, study: Study, plans: Sequence[PlannedReport], prepared: Iterable[PreparedText | None]
) -> list[StoreResult]:
    """Store the planned reports. `prepared` has the de-identified text for each plan that has a job."""
    require_role(actor, study, Role.LEAD)
    # Chunks are planned ahead, so the one before may have changed who a number means.
    planned_for = [planned.patient for planned in plans]
    directory = _identify_patients(study, plans)
    writer, texts, results = ReportWriter(study, plans), iter(prepared), []
    for planned, patient in zip(plans, planned_for, strict=True):
        text = next(texts) if planned.job else None
        if planned.job and planned.job.patient_secret and planned.patient != patient:
            text = prepare(planned.job._replace(patient_secret=patient_secret(planned.patient)))
        results.append(writer.add(planned, text))
    if current_texts := writer.write():
        hooks.listener.texts_arrived(study, current_texts)
    if directory:
        directory.save()
    counts = {status: sum(result.status == status for result in results) for status in ("created", "updated")}
    if any(counts.values()):
        audit.record(actor, "reports.stored", study, **counts)
    return results


class DryRun:
    """Says what `write` would do with each chunk, remembering the earlier ones in place of storing them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.reports: dict[int, int] = {}
        self.splits: dict[int, str] = {}

    def outcomes(self, plans: Sequence[PlannedReport]) -> list[StoreResult]:
        writer = ReportWriter(self.study, plans)
        return [self._recall(planned, writer.add(planned, PreparedText("", [], []))) for planned in plans]

    def _recall(self, planned: PlannedReport, result: StoreResult) -> StoreResult:
        if result.status != "created":
            return result
        report, patient, split = hash(planned.lookup), hash(planned.patient), planned.record.split
        if split and planned.record.source_patient and self.splits.setdefault(patient, split) != split:
            return StoreResult("skipped", reason=OTHER_SPLIT[self.splits[patient]])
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
