"""Destroying a study. Its own row, its audit events and the receipt are all that stay.

What is left to erase is whatever is still there, so a run that died is resumed by running again.
"""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core import erasing, sqlite_wal, text_index
from annotation.core.errors import Invalid
from annotation.core.locking import lock_any_state
from annotation.core.permissions import Actor, as_user, members_holding, require_role
from annotation.exporting.release_files import folder_of
from annotation.governance.receipts import checksum, require_receipt
from annotation.jobs.kinds import DESTROY_STUDY
from annotation.jobs.pacing import Pace
from annotation.jobs.running import JobRun
from annotation.jobs.services import cancel_unfinished
from annotation.models import (
    AuditedReports,
    AuditEvent,
    Destruction,
    Job,
    Patient,
    Report,
    Role,
    Study,
    Tally,
    Upload,
)
from annotation.operations import installation

KEPT = (AuditEvent, AuditedReports, Destruction)
# One job works this long and then queues the next, so that other studies' jobs get their turn.
JOB_SECONDS = 20.0
_ROWS, _ROWS_BESIDE_READERS = 1000, 100
_LOG_ATTEMPTS = 10
# Rewriting the file stops every writer, for a few seconds at this size.
_MOST_BYTES_REWRITTEN = 256 * 1024**2


@transaction.atomic
def destroy_study(*, actor: Actor, study: Study, confirm: str) -> Job | None:
    """Start or resume erasing a study, or return None if it is gone. `confirm` must be its name."""
    lock_any_state(study)
    begun = study.state == Study.State.DESTROYED
    if begun:
        require_receipt(actor, study.slug)
    else:
        require_role(actor, study, Role.LEAD)
    if confirm.strip() != study.slug:
        raise Invalid(
            f"Destroying cannot be undone. To go on, give the study's name: {study.slug}", "confirm"
        )
    if not begun:
        _begin(actor, study)
    elif Destruction.objects.get(study=study).finished_at:
        return None
    elif unfinished := study.jobs.filter(state__in=Job.UNFINISHED).first():
        return unfinished
    job = _enqueue(actor, study)
    audit.record(actor, "study.destruction_resumed" if begun else "study.destruction_asked", study)
    return job


def _begin(actor: Actor, study: Study) -> None:
    Destruction.objects.create(
        study=study,
        asked_by=as_user(actor),
        leads=[member.user_id for member in members_holding(study, Role.LEAD)],
        reports=study.reports.count(),
    )
    study.memberships.update(active=False)
    cancel_unfinished(study.jobs.all())
    # The de-identifier's options list names.
    study.state, study.deid_options, study.sections = Study.State.DESTROYED, {}, []
    study.save(update_fields=["state", "deid_options", "sections"])


def _enqueue(actor: Actor, study: Study) -> Job:
    # Not by `jobs.enqueue`, which refuses a destroyed study as it must.
    return study.jobs.create(
        title="Destroying the study", handler=DESTROY_STUDY.name, created_by=as_user(actor)
    )


def erase(run: JobRun) -> None:
    study, ends = run.study, time.monotonic() + JOB_SECONDS
    _erase_files(run)
    finished = all(_erase_rows(run, rows, ends) for rows in _rows_of(study, run.job))
    scrubbing = _scrub() if finished else None
    with run.publishing():
        study.jobs.filter(pk=run.job.pk).delete()
        if scrubbing is None:
            _enqueue(run.actor, study)
            return
        destruction = Destruction.objects.get(study=study)
        destruction.scrubbing, destruction.finished_at = scrubbing, timezone.now()
        destruction.backups = _backups_holding(study)
        destruction.save()
        audit.record(run.actor, "study.destroyed", study, receipt=checksum(destruction))


def _backups_holding(study: Study) -> list[str]:
    """The backups that hold the study. They hold other studies too, so the operator must delete them."""
    made = study.created_at.timestamp()
    return [
        path.relative_to(settings.OVERREAD_HOME).as_posix()
        for path in installation.upgrade_backups()
        if path.stat().st_mtime >= made
    ]


def _erase_files(run: JobRun) -> None:
    """Delete the study's files. This comes before the rows, which say where the files are."""
    study = run.study
    folders = [f"studies/{study.pk}", *map(folder_of, study.releases.values_list("pk", flat=True))]
    uploads = Upload.objects.filter(of__study=study).values_list("path", flat=True)
    for path in filter(default_storage.exists, list(uploads)):
        _erase_file(run, path)
    for folder in folders:
        _erase_folder(run, folder)


def _erase_folder(run: JobRun, folder: str) -> None:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in files:
        _erase_file(run, f"{folder}/{name}")
    for name in folders:
        _erase_folder(run, f"{folder}/{name}")
    with suppress(OSError):
        default_storage.delete(folder)


def _erase_file(run: JobRun, path: str) -> None:
    # Outside the transaction, since a file of gigabytes takes a while to delete.
    size = default_storage.size(path)
    default_storage.delete(path)
    with run.publishing():
        Destruction.objects.filter(study=run.study).update(
            files=F("files") + 1, file_bytes=F("file_bytes") + size
        )


def _rows_of(study: Study, job: Job) -> Iterator[QuerySet[Any]]:
    """Every table that points at the study, in any app. The rest goes with these, by cascade."""
    fields: dict[type[Model], str] = {
        relation.related_model: relation.field.name  # type: ignore[union-attr, misc]
        for relation in Study._meta.get_fields(include_hidden=True)
        if relation.auto_created and not relation.concrete and relation.related_model not in KEPT
    }
    # Nearly everything hangs on reports. With those gone first, no later cascade is large.
    for model in (Report, Patient):
        yield model._base_manager.filter(**{fields.pop(model): study})
    # Stored counts name their owner without pointing at it.
    of_batches = Q(kind__in=(Tally.Kind.ITEMS, Tally.Kind.SEATS))
    yield Tally.objects.filter(
        of_batches & Q(owner__in=study.batches.values("pk")) | ~of_batches & Q(owner=study.pk)
    )
    for table, name in fields.items():
        rows = table._base_manager.filter(**{name: study})
        yield rows.exclude(pk=job.pk) if table is Job else rows


def _erase_rows(run: JobRun, rows: QuerySet[Any], ends: float) -> bool:
    """Erase the rows until the time `ends`, and say whether all are gone."""
    pace, left = Pace(run.study), rows.order_by().values_list("pk", flat=True)
    while ids := list(left[: pace.step_size(_ROWS, _ROWS_BESIDE_READERS)]):
        with pace.step(), run.publishing():
            erased = erasing.erase(rows.model, ids)
            destruction = Destruction.objects.get(study=run.study)
            destruction.rows = Counter(destruction.rows) + erased
            destruction.save(update_fields=["rows"])
        if time.monotonic() > ends:
            return False
    return True


def _scrub() -> str | None:
    """Remove the database's own copies of what was deleted. None means that it must be tried again."""
    if connection.vendor != "sqlite":
        return (
            "PostgreSQL keeps deleted rows in its files and its write-ahead log until it reuses the space. "
            "Its administrator can hasten that with VACUUM FULL."
        )
    text_index.forget_all_erased()
    # While a backup holds the log open, each rewriting would add another copy of the database to it.
    if not _log_emptied():
        return None
    with connection.cursor() as cursor:
        pages, free, page_size = (
            cursor.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        rewritten = (pages - free) * page_size <= _MOST_BYTES_REWRITTEN
        if rewritten:
            cursor.execute("VACUUM")
    if not _log_emptied():
        return None
    if rewritten:
        return "SQLite overwrote the deleted rows, rewrote its file and emptied its write-ahead log."
    return (
        "SQLite overwrote the deleted rows and emptied its write-ahead log. The file was too large to "
        "rewrite while in use, so fragments may rest in its pages' spare space until a VACUUM."
    )


def _log_emptied() -> bool:
    for _ in range(_LOG_ATTEMPTS):
        if sqlite_wal.empty():
            return True
        time.sleep(1)
    return False
