"""Structured fields for log lines."""


def event(name: str, /, **fields: object) -> dict[str, dict[str, object]]:
    """For a log call's `extra`. The fields may hold ids, names of code and numbers, but never text."""
    return {"fields": {"event": name, **fields}}
