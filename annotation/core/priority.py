"""Putting a process that takes whole cores behind those that serve readers."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

NICENESS = 10
_GROUP = Path("/proc/self/autogroup")


def lower() -> None:
    """For a child process. On Linux it leaves its terminal's session, so its parent has to stop it."""
    if sys.platform == "win32":
        return
    os.nice(NICENESS)
    # Linux shares the processor out among sessions first, so niceness alone would not make way for a web
    # server that was started apart, or for PostgreSQL, where each connection is a session.
    with suppress(OSError):
        if os.access(_GROUP, os.W_OK):
            os.setsid()
            while not _lowered_group():
                time.sleep(0.1)


def _lowered_group() -> bool:
    try:
        _GROUP.write_text(str(NICENESS))
    except BlockingIOError:  # The kernel allows one such change every tenth of a second.
        return False
    return True
