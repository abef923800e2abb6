"""Changing the encryption key: add a new one, rotate every value to it, retire the old.

Each step can be stopped and run again, beside a running server. With OVERREAD_KEYS, a step that changes the
keys only gives the new line, which the operator must put on every host.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.db import connection, transaction

from annotation import audit
from annotation.core import keys
from annotation.core.errors import Conflict, UserError
from annotation.core.permissions import OPERATOR
from annotation.jobs.pacing import PAUSE_SECONDS
from annotation.models import Import, Installation
from annotation.operations import installation
from annotation.operations.key_usage import (
    UNREADABLE,
    KeyFinder,
    SealedColumn,
    hosts_with_other_keys,
    places,
    values_by_key,
)

# After each chunk, so that SQLite's other writers get their turn.


@contextmanager
def _changing() -> Iterator[keys.Keys]:
    with installation.install_lock():
        keys.forget()
        yield keys.load()


def _save(line: str, path: Path) -> None:
    try:
        keys.write(line, path)
    except OSError as error:
        raise UserError(f"{path} cannot be written ({error.strerror}). The keys are as they were.") from None


def _adopt(changed: keys.Keys) -> keys.Keys:
    if not settings.OVERREAD_KEYS:
        _save(changed.line, keys.key_file())
        installation.note_key_in_use()
    return changed


def add_key(*, standby: bool = False) -> keys.Keys:
    """Add an encryption key. On standby it only decrypts, so hosts can be given it one at a time."""
    with _changing() as held:
        new = keys.new_key()
        audit.record(OPERATOR, "key.added", key=keys.key_id(new))
        return _adopt(
            keys.Keys(held.permanent, [*held.encryption, new] if standby else [new, *held.encryption])
        )


def promote_key() -> keys.Keys:
    """The key on standby becomes the one that encrypts."""
    with _changing() as held:
        *others, last = held.encryption
        if not others or held.ids[-1] in Installation.objects.get().key_ids:
            raise Conflict("No key is on standby. Make one with `overread keys add --standby`.")
        installation.require_not_retired(held.ids[-1])
        audit.record(OPERATOR, "key.promoted", key=held.ids[-1])
        return _adopt(keys.Keys(held.permanent, [last, *others]))


def rotate(*, progress: Callable[[str], None] = lambda stage: None) -> int:
    """Re-encrypt every value, and return the number of rows. With a single key, it first adds another."""
    if len(keys.load().ids) == 1:
        if settings.OVERREAD_KEYS:
            raise Conflict(
                "OVERREAD_KEYS has one encryption key, so there is none to rotate to. "
                "Run `overread keys add`, and restart every host with the line that it prints."
            )
        add_key()
    _require_one_key_everywhere()
    held, done = keys.load(), 0
    key_of = KeyFinder(held)
    for place in places():
        progress(f"Encrypting again: {place.model._meta.verbose_name_plural}")
        for chunk in place.chunks():
            stale = [
                pk for pk, value in chunk if set(map(key_of, place.tokens(value))) - {held.ids[0], UNREADABLE}
            ]
            done += len(stale)
            while stale:
                stale = _reseal(place, stale)
                time.sleep(PAUSE_SECONDS)
    audit.record(OPERATOR, "key.rotated", key=held.ids[0], rows=done)
    return done


def _require_one_key_everywhere() -> None:
    if not settings.OVERREAD_KEYS:
        # Until every running process has read the file again.
        waited = time.time() - keys.key_file().stat().st_mtime
        time.sleep(max(0.0, keys.REREAD_SECONDS - max(0.0, waited)))
    if hosts := hosts_with_other_keys():
        raise Conflict(
            f"Overread is running with another encryption key on {', '.join(hosts)}. "
            "Restart it there with the same OVERREAD_KEYS as here."
        )


@transaction.atomic
def _reseal(place: SealedColumn, ids: list[Any]) -> list[Any]:
    """Re-encrypt some rows, and return the ids of those that were locked.

    It never waits, to avoid deadlock.
    """
    rows = place.rows().filter(pk__in=ids)
    taken = dict(rows.select_for_update(skip_locked=True, no_key=True))
    meta, quote = place.model._meta, connection.ops.quote_name
    field: Any = meta.get_field(place.column)
    table, column, key = map(quote, (meta.db_table, field.column, str(meta.pk.column)))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {table} SET {column} = %s WHERE {key} = %s",
            [
                (field.get_db_prep_save(_resealed(place, value), connection), pk)
                for pk, value in taken.items()
                if value
            ],
        )
    return [] if len(taken) == len(ids) else list(rows.exclude(pk__in=taken).values_list("pk", flat=True))


def _resealed(place: SealedColumn, value: Any) -> Any:
    def again(token: bytes) -> bytes:
        try:
            return keys.encrypt(keys.decrypt(token))
        except InvalidToken:
            return token

    if place.entries:
        return value | {name: again(value[name].encode()).decode() for name in place.entries if name in value}
    return again(bytes(value))


def retire(*, keep_in: Path | None) -> keys.Keys:
    """Drops every encryption key but the first, once no value needs it. `keep_in` gets the line as it was."""
    _require_one_key_everywhere()
    held = keys.load()
    installation.require_not_retired(held.ids[0])
    if len(held.ids) == 1 and Installation.objects.get().key_ids == held.ids:
        raise Conflict("There is no old key to retire. `overread keys rotate` makes a new one.")
    if keep_in and keep_in.exists():
        raise Conflict(f"{keep_in} exists, and may hold other keys. Give another file name.")
    _require_nothing_under_old_keys(held)
    with _changing() as now:
        if now.line != held.line:
            raise Conflict("The keys were changed meanwhile. Run `overread keys rotate` again.")
        if keep_in:
            _save(held.line, keep_in)
        with transaction.atomic():
            stored = Installation.objects.get()
            retired = {*stored.retired_key_ids, *stored.key_ids, *held.ids} - {held.ids[0]}
            Installation.objects.update(key_ids=held.ids[:1], retired_key_ids=sorted(retired))
            audit.record(OPERATOR, "key.retired", keys=held.ids[1:])
        return _adopt(keys.Keys(held.permanent, held.encryption[:1]))


def _require_nothing_under_old_keys(held: keys.Keys) -> None:
    # An import holds encrypted values in memory, and writes them back as it goes.
    busy = (Import.State.RUNNING, Import.State.UNDOING)
    if any(import_.present_state in busy for import_ in Import.objects.filter(state__in=busy)):
        raise Conflict("An import is running, and may still write with an old key. Wait until it ends.")
    counts = values_by_key()
    if unreadable := counts.pop(UNREADABLE, 0):
        raise Conflict(
            f"None of these keys opens {unreadable:,} of the values, so none is retired. "
            "Put back the key that was taken out, and run `overread keys rotate`."
        )
    if old := counts.total() - counts[held.ids[0]]:
        raise Conflict(f"An old key still guards {old:,} of the values. Run `overread keys rotate` first.")
