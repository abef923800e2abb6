"""May this person do that? Who may see a report's answers is the business of `blindness`."""

from typing import Final, final

from annotation.core.errors import NotAllowed, NotFound
from annotation.core.sql import Query
from annotation.models import Destruction, Membership, Role, Study, User


@final
class Operator:
    """Whoever runs commands and workers on the server. They hold the keys, so they may do anything."""


OPERATOR: Final = Operator()
Actor = User | Operator


def as_user(actor: Actor) -> User | None:
    """What to store in a column that says who did something."""
    return actor if isinstance(actor, User) else None


_MEMBERSHIP = Query("""
    SELECT member.* FROM annotation_membership member WHERE study_id = :study AND user_id = :user
""")
_MEMBERSHIP_WITH_STUDY = Query("""
    SELECT member.*, study.* FROM annotation_membership member
    JOIN annotation_study study ON study.id = member.study_id
    WHERE study.slug = :slug AND member.user_id = :user
""")


def require_member(user: User, study: Study, *roles: Role) -> Membership:
    """The person's membership, which must hold one of the roles if any are named."""
    return require_active(_MEMBERSHIP.value(study=study.pk, user=user.pk), *roles)


def require_active(membership: Membership | None, *roles: Role) -> Membership:
    """`require_member`, for a caller that has looked the membership up."""
    if membership is None or not membership.active:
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
    membership = require_active(_MEMBERSHIP_WITH_STUDY.value(slug=slug, user=user.pk))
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
    """Whether the actor may issue a set-password link. It must give them no access that they lack."""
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
