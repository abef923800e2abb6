"""Creating a study and changing its settings."""

import re
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from annotation import audit
from annotation.core import hooks
from annotation.core.errors import Conflict, Invalid, NotAllowed
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, as_user, is_administrator, may_create_study, require_role
from annotation.core.validation import check_model, save_changes
from annotation.jobs import study_wide
from annotation.models import Guideline, Membership, Report, Role, Study, Task, User
from annotation.reading import blindness
from annotation.reading.finals import settle
from annotation.schemes import Scheme

SETTINGS = (
    "title",
    "readers",
    "consensus",
    "readers_may_adjudicate",
    "lease_minutes",
    "earlier_reports",
    "suggestion_policy",
    "blind_percent",
    "retrain_every",
)
_REPORTS_BETWEEN_TRAININGS = 50


def require_may_create(actor: Actor) -> None:
    if not may_create_study(actor):
        raise NotAllowed("Only an administrator or a study's lead can create a study.")


@transaction.atomic
def create_study(*, actor: Actor, slug: str, scheme: Scheme, rules: bool = True, **settings: Any) -> Study:
    """Create a study, with its creator as lead. `settings` are fields of `Study`.

    With `rules`, the scheme's phrases and starter rules give suggestions from the first report.
    """
    require_may_create(actor)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", slug):
        raise Invalid("A study's name has up to 60 letters, digits, hyphens and underscores.", "slug")
    if namesake := Study.objects.filter(slug__iexact=slug).first():
        if namesake.state == Study.State.DESTROYED:
            raise Conflict(f"The name {slug} stays with a destroyed study's receipt. Choose another name.")
        raise Conflict(f"There is already a study named {slug}. Choose another name.")
    settings["title"] = settings.get("title") or slug
    settings.setdefault("retrain_every", _REPORTS_BETWEEN_TRAININGS * len(scheme.tasks))
    study = Study(slug=slug, built_in_scheme=scheme.built_in, **settings)
    check_model(study)
    study.save()
    Task.objects.bulk_create(
        Task(study=study, position=i, **Task.fields_of(task)) for i, task in enumerate(scheme.tasks)
    )
    Guideline.objects.create(
        study=study,
        version=1,
        general=scheme.guideline,
        by_task=scheme.task_guidelines,
        author=as_user(actor),
    )
    if isinstance(actor, User):
        Membership.objects.create(study=study, user=actor, roles=[Role.LEAD])
    audit.record(actor, "study.created", study)
    lock(study)
    hooks.listener.study_created(actor, study, rules=rules)
    return study


@transaction.atomic
def update_settings(*, actor: Actor, study: Study, **settings: Any) -> Study:
    lock(study)
    require_role(actor, study, Role.LEAD)
    if not (changed := save_changes(study, settings, SETTINGS)):
        return study
    if "consensus" in changed:
        study_wide.apply(actor, study, "Applying the new consensus rule", decide_again)
    audit.record(actor, "study.changed", study, settings=changed)
    return study


def decide_again(actor: Actor, study: Study, reports: QuerySet[Report]) -> None:
    settle(study, list(reports.filter(blindness.answered()).values_list("pk", flat=True)))


@transaction.atomic
@allow_closed()
def join_as_lead(*, actor: User, study: Study) -> None:
    """Make an administrator a lead, as for a study that was made by command or has lost its lead."""
    if not is_administrator(actor):
        raise NotAllowed("Only an administrator can join a study uninvited.")
    lock(study)
    membership = Membership.objects.filter(study=study, user=actor).first() or Membership(
        study=study, user=actor
    )
    membership.roles = [role for role in Role.values if role == Role.LEAD or membership.holds(Role(role))]
    membership.active = True
    membership.save()
    audit.record(actor, "member.joined_as_lead", study, user=actor.pk)
