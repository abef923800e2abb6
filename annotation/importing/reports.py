"""Importing reports from files: read ahead, de-identify on every core, and store chunk by chunk."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import islice

from django.utils import timezone

from annotation.core import text_index
from annotation.core.errors import UserError
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.core.sites import site_named
from annotation.formats.cleaning import clean
from annotation.formats.errors import FormatError, OpenQuestions
from annotation.formats.layouts import Choices
from annotation.formats.record import Record, Skipped
from annotation.formats.reports import ReportFiles
from annotation.importing import chains
from annotation.importing.forgotten_names import ForgottenNames
from annotation.importing.matching import study_facts
from annotation.importing.progress import (
    File,
    ImportRun,
    OnProgress,
    locked,
    names_and_sizes,
    new_import,
    no_progress,
)
from annotation.importing.reused_ids import check_corrections
from annotation.models import Batch, Import, Role, Study
from annotation.reading.queueing import queue_reports
from annotation.reports import storing
from annotation.reports.near_duplicates import flag_near_duplicates
from annotation.reports.writer import PlannedReport, StoreResult
from annotation.text.workers import Prepared, Workers, cores, prepare_all
from deid import is_english

Item = Record | Skipped

CHUNK_ROWS = 2000
CHUNK_CHARACTERS = 4_000_000
# Below this, starting the processes costs more than they save.
PARALLEL_FROM_ROWS = 1000
# Smaller, so that they share out evenly among the processes.
PARALLEL_CHUNK_ROWS = 250


def import_reports(
    *,
    actor: Actor,
    study: Study,
    files: Sequence[File],
    choices: Choices | None = None,
    site: str = "",
    queue: bool = True,
    pool_near_duplicates: bool = False,
    dry_run: bool = False,
    progress: OnProgress = no_progress,
) -> ImportRun:
    """Import in this process. A dry run stores nothing, and counts what an import would do."""
    import_ = new_import(
        actor,
        study,
        Import.Kind.REPORTS,
        names_and_sizes(files),
        site=site,
        queue=queue,
        pool_near_duplicates=pool_near_duplicates,
    )
    import_run = ImportRun(actor, import_, progress)
    with import_run.running(), ReportFiles(files, choices, study_facts(study)) as opened:
        (_dry_run if dry_run else read_reports)(import_run, opened)
    return import_run


def _check(import_run: ImportRun, files: ReportFiles) -> int:
    if files.questions:
        raise OpenQuestions(files.questions)
    import_run.import_.note_details(mappings=files.mappings())
    total = files.check(lambda rows: import_run.progress(rows, None, "Checking the files"))
    # A spreadsheet drops the zeros of a whole column, so the first rows show it.
    first = [item for item in islice(files, 25) if isinstance(item, Record)]
    if record := storing.stored_with_other_zeros(import_run.study, first, import_run.import_.site):
        cause = (
            "the study has this report under an id that differs only in its leading zeros, so reports would "
            "be stored twice. Export the ids and record numbers as they were in the earlier file"
        )
        raise FormatError(record.file, cause, record.row)
    check_corrections(import_run.study, import_run.import_.site, files, first)
    return total


def read_reports(import_run: ImportRun, files: ReportFiles) -> None:
    """Read and store the reports, resuming after the last chunk that an earlier attempt wrote."""
    study, total = import_run.study, _check(import_run, files)
    if not import_run.import_.site and (sites := study.sites()):
        files.understood.note(
            "No site was named (--site), so these reports and patients are kept apart from those of "
            f"{', '.join(sites)}."
        )
    import_run.begin(total, files.understood)
    # A transformer uses every core by itself, and each process would load its own copy.
    parallel = study.deidentify and total >= PARALLEL_FROM_ROWS and not study.deid_options.get("transformer")
    waiting: deque[tuple[list[Item], list[PlannedReport], Callable[[], Prepared]]] = deque()

    def write_until(left: int) -> None:
        while len(waiting) > left:
            items, plans, result = waiting.popleft()
            _write(import_run, items, plans, result())

    try:
        with Workers(cores() if parallel else 1) as workers:
            rest = islice(files, import_run.import_.read, None)
            for items, alone in _chunks(rest, import_run, PARALLEL_CHUNK_ROWS if parallel else CHUNK_ROWS):
                if alone:
                    write_until(0)
                records = [item for item in items if isinstance(item, Record)]
                plans = storing.plan(study, records, import_run.import_.site)
                waiting.append((items, plans, workers.start([plan.job for plan in plans if plan.job])))
                write_until(0 if alone else workers.ahead)
            write_until(0)
    except BrokenProcessPool:
        raise UserError("A de-identifying process died, perhaps short of memory. Import again.") from None
    # Names that an earlier import forgot may have been removed from stored texts.
    text_index.forget_erased()


def _chunks(items: Iterable[Item], import_run: ImportRun, rows: int) -> Iterator[tuple[list[Item], bool]]:
    """Each chunk, and whether it is one item that goes alone because it builds on what is stored."""
    chunk: list[Item] = []
    characters, size = 0, import_run.chunk_size(rows)
    for item, alone in chains.placed(import_run.study, import_run.import_.site, items):
        if alone and chunk:
            yield chunk, False
            chunk = []
        chunk.append(item)
        characters += len(item.text) if isinstance(item, Record) else 0
        if alone or len(chunk) >= size or characters >= CHUNK_CHARACTERS:
            yield chunk, alone
            chunk, characters, size = [], 0, import_run.chunk_size(rows)
    if chunk:
        yield chunk, False


def _sort_out(items: Sequence[Item], results: Sequence[StoreResult]) -> tuple[list[str], list[Skipped]]:
    statuses: list[str] = []
    skipped = []
    outcomes = iter(results)
    for item in items:
        if isinstance(item, Skipped):
            skipped.append(item)
        elif (result := next(outcomes)).status == "skipped":
            skipped.append(Skipped(item.file, item.row, result.reason))
        else:
            statuses.append(result.status)
    return statuses, skipped


@needs_lock
def _store(
    actor: Actor,
    study: Study,
    plans: Sequence[PlannedReport],
    prepared: Prepared,
    names: ForgottenNames,
    batch: Callable[[], Batch] | None,
    *,
    pool_near_duplicates: bool = False,
) -> list[StoreResult]:
    """The one path that stores reports. `batch` is called if any report is to be queued."""
    names.remove(actor)
    results = storing.write(actor=actor, study=study, plans=plans, prepared=prepared)
    _count_removed_names(names, results)
    outcomes = zip(plans, results, strict=True)
    patients = {r.patient_id for plan, r in outcomes if r.text_version_id and plan.record.source_patient}
    flagged = flag_near_duplicates(patients) if patients else set()
    created = [result for result in results if result.status == "created"]
    for result in created:
        result.is_near_duplicate = result.report_id in flagged
    queued = [r.report_id for r in created if not (pool_near_duplicates and r.is_near_duplicate)]
    if batch and queued:
        queue_reports(study, batch(), queued, new=True)
    return results


def _count_removed_names(names: ForgottenNames, results: Sequence[StoreResult]) -> None:
    for plan, result in zip(names.plans, results, strict=True):
        if result.status == "unchanged" and plan.lookup in names.leaking:
            result.status = "updated"


def _write(import_run: ImportRun, items: list[Item], plans: list[PlannedReport], prepared: Prepared) -> None:
    actor, import_, study = import_run.actor, import_run.import_, import_run.study
    names, batch = ForgottenNames(study, plans), partial(_batch_of, import_) if import_.queue else None
    with import_run.writing():
        results = _store(
            actor, study, plans, prepared, names, batch, pool_near_duplicates=import_.pool_near_duplicates
        )
        outcomes = zip(plans, results, strict=True)
        emptied = [
            plan.lookup for plan, result in outcomes if plan.retracts and result.reason == plan.objection
        ]
        chains.retract(actor, study, import_.site, items, emptied)
        import_.near_duplicates += sum(result.is_near_duplicate for result in results)
        import_.not_english += sum(not text.is_english for text in prepared if text)
        import_.without_sections += sum(result.lacks_sections for result in results)
        import_run.record(*_sort_out(items, results), results)


def _batch_of(import_: Import) -> Batch:
    if import_.batch is None:
        study = import_.study
        # A command that was interrupted and is run again finishes the batch that it began.
        twins = study.imports.filter(fingerprint=import_.fingerprint, batch__isnull=False).order_by("pk")
        earlier = twins.last()
        if earlier and earlier.batch and earlier.state != Import.State.DONE:
            import_.batch = earlier.batch
        else:
            import_.batch = study.batches.create(
                name=f"Import of {timezone.localtime():%Y-%m-%d %H:%M}",
                method=Batch.Method.IMPORT,
                readers=study.readers,
                created_by=import_.created_by,
            )
    return import_.batch


def _dry_run(import_run: ImportRun, files: ReportFiles) -> None:
    study, total = import_run.study, _check(import_run, files)
    import_run.import_.note_details(understood=files.understood)
    dry_run = storing.DryRun(study)
    for items, _ in _chunks(files, import_run, CHUNK_ROWS):
        plans = storing.plan(
            study, [item for item in items if isinstance(item, Record)], import_run.import_.site
        )
        results = dry_run.outcomes(plans)
        _count_removed_names(ForgottenNames(study, plans), results)
        import_run.count(*_sort_out(items, results))
        if study.deidentify:
            import_run.import_.not_english += sum(
                not is_english(plan.record.text) for plan in plans if plan.job
            )
        import_run.progress(import_run.import_.read, total, "Comparing with the study")


def _rest_batch(actor: Actor, study: Study) -> Batch:
    kind = {"collects": Batch.Collects.REST_REPORTS, "method": Batch.Method.IMPORT, "readers": study.readers}
    batch = study.batches.filter(**kind).last()
    return batch or study.batches.create(name="Added by REST", created_by=as_user(actor), **kind)


def add_reports(
    *,
    actor: Actor,
    study: Study,
    records: Sequence[Record],
    queue: bool = True,
    site: str = "",
    batch: Batch | None = None,
) -> list[StoreResult]:
    """Store up to a few thousand reports in one transaction.

    New ones are queued in `batch`, or else in the batch that all reports sent by REST share.
    """
    require_role(actor, study, Role.LEAD)
    cleaned = [clean(record) for record in records]
    plans = storing.plan(
        study, [record for record in cleaned if isinstance(record, Record)], site_named(study, site)
    )
    prepared = prepare_all([plan.job for plan in plans if plan.job])
    names = ForgottenNames(study, plans)
    with locked(study):
        destination = (lambda: batch or _rest_batch(actor, study)) if queue else None
        results = _store(actor, study, plans, prepared, names, destination)
    if names.leaking:
        text_index.forget_erased()
    outcomes = iter(results)
    return [
        StoreResult("skipped", reason=item.reason) if isinstance(item, Skipped) else next(outcomes)
        for item in cleaned
    ]
