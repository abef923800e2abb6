"""Erasing a study's originals for good."""

from django.db import transaction
from django.db.models import Max

from annotation import audit
from annotation.core.bulk import id_chunks
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, require_role
from annotation.deid_review.queries import kept_originals
from annotation.jobs import kinds
from annotation.jobs import services as jobs
from annotation.jobs.queries import text_jobs
from annotation.jobs.running import JobRun
from annotation.models import Job, Original, Role, Study

KEY = "texts purge"
_CHUNK = 300


@transaction.atomic
@allow_closed()
def purge_originals(*, actor: Actor, study: Study, confirm: str) -> Job:
    """Start erasing the stored originals. `confirm` must be the study's name. Later imports keep theirs."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if confirm.strip() != study.slug:
        raise Invalid(f"Purging cannot be undone. To go on, give the study's name: {study.slug}", "confirm")
    if unfinished := text_jobs(study).filter(state__in=Job.UNFINISHED).first():
        if unfinished.key == KEY:
            return unfinished
        raise Conflict(f"The job “{unfinished.title}” still needs the originals. Wait until it has ended.")
    newest = kept_originals(study).aggregate(newest=Max("pk"))["newest"]
    if newest is None:
        raise Conflict("This study has no originals to purge.")
    job = jobs.enqueue(
        actor=actor,
        study=study,
        title="Purge the originals",
        kind=kinds.PURGE_ORIGINALS,
        arguments={"newest": newest},
        key=KEY,
    )
    audit.record(actor, "originals.purge_asked", study, job=job.pk)
    return job


def run_purge(run: JobRun) -> dict[str, int]:
    left = kept_originals(run.study).filter(pk__lte=run.arguments["newest"])
    done = run.job.done
    total = done + left.count()
    for ids in id_chunks(left, _CHUNK):
        with run.publishing():
            done += Original.objects.filter(pk__in=ids).update(sealed=None)
            run.progress(done, total)
    with run.publishing():
        audit.record(run.actor, "originals.purged", run.study, originals=done)
        run.finish({"purged": done})
    return {"purged": done}
