from annotation.models import Guideline, Membership, Study


def current_guideline(study: Study) -> Guideline:
    return study.guidelines.latest("version")


def unseen_changes(membership: Membership) -> list[Guideline]:
    """Changes of substance since this person joined that they have not been shown, oldest first."""
    later = membership.study.guidelines.filter(
        version__gt=membership.guideline_seen, created_at__gt=membership.created_at
    )
    return [guideline for guideline in later.order_by("version") if guideline.changed_tasks]
