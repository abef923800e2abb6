"""Which addresses an administrator has allowed."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from django.conf import settings

_PORTS = {"http": 80, "https": 443}


def _parts(url: str) -> tuple[str, str, int, str] | None:
    """None for an address that a receiver might read otherwise than it is read here."""
    with suppress(ValueError, KeyError):
        parts = urlsplit(url)
        is_plain = re.fullmatch(r"[!-\[\]-~]+", url) and "@" not in parts.netloc and not parts.fragment
        if is_plain and parts.hostname and not re.search(r"\.\.|[\\%]", unquote(parts.path)):
            usual = _PORTS[parts.scheme]
            return (
                parts.scheme,
                parts.hostname,
                usual if parts.port is None else parts.port,
                parts.path.rstrip("/") + "/",
            )
    return None


def is_allowed(url: str) -> bool:
    """Whether it has the scheme, host and port of an allowed address, and lies under that one's path."""
    given, allowed = _parts(url), filter(None, map(_parts, map(str.strip, settings.OVERREAD_WEBHOOK_URLS)))
    return given is not None and any(
        given[:3] == each[:3] and given[3].startswith(each[3]) for each in allowed
    )
