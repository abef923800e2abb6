from annotation.jobs.registry import JobKind
from annotation.jobs.services import enqueue
from annotation.models import Job
from tests.harness.scene import MARKUP, ROLES, Route


def routes(scene):
    job, failed = (
        enqueue(
            actor=scene.lead,
            study=scene.study,
            title=MARKUP,
            kind=JobKind(f"test.{name}", f"builtins.{name}"),
        )
        for name in ("bool", "id")
    )
    Job.objects.filter(pk=failed.pk).update(state="failed", attempt=1, error=MARKUP)
    return [
        Route("readiness", f"{ROLES} outsider anonymous", in_study=False),
        Route("jobs", "lead"),
        Route("job-progress", "lead analyst", [job.pk]),
        Route("job-cancel", "lead", [job.pk], "post"),
        Route("job-retry", "lead", [failed.pk], "post"),
        Route("api-jobs", "lead"),
        Route("api-job", "lead", [job.pk]),
        Route("api-job-cancel", "lead", [job.pk], "post"),
        Route("api-job-retry", "lead", [failed.pk], "post"),
    ]
