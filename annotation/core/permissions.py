"""May this person do that? Who may see a report's answers is the business of `blindness`."""

from typing import Final, final

from django.db.models import QuerySet

from annotation.core.errors import NotAllowed, NotFound
from annotation.core.prepared import first, prepared
from annotation.models import Destruction, Membership, Role, Study, User


@final
class Operator:
    """Whoever runs commands and workers on the server. They hold the keys, so they may do anything."""


OPERATOR: Final = Operator()
Actor = User | Operator


def as_user(actor: Actor) -> User | None:
    """What to store in a column that says who did something."""
    return actor if isinstance(actor, User) else None


@prepared
def _membership(user_id: int, study_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(study=study_id, user=user_id, active=True)


@prepared
def _membership_with_study(user_id: int, slug: str) -> QuerySet[Membership]:
    return Membership.objects.select_related("study").filter(study__slug=slug, user=user_id, active=True)


def require_member(user: User, study: Study, *roles: Role) -> Membership:
    """The person's membership, which must hold one of the roles if any are named."""
    membership = first(_membership(user.pk, study.pk))
    if membership is None:
        raise no_such_study()
    require_held(membership, *roles)
    return membership


def require_held(membership: Membership, *roles: Role) -> None:
    if roles and not any(membership.holds(role) for role in roles):
        raise NotAllowed(f"This needs the role of {' or '.join(roles)} in this study. A lead can give it.")


def require_role(actor: Actor, study: Study, *roles: Role) -> None:
    if isinstance(actor, User):
        require_member(actor, study, *roles)


def membership_in(user: User, slug: str) -> Membership:
    membership = first(_membership_with_study(user.pk, slug))
    if membership is None:
        raise no_such_study()
    membership.user = user
    return membership


def no_such_study() -> NotFound:
    # An outsider must not learn that the study exists.
    return NotFound("There is no such study, or you are not a member of it.")


def is_administrator(actor: Actor) -> bool:
    return isinstance(actor, Operator) or actor.is_superuser


def require_administrator(actor: Actor) -> None:
    if not is_administrator(actor):
        raise NotAllowed("Only an administrator of this server can do that.")


def _studies_led(user: User) -> set[int]:
    return {membership.study_id for membership in user.memberships.all() if membership.holds(Role.LEAD)}


def may_create_study(actor: Actor) -> bool:
    return is_administrator(actor) or (isinstance(actor, User) and bool(_studies_led(actor)))


def may_issue_link(actor: Actor, user: User) -> bool:
    """Whoever holds a set-password link holds the account, so it must open nothing new to its issuer."""
    if isinstance(actor, Operator) or actor.is_superuser:
        return True
    studies = {membership.study_id for membership in user.memberships.all()}
    # A destroyed study has no members, but its last leads may still read its receipt.
    receipts = Destruction.objects.values_list("leads", flat=True)
    if any(user.pk in leads and actor.pk not in leads for leads in receipts):
        return False
    return not user.is_superuser and bool(studies) and studies <= _studies_led(actor)


def members_holding(study: Study, role: Role) -> list[Membership]:
    members = study.memberships.select_related("user").order_by("user__username")
    return [member for member in members if member.holds(role)]
