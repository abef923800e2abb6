"""Jobs that tell a test which process runs them, and that wait for its word."""

import os
import sys
import time
from pathlib import Path


def add_job(folder, name, queue):
    from annotation.models import Study
    from annotation.permissions import OPERATOR
    from annotation.services.jobs import enqueue

    arguments = {"path": str(Path(folder) / name)}
    handler = f"{__name__}.wait_for_release"
    study = Study.objects.first()
    return enqueue(
        actor=OPERATOR, study=study, title=name, handler=handler, arguments=arguments, queue=queue
    ).pk


def wait_for_release(run):
    path = Path(run.arguments["path"])
    path.with_suffix(f".attempt{run.job.attempt}").write_text(str(os.getpid()), encoding="ascii")
    while not path.with_suffix(".release").exists():
        time.sleep(0.05)
    return {"in_celery_worker": "celery.apps.worker" in sys.modules}


def outcome(job_id):
    from annotation.models import Job
    from tests.running import wait_until

    finished = Job.objects.filter(pk=job_id).exclude(state__in=Job.UNFINISHED)
    return wait_until(finished.values("state", "attempt", "result").first, "the job to finish")
