"""Reading settings from the environment. A blank one is unset, and one that makes no sense is refused."""

import math
import os
from contextlib import suppress
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import environ

Number = TypeVar("Number", int, float)

_ON, _OFF = ("true", "on", "ok", "yes", "y", "1"), ("false", "off", "no", "n", "0", "")
_env = environ.Env()


def _refuse(name: str, wanted: str) -> NoReturn:
    raise SystemExit(f"{name} must be {wanted}, and not {text(name)!r}.")


def text(name: str, default: str = "") -> str:
    return str(_env.str(name, "")) or default


def secret(name: str) -> str:
    """django-environ would take a secret that begins with `$` for the name of another variable."""
    return os.environ.get(name, "")


def words(name: str) -> list[str]:
    return [word.strip() for word in text(name).split(",") if word.strip()]


def choice(name: str, *choices: str) -> str:
    value = text(name, choices[0]).lower()
    return value if value in choices else _refuse(name, f"one of {', '.join(choices)}")


def switch(name: str) -> bool:
    value = text(name).strip().lower()
    return value in _ON if value in (*_ON, *_OFF) else _refuse(name, "true or false")


def number(name: str, default: Number, *, positive: bool = False) -> Number:
    with suppress(ValueError):
        value = type(default)(text(name, str(default)))
        if math.isfinite(value) and (value > 0 or not positive):
            return value
    kind = "a whole number" if isinstance(default, int) else "a number"
    _refuse(name, f"{kind} above 0" if positive else kind)


def address(name: str, default: str) -> str:
    url = text(name, default).rstrip("/")
    with suppress(ValueError):
        if urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname:
            return url
    _refuse(name, "an address that begins with https:// or http://")


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name)).key if text(name) else "UTC"
    except (ZoneInfoNotFoundError, ValueError, OSError):
        _refuse(name, "a time zone such as Europe/Paris")


def database(name: str) -> dict[str, Any] | None:
    if not text(name):
        return None
    scheme = text(name).partition("://")[0].strip().lower()
    if _env.DB_SCHEMES.get(scheme, scheme).endswith(("postgresql", "sqlite3")):
        with suppress(ValueError):
            return dict(_env.db(name))
    # The value is not quoted, since it holds a password.
    raise SystemExit(
        f"{name} must be like postgres://USER:PASSWORD@HOST/NAME, with any symbols in the password "
        "percent-encoded."
    )
