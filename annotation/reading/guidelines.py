"""The guideline as a reader meets it."""

from collections.abc import Collection

from annotation.core.errors import Conflict
from annotation.core.sql import Query
from annotation.models import Assignment, Guideline, Membership, Study

_NEWEST = Query("""
    SELECT guideline.* FROM annotation_guideline guideline
    WHERE study_id = :study ORDER BY version DESC LIMIT 1
""")
_WITH_ID = Query("SELECT guideline.* FROM annotation_guideline guideline WHERE id = :id")
_LATER = Query("""
    SELECT guideline.* FROM annotation_guideline guideline
    WHERE study_id = :study AND version > :version AND created_at > :since ORDER BY version
""")


def current_guideline(study: Study) -> Guideline:
    newest: Guideline = _NEWEST.value(study=study.pk)
    return newest


def guideline_of(seat: Assignment) -> Guideline:
    """The version of the guideline under which the assignment is held."""
    guideline: Guideline = _WITH_ID.value(id=seat.guideline_id)
    return guideline


def require_unchanged(study: Study, guideline_id: int, tasks: Collection[str]) -> None:
    """Refuse answers given under this guideline, if the meaning of one of their tasks has changed since."""
    later = study.guidelines.filter(pk__gt=guideline_id)
    if any(set(guideline.changed_tasks).intersection(tasks) for guideline in later):
        raise Conflict(
            "The guideline changed while you had this report. Load it again and check your answers."
        )


def unseen_changes(membership: Membership) -> list[Guideline]:
    """Changes of substance since this person joined that they have not been shown, oldest first."""
    later = _LATER.column(
        study=membership.study_id, version=membership.guideline_seen, since=membership.created_at
    )
    return [guideline for guideline in later if guideline.changed_tasks]
