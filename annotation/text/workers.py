"""Preparing texts on every core. The processes are spawned, and import nothing of Django."""

import multiprocessing
import os
import re
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import NamedTuple, Self

from annotation.core import priority
from annotation.core.orphans import die_with_parent
from annotation.formats.record import Record
from annotation.text.preparation import PreparedText, TextSettings, prepare_text

Prepared = list[PreparedText | None]

# Some files tell their patients apart by name.
_FULL_NAME = re.compile(r"[^\d\s,]{2,}[\s,]\D+")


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
    return [prepare(job) for job in jobs]


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches the whole group, and the parent does the stopping.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
    # These processes take every core, and a reader's request should not wait behind them.
    priority.lower()
    with suppress(EOFError, OSError):  # The parent has gone.
        while True:
            pipe.send(prepare_all(pipe.recv()))


def cores() -> int:
    # A worker of Celery's prefork pool is a daemon, and may not start processes.
    if multiprocessing.current_process().daemon:
        return 1
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, 61)  # the most that Windows allows


class Workers:
    """A pool of processes. With only one, the work is done in this process when its result is asked for.

    `ProcessPoolExecutor` would wait for the chunks in hand, which at low priority is slow, and it can hang if
    a process is killed while it replies. Here each process has a pipe of its own, which closes with it.
    """

    def __init__(self, processes: int) -> None:
        self.ahead = self._most = processes if processes > 1 else 0
        self._processes: list[BaseProcess] = []
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._threads = ThreadPoolExecutor(processes)

    def start(self, jobs: list[TextJob]) -> Callable[[], Prepared]:
        if not (self._most and jobs):
            return lambda: prepare_all(jobs)
        if len(self._processes) < self._most:
            self._add_process()
        return self._threads.submit(self._ask, jobs).result

    def _add_process(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        ours, theirs = spawn.Pipe()
        process = spawn.Process(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            process.start()
        self._idle.put(ours)
        self._processes.append(process)

    def _ask(self, jobs: list[TextJob]) -> Prepared:
        pipe = self._idle.get()
        try:
            pipe.send(jobs)
            prepared: Prepared = pipe.recv()
        except (EOFError, OSError):
            raise BrokenProcessPool from None
        finally:
            self._idle.put(pipe)
        return prepared

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # They store nothing, so killing them loses nothing.
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()
            self._idle.get().close()
