"""Writers of one study take turns, and a closed study turns them away.

SQLite admits one writer at a time anyway. Taking the study's row first gives PostgreSQL the same order, so a
service reasons about one state on both databases and no two services can deadlock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import QuerySet

from annotation.core.errors import Closed
from annotation.core.prepared import prepared
from annotation.models import Study

_closed_allowed = ContextVar("despite_closing", default=False)


def lock(study: Study) -> None:
    """Call first in a transaction. It also brings the study and its scheme up to date."""
    lock_any_state(study)
    if not (study.state == Study.State.CLOSED and _closed_allowed.get()):
        require_open(study)


def lock_any_state(study: Study) -> None:
    """`lock`, whatever the study's state. For running jobs, which were admitted when they were asked for."""
    [row] = _locked_row(study.pk)
    study.__dict__.update(row)
    study.__dict__.pop("scheme", None)


@prepared
def _locked_row(study_id: int) -> QuerySet[Study, Any]:
    return Study.objects.select_for_update(no_key=True).filter(pk=study_id).values()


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
