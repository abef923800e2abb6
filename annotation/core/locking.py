"""Writers of one study take turns, and a closed study turns them away.

SQLite admits one writer at a time anyway. Taking the study's row first gives PostgreSQL the same order, so a
service reasons about one state on both databases and no two services can deadlock.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import connection

from annotation.core.errors import Closed
from annotation.core.sql import POSTGRESQL, Query
from annotation.models import Study

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_closed_allowed = ContextVar("closed_allowed", default=False)
# For each thread, by study id: the atomic block in which the lock was last taken.
_taken = threading.local()
_LOCKING = "FOR NO KEY UPDATE" if POSTGRESQL else ""
_LOCKED_ROW = Query(f"SELECT study.* FROM annotation_study study WHERE id = :study {_LOCKING}")


def lock(study: Study) -> None:
    """Lock an open study, and reload it and its scheme. Call it first in a transaction."""
    lock_any_state(study)
    if not (study.state == Study.State.CLOSED and _closed_allowed.get()):
        require_open(study)


def lock_any_state(study: Study) -> None:
    """Lock a study even if it is closed, for jobs that were admitted while it was open."""
    [fresh] = _LOCKED_ROW.column(study=study.pk)
    study.__dict__.update({name: value for name, value in vars(fresh).items() if name != "_state"})
    study.__dict__.pop("scheme", None)
    if settings.OVERREAD_CHECK_LOCKS and study.pk not in _locked_studies():
        vars(_taken)[str(study.pk)] = connection.atomic_blocks[-1]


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
