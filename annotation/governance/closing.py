"""Making a study read-only, and undoing that. `locking.lock` is what then refuses changes."""

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core.errors import Conflict
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, require_role
from annotation.jobs import services as jobs
from annotation.jobs.registry import kind_of
from annotation.models import Job, Role, Study


@transaction.atomic
@allow_closed()
def close_study(*, actor: Actor, study: Study, cancel_jobs: bool = False) -> None:
    """Make a study read-only. Closing it again changes nothing."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if study.closed:
        return
    unfinished = list(study.jobs.filter(state__in=Job.UNFINISHED).order_by("pk"))
    needed = [job for job in unfinished if not kind_of(job).dispensable]
    if needed and not cancel_jobs:
        raise Conflict(
            f"The job “{needed[0].title}” has not ended, and would still change the study. "
            "Wait for it, or choose to cancel the jobs."
        )
    for job in unfinished:
        jobs.cancel(actor=actor, study=study, job=job)
    study.state, study.closed_at = Study.State.CLOSED, timezone.now()
    study.save(update_fields=["state", "closed_at"])
    audit.record(actor, "study.closed", study)


@transaction.atomic
@allow_closed()
def reopen_study(*, actor: Actor, study: Study) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    if study.closed:
        study.state, study.closed_at = Study.State.OPEN, None
        study.save(update_fields=["state", "closed_at"])
        audit.record(actor, "study.reopened", study)
