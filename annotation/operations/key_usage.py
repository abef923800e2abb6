"""Where encrypted values rest, and which key each is under."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.apps import apps
from django.db import connection
from django.db.models import BinaryField, Model, QuerySet

from annotation.core import keys

# JSON columns, with the entries that are encrypted. Any binary column named `sealed...` is found by itself.
# An upload's file has a key of its own, which is one of these.
_ENTRIES = {
    ("annotation.Study", "deid_options"): ("sealed_terms",),
    ("mfa.Authenticator", "data"): ("secret", "seed"),
}
_ROWS_AT_ONCE = 100
UNREADABLE = "unreadable"


@dataclass(frozen=True)
class SealedColumn:
    model: type[Model]
    column: str
    entries: tuple[str, ...] = ()

    def rows(self) -> QuerySet[Any, tuple[Any, ...]]:
        return self.model._base_manager.order_by("pk").values_list("pk", self.column)

    def chunks(self) -> Iterator[list[tuple[Any, ...]]]:
        rows = self.rows()
        while chunk := list(rows[:_ROWS_AT_ONCE]):
            yield chunk
            rows = self.rows().filter(pk__gt=chunk[-1][0])

    def tokens(self, value: Any) -> list[bytes]:
        if self.entries:
            return [value[entry].encode() for entry in self.entries if entry in value]
        return [bytes(value)] if value else []


def places() -> Iterator[SealedColumn]:
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            entries = _ENTRIES.get((model._meta.label, field.name), ())
            if entries or (isinstance(field, BinaryField) and field.name.startswith("sealed")):
                yield SealedColumn(model, field.name, entries)


class KeyFinder:
    def __init__(self, held: keys.Keys) -> None:
        self._ciphers = dict(zip(held.ids, map(Fernet, held.encryption), strict=True))

    def __call__(self, token: bytes) -> str:
        """The id of the token's key, or UNREADABLE."""
        for key_id, cipher in self._ciphers.items():
            try:
                # This checks the signature, and decrypts nothing.
                cipher.extract_timestamp(token)
            except InvalidToken:
                continue
            return key_id
        return UNREADABLE


def values_by_key() -> Counter[str]:
    key_of = KeyFinder(keys.load())
    return Counter(
        key_of(token)
        for place in places()
        for chunk in place.chunks()
        for _, value in chunk
        for token in place.tokens(value)
    )


def hosts_with_other_keys() -> list[str]:
    """The hosts connected to PostgreSQL with another encryption key, which each names as it connects."""
    if connection.vendor != "postgresql":
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT coalesce(host(client_addr), 'the database''s own host') FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name LIKE %s AND application_name <> %s",
            [f"{keys.CONNECTION_PREFIX}%", keys.connection_name(keys.load().line)],
        )
        return sorted(host for (host,) in cursor.fetchall())
