import os
import shutil
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from filelock import FileLock, Timeout

from annotation.core.errors import UserError
from annotation.management.base import OverreadCommand
from annotation.models import Job
from config.processes.supervisor import Child, interrupt_once, stop, supervising
from config.processes.web import Binding, serve
from config.processes.workers import embedded_workers
from modeling.demo.sample import write_sample

# Settings that could lead the demo to an installation's real data.
SET_ASIDE = ("DATABASE_URL", "REDIS_URL", "OVERREAD_KEYS", "OVERREAD_FILES")


class Command(OverreadCommand):
    help = "Serve two synthetic studies from a data folder of their own, with a login for each role."
    needs_installation = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (default: 8000)")
        parser.add_argument("--reset", action="store_true", help="erase the demo's data and load it again")
        parser.add_argument(
            "--sample", type=Path, metavar="FOLDER", help="only write the tutorial's synthetic files there"
        )

    def handle(self, *args: Any, port: int, reset: bool, sample: Path | None, **options: Any) -> None:
        if sample:
            self.stdout.write("\n".join(map(str, write_sample(sample))))
            return
        listener = Binding("127.0.0.1", port)
        listener.check()
        folder = settings.OVERREAD_HOME / "synthetic-demo"
        home, logins = folder / "data", folder / "logins.txt"
        # This process opens no database. Its children do, and take their settings from this environment.
        os.environ |= dict.fromkeys(SET_ASIDE, "") | {
            "OVERREAD_HOME": str(home),
            "OVERREAD_URL": listener.url,
        }

        def announce() -> None:
            self.stdout.write(f"\nThe demo is at {listener.url}/. Its reports and readers are synthetic.\n\n")
            self.stdout.write(logins.read_text(encoding="utf-8"))
            self.stdout.write(f"\nIts data is in {folder}. Ctrl+C stops it.")
            self.stdout.flush()

        with _lock(folder):
            # The logins are written last, so without them an earlier load was cut short.
            if reset or not logins.exists():
                logins.unlink(missing_ok=True)
                shutil.rmtree(home, ignore_errors=True)
            _run(Child("demo loader", "modeling.demo.loading.prepare", (logins,)))
            with supervising(embedded_workers(Job.Queue.values)):
                serve(listener, when_ready=announce)


def _lock(folder: Path) -> AbstractContextManager[object]:
    try:
        for private in (folder.parent, folder):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(folder / "running.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(f"A demo is already running from {folder}. Stop it first.") from None
    except OSError as error:
        raise UserError(
            f"The demo's folder {folder} cannot be used ({error.strerror}). "
            "Set OVERREAD_HOME to a folder that you can write to."
        ) from None


def _run(loader: Child) -> None:
    interrupt_once()
    process = loader.start()
    try:
        while process.is_alive():
            # Windows delivers Ctrl+C only between waits.
            process.join(0.2)
    finally:
        stop(process)
    if process.exitcode:
        raise UserError("The demo could not be prepared. `overread demo --reset` starts it again.")
