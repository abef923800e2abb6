"""Log lines, as text or JSON, that hold no patient text and no secret."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest

Fields = dict[str, object]

_FRAME = re.compile(r'^ +File ".*", line \d+.*$', re.MULTILINE)


def route_of(request: HttpRequest) -> str:
    """The URL pattern that matched, for the log. The path may hold a token, and the query a patient's id."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


class RedactingFormatter(logging.Formatter):
    """Logs an exception's kind and stack but not its message, in which libraries quote their input."""

    def format(self, record: logging.LogRecord) -> str:
        entry = self.entry(record)
        line = "{} {} {}: {}".format(*(entry.pop(key) for key in ("time", "level", "logger", "message")))
        stack = entry.pop("stack", None)
        fields = "".join(f" {key}={value}" for key, value in entry.items() if value is not None)
        return f"{line}{fields}\n{stack}" if stack else f"{line}{fields}"

    def entry(self, record: logging.LogRecord) -> Fields:
        entry: Fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            "pid": record.process,
            **getattr(record, "fields", {}),
        }
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            entry |= {"route": route_of(request), "status": getattr(record, "status_code", None)}
        if record.exc_info:
            entry["stack"] = self.formatException(record.exc_info)
        return entry

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, stack = ei
        frames = "".join(traceback.format_tb(stack))
        return f"Traceback (most recent call last):\n{frames}{getattr(kind, '__name__', kind)}"


class JSONFormatter(RedactingFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(self.entry(record), default=str)


def _message(record: logging.LogRecord) -> str:
    if hasattr(record, "request"):
        # Django's own sentence quotes the path, the referrer or a file's name.
        return "A request was refused" if record.name.startswith("django.security") else "A request failed"
    message = record.getMessage()
    if record.name.startswith("_granian"):
        # It writes the exception of a reply that broke off, message and all, under its first line.
        return "\n".join([message.partition("\n")[0], *_FRAME.findall(message)])
    return message
