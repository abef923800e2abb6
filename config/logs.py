"""Log formatting that keeps patient text out."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Logs an exception's kind and stack but not its message, in which libraries quote their input."""

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, stack = ei
        frames = "".join(traceback.format_tb(stack))
        return f"Traceback (most recent call last):\n{frames}{getattr(kind, '__name__', kind)}"
