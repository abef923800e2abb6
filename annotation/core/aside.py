"""Long computations that a request waits for.

Python runs one thread at a time, so seconds of arithmetic in a web process would slow every reader that it
serves. They are done in a process of their own, at low priority. A job would not do: the reply cannot wait
behind an import.
"""

import logging
import multiprocessing
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import django
from django.db import connection

from annotation.core import priority
from annotation.core.errors import Unavailable, UserError
from annotation.core.orphans import die_with_parent

Result = TypeVar("Result")
logger = logging.getLogger(__name__)

LONGEST_SECONDS = 600
# One computes and two wait. More would hold the threads that readers need.
_places = threading.BoundedSemaphore(3)
_computing = threading.RLock()


def in_web_thread() -> bool:
    """Whether this is a request's thread, outside any transaction, which another process could not see."""
    return threading.current_thread() is not threading.main_thread() and not connection.in_atomic_block


@contextmanager
def turn() -> Iterator[None]:
    """Wait until no other thread computes. It may have worked out just what this one wants."""
    if not _places.acquire(blocking=False):
        raise Unavailable("The server is working out other figures. Try again in a minute.")
    try:
        with _computing:
            yield
    finally:
        _places.release()


def call(function: Callable[..., Result], *arguments: object) -> Result:
    """Run a read-only function in a new process, inside `turn`. Its arguments and result are pickled."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_run, args=(pickle.dumps((function, arguments)), theirs), daemon=True)
    with closing(theirs):
        process.start()
    outcome: Any = Unavailable("The figures could not be worked out. The server's log may say why.")
    try:
        with closing(ours), suppress(EOFError):
            if ours.poll(LONGEST_SECONDS):
                outcome = ours.recv()
    finally:
        process.kill()
        process.join()
    if isinstance(outcome, UserError):
        raise outcome
    result: Result = outcome
    return result


def _run(work: bytes, reply: Connection) -> None:
    die_with_parent()
    priority.lower()
    django.setup()
    try:
        # Models can be unpickled only once Django is set up.
        function, arguments = pickle.loads(work)
        try:
            outcome = function(*arguments)
        except UserError as refusal:
            outcome = refusal
        connection.close()
        reply.send(outcome)
    except Exception:
        # Left uncaught, it would be printed with its message, which may quote a report.
        logger.exception("A computation failed")
