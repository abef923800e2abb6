"""Taking a change to all of a study's reports: at once if few are in use, and otherwise by a job.

In a large study one transaction would keep every reader waiting for minutes.
"""

from collections.abc import Callable
from typing import Any

from django.utils.module_loading import import_string

from annotation.core.counts import reports_by_state
from annotation.core.errors import Conflict
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor
from annotation.jobs import services
from annotation.jobs.kinds import STUDY_WIDE, STUDY_WIDE_STEPS
from annotation.jobs.pacing import Pace
from annotation.jobs.queries import why_not_retriable
from annotation.jobs.registry import of_kind
from annotation.jobs.running import JobRun
from annotation.models import Job, Report, Study

AT_ONCE = 500
UNDER_WAY = (
    "A job is taking the change to the reports, while reading goes on. The overview shows its progress."
)
_STEP, _STEP_BESIDE_READERS = 500, 25


@needs_lock
def apply(actor: Actor, study: Study, title: str, step: Callable[..., None], **arguments: Any) -> None:
    """Run `step(actor, study, reports, **arguments)` on every report. It must be safe to repeat."""
    assert step.__name__ in STUDY_WIDE_STEPS
    counts = reports_by_state(study)
    if counts.total() - counts[Report.State.POOL] <= AT_ONCE:
        step(actor, study, study.reports.all(), **arguments)
        return
    arguments = {"step": step.__name__, "arguments": arguments}
    services.enqueue(actor=actor, study=study, title=title, kind=STUDY_WIDE, arguments=arguments)


def unfinished(study: Study) -> list[Job]:
    """Study-wide changes that are running, or that stopped part-way and that no later job has completed."""
    undone = study.jobs.filter(of_kind(STUDY_WIDE)).exclude(state=Job.State.DONE).order_by("pk")
    return [job for job in undone if not job.finished or not why_not_retriable(job)]


@needs_lock
def require_finished(study: Study) -> None:
    """Refuse an action that cannot be undone while a change has not yet reached every report."""
    for job in unfinished(study):
        cure = "Run it again under Jobs." if job.finished else "Wait until it has ended."
        raise Conflict(f"The job “{job.title}” has not reached every report. {cure}")


def run(job_run: JobRun) -> dict[str, int]:
    # Release 1.0 stored a path that ends in the step's name.
    name = job_run.arguments["step"].rpartition(".")[2]
    study, step = job_run.study, import_string(STUDY_WIDE_STEPS[name])
    total, done, last = reports_by_state(study).total(), 0, 0
    pace = Pace(study)
    while True:
        size = pace.step_size(_STEP, _STEP_BESIDE_READERS)
        with pace.step(), job_run.publishing():
            following = study.reports.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)
            if not (ids := list(following[:size])):
                return {"reports": done}
            step(job_run.actor, study, Report.objects.filter(pk__in=ids), **job_run.arguments["arguments"])
            done, last = done + len(ids), ids[-1]
            job_run.progress(done, max(done, total), "Going through the reports")
