"""Showing and exporting a cohort, and sending some of it to readers."""

from array import array
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.batches.queries import pool
from annotation.batches.services import MAX_DRAW
from annotation.core.chunks import chunked
from annotation.core.downloads import Download
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.exporting.services import EXPORTERS, check_format, check_texts_fit_cells, checked_contents
from annotation.models import Batch, Report, Role, Split
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.new_batches import create_batch
from annotation.reading.queueing import queue_reports
from annotation.writers.formats import FORMATS
from annotation.writers.json_lines import encode_lines
from annotation.writers.shapes import Contents
from modeling.cohorts.lines import (
    Lines,
    name_labels,
    patient_lines,
    patient_table,
    report_lines,
    report_table,
    roll_up_into,
)
from modeling.cohorts.queries import PATIENT, Census, Count, Filter, least_sure, sift
from modeling.cohorts.run_queries import model_address
from modeling.models import Classification

LABELS_ALONE = Contents(text=False, answers=False)


@dataclass(frozen=True, repr=False)
class Listing:
    lines: list[dict[str, Any]]
    # The `after` of the next page.
    following: int | None


def list_cohort(
    *,
    actor: Actor,
    classification: Classification,
    wanted: Filter,
    after: int = 0,
    limit: int,
    unblind: bool = False,
    census: Census | None = None,
) -> Listing:
    """A page of reports or of patients. A caller that has the `census` saves a pass over the cohort."""
    study = classification.study
    require_role(actor, study, *EXPORTERS)
    if wanted.level == PATIENT:
        chunks = patient_lines(census or Census(classification, wanted), LABELS_ALONE, after, limit + 1)
    else:
        chunks = report_lines(classification, wanted, LABELS_ALONE, after, limit + 1)
    found = list(islice((item for lines in chunks for item in lines.items()), limit + 1))
    shown = dict(found[:limit])
    if wanted.level == PATIENT:
        roll_up_into(study, shown, LABELS_ALONE)
    named = [line["patient" if wanted.level == PATIENT else "id"] for line in shown.values()]
    details: dict[str, Any] = {"model": model_address(classification), f"{wanted.level}s": named}
    reports = _reports_behind(wanted, shown)
    disclose(actor, study, "cohort.listed", reports, _shows(classification), unblind=unblind, **details)
    return Listing(list(shown.values()), found[limit - 1][0] if len(found) > limit else None)


def export_cohort(
    *,
    actor: Actor,
    classification: Classification,
    wanted: Filter,
    suffix: str,
    contents: Contents = LABELS_ALONE,
    names: bool = False,
    unblind: bool = False,
) -> tuple[Download, Count]:
    """Export a cohort. Every check is made, and the audit event written, before the first byte.

    With `names`, labels are given by name and not by code. A patient's line has none.
    """
    study, of_patients = classification.study, wanted.level == PATIENT
    require_role(actor, study, *((Role.LEAD,) if contents.source_ids else EXPORTERS))
    contents = checked_contents(study, contents)
    if of_patients and (contents.text or contents.metadata):
        raise Invalid("Text and metadata belong to reports. Export reports, or leave them out.", "level")
    census = Census(classification, wanted)
    count = census.count
    check_format(suffix, count.final + count.predicted)
    reports = _exported_reports(census)
    if suffix == "xlsx" and contents.text:
        check_texts_fit_cells(reports)
    details: dict[str, Any] = {"model": model_address(classification), "format": suffix}
    details |= asdict(wanted) | asdict(contents) | count._asdict()
    disclosure = disclose(
        actor, study, "cohort.exported", reports, _shows(classification), unblind=unblind, **details
    )

    def recorded() -> Iterator[Lines]:
        for lines in (
            patient_lines(census, contents) if of_patients else report_lines(classification, wanted, contents)
        ):
            disclosure.extend(_reports_behind(wanted, lines))
            if names and not of_patients:
                name_labels(study, lines)
            yield lines

    if suffix == "jsonl":
        chunks: Iterator[bytes] = (encode_lines(lines.values()) for lines in recorded())
    else:
        table = (
            patient_table(study, recorded(), contents)
            if of_patients
            else report_table(study, recorded(), contents)
        )
        chunks = FORMATS[suffix].write(table)
    name = f"{study.slug}-cohort{'-patients' * of_patients}.{suffix}"
    return Download(name, FORMATS[suffix].content_type, chunks), count


def _shows(classification: Classification) -> Shows:
    return Shows.PREDICTIONS if classification.pk else Shows.OUTCOME


def _reports_behind(wanted: Filter, ids: Collection[int]) -> Collection[int]:
    """The reports that a patient's line reveals, including those that do not pass the filter."""
    if wanted.level == PATIENT:
        return list(Report.objects.filter(patient__in=list(ids)).values_list("pk", flat=True))
    return ids


def _exported_reports(census: Census) -> Collection[int]:
    """The ids of the reports that an export would speak of, at eight bytes each."""
    ids = array("q")
    if census.wanted.level == PATIENT:
        for chunk in chunked(map(int, census.patients())):
            ids.extend(_reports_behind(census.wanted, chunk))
    else:
        for block, passes, *_ in sift(census.classification, census.wanted):
            ids.extend(block.reports[passes].tolist())
    return ids


def send_uncertain(
    *, actor: Actor, classification: Classification, wanted: Filter, size: int, **settings: Any
) -> Batch:
    """Queue the train reports that pass and that the model is least sure of. `settings` are a batch's."""
    study, source = classification.study, classification.source
    require_role(actor, study, Role.LEAD)
    if not 1 <= size <= MAX_DRAW:
        raise Invalid(f"Send from 1 to {MAX_DRAW:,} reports at a time.", "size")
    if wanted.splits and Split.TRAIN not in wanted.splits:
        raise Invalid(
            "Only training reports can be sent, since the validation and test sets must stay true samples.",
            "split",
        )
    if wanted.min_reports > 1:
        raise Invalid("Reports are sent one by one, so leave out the number for each patient.", "min_reports")
    chosen = least_sure(classification, wanted, size)
    with transaction.atomic():
        lock(study)
        free = pool(study).filter(patient__split=Split.TRAIN).values_list("pk", flat=True)
        report_ids = [pk for chunk in chunked(chosen) for pk in free.filter(pk__in=chunk)]
        if not report_ids:
            raise Conflict(
                "No unassigned training report passes the filter on a prediction. Widen the filter."
            )
        frame = {"model": source.address, "size": size, "filter": asdict(wanted)}
        settings["name"] = settings.get("name") or f"Least sure of the cohort, by {source.name}"
        batch = create_batch(actor, study, method=Batch.Method.ACTIVE, frame=frame, **settings)
        queue_reports(study, batch, report_ids)
        audit.record(
            actor, "cohort.sent", study, batch=batch.pk, model=frame["model"], reports=len(report_ids)
        )
    return batch
