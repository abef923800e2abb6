"""Shares as people read them."""

from collections.abc import Mapping
from typing import Any


def percent(share: float | None) -> str:
    """Format a percentage, with a second decimal near 0 and 100, where one would hide a rare label."""
    if share is None:
        return "–"
    return f"{share:.2%}" if 0 < min(share, 1 - share) < 0.01 else f"{share:.1%}"


def with_interval(estimate: Mapping[str, Any]) -> str:
    if estimate["value"] is None:
        return "–"
    return f"{percent(estimate['value'])} ({percent(estimate['low'])} to {percent(estimate['high'])})"
