"""Writers of one study take turns, and a closed study turns them away.

SQLite admits one writer at a time anyway. On PostgreSQL a service passes the study's gate alone and then
takes its row, so it reasons about one state on both databases and no two services can deadlock.

Readers who claim and submit share the gate. Each locks the report that they answer, and takes the study's row
only to change what they all have in common: seats, lanes, counts and the audit trail. The order is gate,
report, membership, study, so whoever holds the study's row may try for a report but never wait for one.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import connection, transaction

from annotation.core.errors import Closed
from annotation.core.sql import POSTGRESQL, Query
from annotation.models import Study, User

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_closed_allowed = ContextVar("closed_allowed", default=False)
# For each thread, by study id: the atomic block in which the lock was last taken.
_taken = threading.local()
_shared_study = ContextVar[int | None]("shared_study", default=None)

# An advisory lock serves its waiters in order. With FOR SHARE, a crowd of readers could starve a lead.
_GATES = {False: "pg_advisory_xact_lock", True: "pg_advisory_xact_lock_shared"}
_GATE_KEY = "1, CAST(:study AS integer)"
# By whether the gate is shared, the end of a query that takes the study's row.
LOCKED_STUDY = {
    shared: f"FROM {gate}({_GATE_KEY}) CROSS JOIN annotation_study study WHERE id = :study "
    "FOR NO KEY UPDATE OF study"
    if POSTGRESQL
    else "FROM annotation_study study WHERE id = :study"
    for shared, gate in _GATES.items()
}
_LOCKED_ROW = {shared: Query(f"SELECT study.* {rest}") for shared, rest in LOCKED_STUDY.items()}
_LOCKED_READING = Query(f"""
    SELECT (SELECT report.id FROM annotation_assignment seat
            JOIN annotation_round round ON round.id = seat.round_id
            JOIN annotation_report report ON report.id = round.report_id
            WHERE seat.id = :seat AND seat.study_id = :study AND seat.annotator_id = :user
            FOR NO KEY UPDATE OF report)
    FROM {_GATES[True]}({_GATE_KEY}) CROSS JOIN annotation_membership member
    WHERE member.study_id = :study AND member.user_id = :user FOR NO KEY UPDATE OF member
""")


def lock(study: Study) -> None:
    """Lock an open study, and reload it and its scheme. Call it first in a transaction."""
    lock_any_state(study)
    _require_writable(study)


def lock_any_state(study: Study) -> None:
    """Lock a study even if it is closed, for jobs that were admitted while it was open."""
    [fresh] = _LOCKED_ROW[is_shared(study.pk)].column(study=study.pk)
    _reload(study, fresh)
    if settings.OVERREAD_CHECK_LOCKS and study.pk not in _locked_studies():
        vars(_taken)[str(study.pk)] = connection.atomic_blocks[-1]


@contextmanager
def beside_other_readers(study: Study) -> Iterator[None]:
    """A transaction that shares the study's gate. Within it, `lock` does not keep other readers out."""
    study.__dict__.pop("scheme", None)
    with transaction.atomic():
        token = _shared_study.set(study.pk)
        try:
            yield
        finally:
            _shared_study.reset(token)


def is_shared(study_id: int) -> bool:
    return _shared_study.get() == study_id


def lock_reading(study: Study, reader: User, seat_id: int = 0) -> bool:
    """Lock a reader, and the report of their seat. False if it is known that they have no such seat."""
    return not POSTGRESQL or bool(_LOCKED_READING.value(study=study.pk, user=reader.pk, seat=seat_id))


def admit(study: Study, fresh: Study) -> None:
    """Finish what `lock_reading` began. `fresh` is the study as read since, and must be open."""
    _reload(study, fresh)
    _require_writable(study)


def _reload(study: Study, fresh: Study) -> None:
    study.__dict__.update({name: value for name, value in vars(fresh).items() if name != "_state"})
    # Nobody can change the scheme while the gate is shared.
    if not is_shared(study.pk):
        study.__dict__.pop("scheme", None)


def _locked_studies() -> set[int]:
    return {int(pk) for pk, block in vars(_taken).items() if block in connection.atomic_blocks}


def needs_lock(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Marks a function whose caller must hold the study's lock. The tests fail a call without it."""

    @wraps(function)
    def checked(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        given = (*arguments, *named.values())
        studies = {v.pk if isinstance(v, Study) else getattr(v, "study_id", None) for v in given} - {None}
        held = _locked_studies()
        assert held, f"{function.__name__} was called without a study's lock."
        assert studies <= held, f"{function.__name__} was called with the lock of another study."
        return function(*arguments, **named)

    return checked if settings.OVERREAD_CHECK_LOCKS else function


def _require_writable(study: Study) -> None:
    if not (study.state == Study.State.CLOSED and _closed_allowed.get()):
        require_open(study)


def require_open(study: Study) -> None:
    if study.state == Study.State.CLOSED:
        raise Closed("This study is closed, so it cannot be changed. A lead can reopen it.")
    if study.state != Study.State.OPEN:
        raise Closed("This study has been destroyed. Only its receipt and its audit trail are kept.")


@contextmanager
def allow_closed() -> Iterator[None]:
    """Marks a service that a closed study still allows, with all that it calls."""
    token = _closed_allowed.set(True)
    try:
        yield
    finally:
        _closed_allowed.reset(token)
