"""The audit trail. Every change, and every view of answers or originals, is recorded with its transaction.

Each study has a chain of events, and the installation has one. Recording takes the study's lock, or the
installation's chain, until the transaction ends. So that nothing can deadlock, a transaction locks its study
before it changes any row, and before it records in the installation's trail.
"""

import json
from typing import NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from annotation.audit.chain import Entry, link
from annotation.core import sql
from annotation.core.locking import LOCKED_STUDY, is_shared
from annotation.core.permissions import Actor, as_user
from annotation.models import AuditChain, Report, Study

_ADVANCE = (
    "INSERT INTO annotation_auditchain (id, length) {first} "
    "ON CONFLICT (id) DO UPDATE SET length = annotation_auditchain.length + 1"
)
_FIRST = "VALUES (%s, 1)"
_FIRST_UNDER_LOCK = {shared: sql.Template(f"SELECT id, 1 {rest}") for shared, rest in LOCKED_STUDY.items()}
_HEAD = (
    "length, (SELECT hash FROM annotation_auditevent "
    "WHERE study_id {study} AND number = annotation_auditchain.length - 1)"
)
_APPEND = (
    "INSERT INTO annotation_auditevent "
    "(study_id, hash, number, at, actor_id, actor_name, event, report, details) "
    "VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)"
)
# SQL for the two values of a `Head`, in a query that has the parameter `:study`.
HEAD_COLUMNS = """
    (SELECT length FROM annotation_auditchain WHERE id = :study),
    (SELECT hash FROM annotation_auditevent
     WHERE study_id = :study AND number = (SELECT length FROM annotation_auditchain WHERE id = :study))
"""
_HEAD_OF_STUDY = sql.Query(f"SELECT {HEAD_COLUMNS}")


class Head(NamedTuple):
    """The last event of a study's trail, as read under the study's lock."""

    number: int | None
    hash: str | None


def head_of(study: Study) -> Head:
    return Head(*_HEAD_OF_STUDY.all(study=study.pk)[0])


def record(actor: Actor, event: str, subject: Study | Report | None = None, **details: object) -> int:
    """Append an event to its trail, and give its number.

    `event` reads "topic.what_happened". `details` may hold ids, keys and counts, but never text.
    """
    study_id, report = (subject.pk if subject else None), ""
    if isinstance(subject, Report):
        study_id, report = subject.study_id, subject.public_id
    said = json.dumps(details, allow_nan=False)
    chain = study_id or AuditChain.INSTALLATION
    # An event that is a whole transaction, such as a view, changes nothing that readers must wait for.
    shared = is_shared(chain) or not connection.in_atomic_block
    with transaction.atomic(savepoint=False):
        number, previous = _advance(chain, shared)
        sql.write([_append(study_id, number, previous, actor, event, report, said)])
    return number


def writes_after(
    head: Head, actor: Actor, event: str, report: Report, **details: object
) -> list[sql.Statement]:
    """What `record` would write, to be sent with other writes. The database refuses a head that is stale."""
    number, said = (head.number or 0) + 1, json.dumps(details, allow_nan=False)
    return [
        sql.Statement(_ADVANCE.format(first=_FIRST), [report.study_id]),
        _append(report.study_id, number, head.hash or "", actor, event, report.public_id, said),
    ]


def _append(
    study_id: int | None, number: int, previous: str, actor: Actor, event: str, report: str, details: str
) -> sql.Statement:
    user_id, name = (user.pk, user.username) if (user := as_user(actor)) else (None, "")
    entry = Entry(number, timezone.now(), user_id, name, event, report, details)
    hashed = link(study_id or AuditChain.INSTALLATION, previous, entry)
    at = connection.ops.adapt_datetimefield_value(entry.at)
    return sql.Statement(_APPEND, [study_id, hashed, number, at, *entry[2:]])


def _advance(chain: int, shared: bool) -> tuple[int, str]:
    """Reserve the trail's next event number, and return it with the previous event's hash."""
    of_study = chain != AuditChain.INSTALLATION
    first, values = sql.Statement(_FIRST, [chain])
    if of_study and sql.POSTGRESQL:
        first, values = _FIRST_UNDER_LOCK[shared].bind(study=chain)
    advance = _ADVANCE.format(first=first)
    head = _HEAD.format(study="= annotation_auditchain.id" if of_study else "IS NULL")
    with connection.cursor() as cursor:
        if connection.features.can_return_columns_from_insert:
            cursor.execute(f"{advance} RETURNING {head}", values)
            number, previous = cursor.fetchone()
            if previous:
                return number, previous
        else:
            cursor.execute(advance, values)
        # A statement that waited for its turn cannot see the event of the writer that it waited for.
        cursor.execute(f"SELECT {head} FROM annotation_auditchain WHERE id = %s", [chain])
        number, previous = cursor.fetchone()
    return number, previous or ""
