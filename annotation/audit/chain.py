"""The hash that ties each audit event to the one before it. Stored trails depend on every byte of its input.

It is keyed with the permanent key, so it cannot be forged from the database alone, and it outlasts rotation.
It covers nothing that differs between SQLite and PostgreSQL.
"""

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from annotation.core import keys

_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


def _number(text: str) -> float:
    # PostgreSQL gives 1e22 back as an integer, and -0.0 without its sign.
    return int(Decimal(text)) if (value := float(text)).is_integer() else value


_decode = json.JSONDecoder(parse_float=_number).decode
_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


class Entry(NamedTuple):
    number: int
    at: datetime
    actor_id: int | None
    actor_name: str
    event: str
    report: str
    # As JSON text.
    details: str


def link(chain: int, previous: str, entry: Entry) -> str:
    """The hash of an audit event. `previous` is the hash of the event before, and empty for the first."""
    number, at, *said, details = entry
    covered: list[Any] = [chain, previous, number, (at - _EPOCH) // _MICROSECOND, *said, _decode(details)]
    return keys.keyed_hash("audit", _encode(covered))
