"""What the commands that ask for jobs have in common."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import DatabaseError, connection
from django.db.models import QuerySet

from annotation.core.errors import Invalid, UserError
from annotation.core.permissions import OPERATOR
from annotation.jobs import dispatch, running
from annotation.jobs.services import cancel
from annotation.management.base import OverreadCommand
from annotation.models import Job

EXPLAIN_WAIT_AFTER_SECONDS = 5
POLL_SECONDS = 0.25
NOTE_SECONDS = 2


class JobCommand(OverreadCommand):
    def result_of(self, job: Job) -> Any:
        self.wait_for_jobs(Job.objects.filter(pk=job.pk))
        job.refresh_from_db()
        if job.state != Job.State.DONE:
            raise UserError(job.error or "The job was cancelled.")
        return job.result

    def wait_for_jobs(self, jobs: QuerySet[Job], heading: Callable[[], str] = str) -> None:
        """Until none is left: run them here when embedded, and otherwise wait for workers. Ctrl-C cancels."""
        unfinished = jobs.filter(state__in=Job.UNFINISHED).order_by("pk")
        explain_at: float | None = time.monotonic() + EXPLAIN_WAIT_AFTER_SECONDS
        try:
            with self._noting_progress(jobs, heading):
                while unfinished.exists():
                    waiting = unfinished.filter(state=Job.State.QUEUED).first()
                    if not settings.REDIS_URL:
                        dispatch.recover_lapsed()
                        if waiting:
                            running.run(waiting.pk)
                    elif waiting and explain_at and time.monotonic() > explain_at:
                        self._explain_wait(waiting)
                        explain_at = None
                    if not waiting or unfinished.filter(pk=waiting.pk).exists():
                        time.sleep(POLL_SECONDS)
        except KeyboardInterrupt:
            for job in unfinished:
                cancel(actor=OPERATOR, study=job.study, job=job)
            raise

    def _explain_wait(self, job: Job) -> None:
        if Job.objects.filter(state=Job.State.RUNNING, queue=job.queue).exists():
            self.note("Waiting for a worker to finish another job.")
        else:
            self.note(
                "No worker has taken the job. Start one with `overread worker`; this command will wait."
            )

    @contextmanager
    def _noting_progress(self, jobs: QuerySet[Job], heading: Callable[[], str]) -> Iterator[None]:
        stopped = threading.Event()

        def watch() -> None:
            noted = ""
            while not stopped.wait(NOTE_SECONDS):
                with suppress(DatabaseError):
                    job = jobs.filter(state=Job.State.RUNNING).exclude(stage="").first()
                    if job and (line := f"{heading()}{job.stage}") != noted:
                        self.note(noted := line)
            connection.close()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stopped.set()
            watcher.join()

    def print_table(self, rows: Sequence[Sequence[object]]) -> None:
        cells = [[_cell(value) for value in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def open_file(path: Path) -> "File[bytes]":
    try:
        return File(path.open("rb"), path.name)
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
