"""Child processes that are restarted when they die or freeze, and that never outlive their parent."""

import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.process import BaseProcess

import django
from django.utils.module_loading import import_string

from annotation.core.log_events import event
from annotation.core.orphans import die_with_parent
from config.processes.pulse import CHECK_SECONDS, Pulse, beat

logger = logging.getLogger(__name__)

GRACE_SECONDS = 10
LONGEST_RESTART_DELAY = 30
# A child that dies younger than this may be in a crash loop, so each restart waits longer.
SETTLED_SECONDS = 5


@dataclass(frozen=True)
class Child:
    name: str
    function: str
    """A dotted path, because the child can import the function only once Django is set up."""
    arguments: tuple[object, ...] = ()

    def start(self, pulse: Pulse | None = None) -> BaseProcess:
        # Never fork: Windows cannot, and a fork would share database connections and OpenMP's threads.
        spawn = multiprocessing.get_context("spawn")
        process = spawn.Process(target=self._run, args=[pulse and pulse.childs_end], name=self.name)
        process.start()
        return process

    def _run(self, pipe: object) -> None:
        # Ctrl+C reaches every process of a terminal, and it is for the parent to stop its children.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        die_with_parent()
        if pipe:
            beat(pipe)
        django.setup()
        logger.info("The %s has started", self.name, extra=event("process.started", name=self.name))
        try:
            function: Callable[..., None] = import_string(self.function)
            function(*self.arguments)
        except Exception:
            # Left uncaught, it would be printed with its message, which may quote a report.
            logger.exception("The %s failed", self.name, extra=event("process.failed", name=self.name))
            raise SystemExit(1) from None


def interrupt_once() -> None:
    """Ctrl+C or SIGTERM raises KeyboardInterrupt. A second signal must not cut the stopping short."""

    def interrupt(*_: object) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)


@contextmanager
def supervising(children: Sequence[Child]) -> Iterator[None]:
    """Keep the children running until the block ends."""
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep_alive, args=(child, stopping)) for child in children]
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_alive(child: Child, stopping: threading.Event) -> None:
    delay = 1
    while True:
        pulse = Pulse()
        process, started = child.start(pulse), time.monotonic()
        while process.is_alive():
            if stopping.wait(CHECK_SECONDS):
                stop(process)
                return
            if pulse.has_stopped(process.pid):
                logger.warning("The %s froze", child.name, extra=event("process.frozen", name=child.name))
                process.kill()
                process.join(GRACE_SECONDS)
        if time.monotonic() - started > SETTLED_SECONDS:
            delay = 1
        if stopping.wait(delay):
            return
        logger.warning(
            "The %s stopped with exit code %s. Starting it again.",
            child.name,
            process.exitcode,
            extra=event("process.restarted", name=child.name),
        )
        delay = min(2 * delay, LONGEST_RESTART_DELAY)


def stop(process: BaseProcess) -> None:
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()
