import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.core.errors import UserError
from annotation.management.base import OverreadCommand
from annotation.models import Job
from annotation.operations import file_store
from config.health import checks
from config.processes.supervisor import interrupt_once, supervising
from config.processes.workers import cluster_workers, embedded_workers

HEALTH_SECONDS = 5


class Command(OverreadCommand):
    help = "Run background jobs: imports, training and pre-annotation. With REDIS_URL, as Celery workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=Job.Queue.values, help="take only this queue (default: all)")
        parser.add_argument(
            "--health-file",
            type=Path,
            metavar="FILE",
            help="touch this file every few seconds, while the database, the file store and Redis answer",
        )

    def handle(self, *args: Any, queue: str | None, health_file: Path | None, **options: Any) -> None:
        file_store.require_shared()
        queues = [queue] if queue else Job.Queue.values
        workers = cluster_workers(queues) if settings.REDIS_URL else embedded_workers(queues)
        interrupt_once()
        with suppress(KeyboardInterrupt), supervising(workers):
            self.note(f"Waiting for jobs: {', '.join(queues)}. Ctrl+C stops the worker.")
            while True:
                if health_file and all(checks().values()):
                    _touch(health_file)
                time.sleep(HEALTH_SECONDS)


def _touch(path: Path) -> None:
    try:
        path.touch()
    except OSError as error:
        raise UserError(f"{path} cannot be written ({error.strerror}). Give another --health-file.") from None
