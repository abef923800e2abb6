"""Preparing texts on every core. The processes are spawned, and import nothing of Django."""

import multiprocessing
import os
import re
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from ctypes import c_bool
from typing import NamedTuple, Self

from annotation.core import priority
from annotation.core.orphans import die_with_parent
from annotation.formats.record import Record
from annotation.text.preparation import PreparedText, TextSettings, prepare_text

Prepared = list[PreparedText | None]

# Some files tell their patients apart by name.
_FULL_NAME = re.compile(r"[^\d\s,]{2,}[\s,]\D+")
# In a pool's process this is shared with the parent, which sets it once it wants no more results.
_stopping = c_bool(False)


class TextJob(NamedTuple):
    record: Record
    settings: TextSettings
    patient_secret: bytes


def _identifying(source_id: str) -> bool:
    # Row numbers serve as ids too, and "12" must not vanish from "12 mm".
    return len(source_id) >= 5 and any(character.isdigit() for character in source_id)


def id_identifiers(source_id: str, source_patient: str) -> list[tuple[str, str]]:
    """Those of a report's two ids that must be removed wherever they are written, each with its type."""
    ids = [("ID", value) for value in (source_id, source_patient) if _identifying(value)]
    return [*ids, ("PATIENT", source_patient)] if _FULL_NAME.fullmatch(source_patient) else ids


def prepare(job: TextJob) -> PreparedText | None:
    record = job.record
    if not job.settings.deidentify and not job.settings.sections:
        return PreparedText(record.text, [], [])
    dates = [("DATE", record.date.isoformat())] if record.date else []
    ids = id_identifiers(record.source_id, record.source_patient)
    try:
        return prepare_text(
            record.text,
            job.settings,
            identifiers=[*record.identifiers, *ids, *dates],
            patient_secret=job.patient_secret,
            report_date=record.date,
        )
    except Exception:  # Whatever went wrong, the text must be held back rather than passed through.
        return None


def prepare_all(jobs: Sequence[TextJob]) -> Prepared:
    # At low priority on a busy computer, finishing the chunk would make Ctrl-C wait for many seconds.
    return [None if _stopping else prepare(job) for job in jobs]


def _set_up_process(stopping: c_bool) -> None:
    global _stopping
    _stopping = stopping
    # Ctrl-C reaches the whole group, and the parent does the stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
    # These processes take every core, and a reader's request should not wait behind them.
    priority.lower()


def cores() -> int:
    # A worker of Celery's prefork pool is a daemon, and may not start processes.
    if multiprocessing.current_process().daemon:
        return 1
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, 61)  # the most that Windows allows


class Workers:
    """A pool of processes. With only one, the work is done in this process when its result is asked for."""

    def __init__(self, processes: int) -> None:
        self.ahead = processes if processes > 1 else 0
        self._pool = None
        if processes > 1:
            context = multiprocessing.get_context("spawn")
            self._stopping = context.RawValue(c_bool)
            self._pool = ProcessPoolExecutor(processes, context, _set_up_process, (self._stopping,))

    def start(self, jobs: list[TextJob]) -> Callable[[], Prepared]:
        if self._pool and jobs:
            return self._pool.submit(prepare_all, jobs).result
        return lambda: prepare_all(jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._stopping.value = True
            self._pool.shutdown(cancel_futures=True)
