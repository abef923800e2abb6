"""Showing and exporting a cohort, and sending some of it to readers."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from annotation import audit
from annotation.batches.queries import pool
from annotation.batches.services import MAX_DRAW
from annotation.core.chunks import chunked
from annotation.core.downloads import Download
from annotation.core.errors import Conflict, Invalid, WouldUnblind
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.exporting.services import EXPORTERS, check_format, checked_contents
from annotation.models import Batch, Exposure, Report, Role, Split, Study, TextVersion, User
from annotation.reading import blindness
from annotation.reading.exposures import record_exposures, reveal
from annotation.reading.new_batches import create_batch
from annotation.reading.queueing import queue_reports
from annotation.writers.formats import FORMATS
from annotation.writers.json_lines import encode_lines
from annotation.writers.shapes import Contents
from annotation.writers.workbook import MAX_CELL_CHARACTERS
from modeling.cohorts.lines import Lines, patient_lines, patient_table, report_lines, report_table
from modeling.cohorts.queries import PATIENT, Census, Count, Filter, least_sure, sift
from modeling.models import Classification
from modeling.versions.queries import address

LABELS_ALONE = Contents(text=False, answers=False)
# Past this many rows, a download by someone who does not read is recorded as a view of the whole study.
RECORDED_SINGLY = 1000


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
    reports = _reports_behind(study, wanted, shown)
    if blindness.is_annotator(actor, study) and not unblind:
        _warn(_still_to_read(actor, study, reports).count())
    _record_view(actor, study, reports)
    named = [line["patient" if wanted.level == PATIENT else "id"] for line in shown.values()]
    audit.record(
        actor, "cohort.listed", study, model=address(classification.source), **{f"{wanted.level}s": named}
    )
    return Listing(list(shown.values()), found[limit - 1][0] if len(found) > limit else None)


def export_cohort(
    *,
    actor: Actor,
    classification: Classification,
    wanted: Filter,
    suffix: str,
    contents: Contents = LABELS_ALONE,
    unblind: bool = False,
) -> tuple[Download, Count]:
    """Every check is made, and the audit event written, before the first byte."""
    study, of_patients = classification.study, wanted.level == PATIENT
    require_role(actor, study, *((Role.LEAD,) if contents.source_ids else EXPORTERS))
    contents = checked_contents(study, contents)
    if of_patients and (contents.text or contents.metadata):
        raise Invalid("Text and metadata belong to reports. Export reports, or leave them out.", "level")
    census = Census(classification, wanted)
    count = census.count
    check_format(suffix, count.final + count.predicted)
    if suffix == "xlsx" and contents.text:
        _check_texts_fit_cells(census)

    reads = blindness.is_annotator(actor, study)
    if reads and not unblind:
        _warn(_count_behind(census, _still_to_read(actor, study, study.reports.all())))
    in_bulk = not reads and count.final + count.predicted > RECORDED_SINGLY
    revision = _revision(study)
    if in_bulk:
        reveal(actor=actor, study=study, reports=study.reports.all())
    audit.record(
        actor,
        "cohort.exported",
        study,
        model=address(classification.source),
        format=suffix,
        **asdict(wanted),
        **asdict(contents),
        **count._asdict(),
    )

    def recorded() -> Iterator[Lines]:
        for lines in (
            patient_lines(census, contents) if of_patients else report_lines(classification, wanted, contents)
        ):
            if not in_bulk:
                _record_view(actor, study, _reports_behind(study, wanted, lines))
            elif isinstance(actor, User) and _revision(study) != revision:
                reveal(actor=actor, study=study, reports=_reports_behind(study, wanted, lines), unblind=True)
            yield lines

    if suffix == "jsonl":
        chunks: Iterator[bytes] = (encode_lines(lines.values()) for lines in recorded())
    else:
        table = (
            patient_table(recorded(), contents) if of_patients else report_table(study, recorded(), contents)
        )
        chunks = FORMATS[suffix].write(table)
    name = f"{study.slug}-cohort{'-patients' * of_patients}.{suffix}"
    return Download(name, FORMATS[suffix].content_type, chunks), count


def _revision(study: Study) -> int:
    return Study.objects.values_list("revision", flat=True).get(pk=study.pk)


def _reports_behind(study: Study, wanted: Filter, ids: Collection[int]) -> QuerySet[Report]:
    """A patient's line speaks of each of their reports, also of those that do not pass."""
    return Report.objects.filter(**{"patient__in" if wanted.level == PATIENT else "pk__in": list(ids)})


def _count_behind(census: Census, reports: QuerySet[Report]) -> int:
    """How many of these reports an export would speak of."""
    patients, count = census.patients(), 0
    for block, passes, _ in sift(census.classification, census.wanted):
        if census.wanted.level == PATIENT:
            passes = np.isin(block.rows["patient"], patients)
        if passes.any():
            count += int((passes & block.among(reports)).sum())
    return count


def _check_texts_fit_cells(census: Census) -> None:
    texts = TextVersion.objects.filter(report=OuterRef("pk"), current=True).alias(length=Length("text"))
    too_long = census.study.reports.filter(Exists(texts.filter(length__gt=MAX_CELL_CHARACTERS)))
    if count := _count_behind(census, too_long):
        raise Invalid(
            f"An Excel cell holds {MAX_CELL_CHARACTERS:,} characters, too few for {count:,} of the texts. "
            "Choose another format, or leave the text out.",
            "format",
        )


def _still_to_read(actor: Actor, study: Study, reports: QuerySet[Report]) -> QuerySet[Report]:
    """The pool counts too: whoever has seen a report's prediction cannot read it blind once it is queued."""
    seen = Exists(Exposure.objects.filter(report=OuterRef("pk"), user=as_user(actor)))
    return reports.filter(blindness.blind_to(actor, study) | Q(~seen, state=Report.State.POOL))


def _warn(count: int) -> None:
    if count:
        raise WouldUnblind(
            f"You could still read {count:,} of these reports blind, now or once they are queued. If you go "
            "on, you will have seen their labels or predictions, and will no longer be given them to read."
        )


@allow_closed()
def _record_view(actor: Actor, study: Study, reports: QuerySet[Report]) -> None:
    if isinstance(actor, User):
        for chunk in chunked(list(reports.values_list("pk", flat=True))):
            with transaction.atomic():
                lock(study)
                record_exposures(
                    actor, study, list(Report.objects.filter(pk__in=chunk).values_list("pk", flat=True))
                )


def send_uncertain(
    *, actor: Actor, classification: Classification, wanted: Filter, size: int, **settings: Any
) -> Batch:
    """Queue the train reports that pass and that the model is least sure of. `settings` are a batch's."""
    study, source = classification.study, classification.source
    require_role(actor, study, Role.LEAD)
    if not 1 <= size <= MAX_DRAW:
        raise Invalid(f"Send from 1 to {MAX_DRAW:,} reports at a time.", "size")
    if wanted.splits and Split.TRAIN not in wanted.splits:
        raise Invalid("Only train reports can be sent, since dev and test must stay true samples.", "split")
    if wanted.min_reports > 1:
        raise Invalid("Reports are sent one by one, so leave out the number for each patient.", "min_reports")
    chosen = least_sure(classification, wanted, size)
    with transaction.atomic():
        lock(study)
        free = pool(study).filter(patient__split=Split.TRAIN).values_list("pk", flat=True)
        report_ids = [pk for chunk in chunked(chosen) for pk in free.filter(pk__in=chunk)]
        if not report_ids:
            raise Conflict("No train report in the pool passes the filter on a prediction. Widen the filter.")
        frame = {"model": address(source), "size": size, "filter": asdict(wanted)}
        settings["name"] = settings.get("name") or f"Least sure of the cohort, by {source.name}"
        batch = create_batch(actor, study, method=Batch.Method.ACTIVE, frame=frame, **settings)
        queue_reports(study, batch, report_ids)
        audit.record(
            actor, "cohort.sent", study, batch=batch.pk, model=frame["model"], reports=len(report_ids)
        )
    return batch
