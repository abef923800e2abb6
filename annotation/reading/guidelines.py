"""The guideline as a reader meets it."""

from collections.abc import Collection

from django.db.models import QuerySet

from annotation.core.errors import Conflict
from annotation.core.prepared import prepared
from annotation.models import Guideline, Membership, Study


@prepared
def _newest(study_id: int) -> QuerySet[Guideline]:
    return Guideline.objects.filter(study=study_id).order_by("-version")[:1]


def current_guideline(study: Study) -> Guideline:
    return _newest(study.pk)[0]


@prepared
def _later(study_id: int, guideline_id: int) -> QuerySet[Guideline]:
    return Guideline.objects.filter(study=study_id, pk__gt=guideline_id)


def require_unchanged(study: Study, guideline_id: int, tasks: Collection[str]) -> None:
    """Refuse answers given under this guideline, if the meaning of one of their tasks has changed since."""
    if any(set(later.changed_tasks).intersection(tasks) for later in _later(study.pk, guideline_id)):
        raise Conflict(
            "The guideline changed while you had this report. Load it again and check your answers."
        )


def unseen_changes(membership: Membership) -> list[Guideline]:
    """Changes of substance since this person joined that they have not been shown, oldest first."""
    later = membership.study.guidelines.filter(
        version__gt=membership.guideline_seen, created_at__gt=membership.created_at
    )
    return [guideline for guideline in later.order_by("version") if guideline.changed_tasks]
