from annotation.services.jobs import enqueue
from tests.scene import MARKUP, Route


def routes(scene):
    job = enqueue(actor=scene.lead, study=scene.study, title=MARKUP, handler="builtins.bool")
    return [
        Route("jobs", "lead"),
        Route("job-progress", "lead analyst", [job.pk]),
        Route("job-cancel", "lead", [job.pk], "post"),
    ]
