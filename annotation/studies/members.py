"""Who belongs to a study, in which roles, and what happens to their work when they stop reading."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Max

from annotation import audit
from annotation.accounts.services import ensure_user
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import allow_closed, lock, require_open
from annotation.core.permissions import Actor, require_role
from annotation.models import Answer, Assignment, Membership, Role, Round, Study, User
from annotation.reading import seats
from annotation.reading.exposures import record_bulk_view
from annotation.reading.finals import settle

MAX_QUOTA = 1_000_000


@transaction.atomic
@allow_closed()
def add_member(*, actor: Actor, study: Study, name: str, roles: Collection[str]) -> Membership:
    """Give a person these roles, beside any that they hold. Their account is made if they have none."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    user = ensure_user(actor=actor, name=name)
    membership = study.memberships.filter(user=user).first() or Membership(study=study, user=user)
    membership.roles = _checked_roles([*(membership.roles if membership.active else []), *roles])
    membership.active = True
    membership.save()
    record_bulk_view(membership)
    audit.record(actor, "member.added", study, user=user.pk, roles=membership.roles)
    return membership


@transaction.atomic
@allow_closed()
def update_member(
    *,
    actor: Actor,
    study: Study,
    membership: Membership,
    roles: Collection[str],
    active: bool = True,
    quota: int | None = None,
    retire_answers: bool = False,
) -> Membership:
    """Change a membership. A former annotator loses their seats, and their answers stay unless retired."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if quota is not None and not 0 <= quota <= MAX_QUOTA:
        raise Invalid(f"A quota is a number of reports from 0 to {MAX_QUOTA:,}.", "quota")
    membership.refresh_from_db()
    was_lead = membership.holds(Role.LEAD)
    membership.roles, membership.active, membership.quota = _checked_roles(roles), active, quota
    membership.save()
    record_bulk_view(membership)
    if was_lead and not any(member.holds(Role.LEAD) for member in study.memberships.all()):
        raise Conflict("A study needs a lead. Give the role to somebody else first.")
    if not membership.holds(Role.ADJUDICATOR):
        study.disputes.filter(holder=membership.user).update(holder=None, lease_ends_at=None)
    if not membership.holds(Role.ANNOTATOR):
        _free_seats(study, membership.user)
        if retire_answers:
            require_open(study)
            _retire_answers(study, membership.user)
    elif retire_answers:
        raise Invalid("Answers can be retired only when their reader stops annotating.", "retire_answers")
    audit.record(
        actor,
        "member.changed",
        study,
        user=membership.user_id,
        roles=membership.roles,
        active=active,
        quota=quota,
        answers_retired=retire_answers,
    )
    return membership


def _checked_roles(roles: Collection[str]) -> list[str]:
    if not roles or not set(roles) <= set(Role.values):
        raise Invalid(f"Choose one or more of these roles: {', '.join(Role.values)}.", "roles")
    return [role for role in Role.values if role in roles]


def _free_seats(study: Study, user: User) -> None:
    held = list(
        study.assignments.filter(annotator=user, state__in=Assignment.PENDING).select_related("round")
    )
    for chunk in chunked(held):
        seats.give_up(study, chunk, Assignment.State.CLOSED)
        settle(study, {seat.round.report_id for seat in chunk}, revised=False)


def _retire_answers(study: Study, user: User) -> None:
    """Retire a member's answers, and open a new seat for each so that the report keeps its readers."""
    standing = Answer.objects.filter(annotation__study=study, annotation__annotator=user, retired="")
    done = list(
        Assignment.objects.filter(annotation__answers__in=standing).select_related("round").distinct()
    )
    standing.update(retired=Answer.Retired.LEFT)
    for chunk in chunked(done):
        deciding = [seat for seat in chunk if seat.round.kind in Round.DECIDING]
        round_ids = [seat.round_id for seat in deciding]
        last = dict(Assignment.objects.filter(round__in=round_ids).values_list("round").annotate(Max("seat")))
        for seat in deciding:
            seat.seat = last[seat.round_id] + 1
        seats.reopen(study, deciding)
        seats.bar_exposed_readers(study, round_ids)
        settle(study, {seat.round.report_id for seat in chunk})
