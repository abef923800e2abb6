"""The guideline as a reader meets it."""

from django.db.models import QuerySet

from annotation.core.prepared import prepared
from annotation.models import Guideline, Membership, Study


@prepared
def _newest(study_id: int) -> QuerySet[Guideline]:
    return Guideline.objects.filter(study=study_id).order_by("-version")[:1]


def current_guideline(study: Study) -> Guideline:
    return _newest(study.pk)[0]


def unseen_changes(membership: Membership) -> list[Guideline]:
    """Changes of substance since this person joined that they have not been shown, oldest first."""
    later = membership.study.guidelines.filter(
        version__gt=membership.guideline_seen, created_at__gt=membership.created_at
    )
    return [guideline for guideline in later.order_by("version") if guideline.changed_tasks]
