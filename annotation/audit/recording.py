"""The audit trail. Every change, and every view of answers or originals, is recorded with its transaction.

Each study has a chain of events, and the installation has one. Recording takes the study's lock, or the
installation's chain, until the transaction ends. So that nothing can deadlock, a transaction locks its study
before it changes any row, and before it records in the installation's trail.
"""

import json

from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from annotation.audit.chain import Entry, link
from annotation.core.permissions import Actor, as_user
from annotation.models import AuditChain, Report, Study

_ADVANCE = (
    "INSERT INTO annotation_auditchain (id, length) {first} "
    "ON CONFLICT (id) DO UPDATE SET length = annotation_auditchain.length + 1"
)
_FIRST, _FIRST_UNDER_LOCK = (
    "VALUES (%s, 1)",
    "SELECT id, 1 FROM annotation_study WHERE id = %s FOR NO KEY UPDATE",
)
_HEAD = (
    "length, (SELECT hash FROM annotation_auditevent "
    "WHERE study_id {study} AND number = annotation_auditchain.length - 1)"
)
_APPEND = (
    "INSERT INTO annotation_auditevent "
    "(study_id, hash, number, at, actor_id, actor_name, event, report, details) "
    "VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"
)


def record(actor: Actor, event: str, subject: Study | Report | None = None, **details: object) -> int:
    """Append an event to its trail, and give its number.

    `event` reads "topic.what_happened". `details` may hold ids, keys and counts, but never text.
    """
    study_id, report = (subject.pk if subject else None), ""
    if isinstance(subject, Report):
        study_id, report = subject.study_id, subject.public_id
    chain, user = study_id or AuditChain.INSTALLATION, as_user(actor)
    user_id, name = (user.pk, user.username) if user else (None, "")
    said = json.dumps(details, allow_nan=False)
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        number, previous = _advance(cursor, chain)
        entry = Entry(number, timezone.now(), user_id, name, event, report, said)
        at = connection.ops.adapt_datetimefield_value(entry.at)
        cursor.execute(_APPEND, [study_id, link(chain, previous, entry), number, at, *entry[2:]])
    return number


def _advance(cursor: CursorWrapper, chain: int) -> tuple[int, str]:
    """Takes the chain's next number, with the hash before it. Plain SQL: a reading comes here twice."""
    of_study = chain != AuditChain.INSTALLATION
    locks = of_study and connection.features.has_select_for_update
    advance = _ADVANCE.format(first=_FIRST_UNDER_LOCK if locks else _FIRST)
    head = _HEAD.format(study="= annotation_auditchain.id" if of_study else "IS NULL")
    if connection.features.can_return_columns_from_insert:
        cursor.execute(f"{advance} RETURNING {head}", [chain])
        number, previous = cursor.fetchone()
        if previous:
            return number, previous
    else:
        cursor.execute(advance, [chain])
    # A statement that waited for its turn cannot see the event of the writer that it waited for.
    cursor.execute(f"SELECT {head} FROM annotation_auditchain WHERE id = %s", [chain])
    number, previous = cursor.fetchone()
    return number, previous or ""
