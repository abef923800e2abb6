"""Jobs that tell a test which process runs them, and that wait for its word."""

import os
import sys
import time
from pathlib import Path

from annotation.core.permissions import OPERATOR
from annotation.jobs.registry import JobKind
from annotation.jobs.services import enqueue
from annotation.models import Job, Study
from tests.running import wait_until

WAITING = {
    queue: JobKind(f"test.{queue}", f"{__name__}.wait_for_release", queue) for queue in Job.Queue.values
}


def add_job(folder, name, queue):

    arguments = {"path": str(Path(folder) / name)}
    study = Study.objects.first()
    return enqueue(actor=OPERATOR, study=study, title=name, kind=WAITING[queue], arguments=arguments).pk


def wait_for_release(run):
    path = Path(run.arguments["path"])
    path.with_suffix(f".attempt{run.job.attempt}").write_text(str(os.getpid()), encoding="ascii")
    while not path.with_suffix(".release").exists():
        time.sleep(0.05)
    return {"in_celery_worker": "celery.apps.worker" in sys.modules}


def outcome(job_id):

    finished = Job.objects.filter(pk=job_id).exclude(state__in=Job.UNFINISHED)
    return wait_until(finished.values("state", "attempt", "result").first, "the job to finish")
