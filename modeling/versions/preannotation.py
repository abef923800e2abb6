"""Asking for the active version's suggestions."""

from django.db.models import Max

from annotation.core.locking import needs_lock
from annotation.core.permissions import OPERATOR
from annotation.jobs.services import enqueue
from annotation.models import Job, Study, TextVersion
from modeling.core import job_kinds
from modeling.models import Workbench

KEY = "pre-annotate"


@needs_lock
def request_preannotation(study: Study) -> Job | None:
    """The job finds for itself what has arrived or been queued, so one that waits serves every request."""
    if not study.model_versions.filter(source__active=True).exists():
        return None
    return enqueue(actor=OPERATOR, study=study, title="Pre-annotation", kind=job_kinds.PREANNOTATE, key=KEY)


@needs_lock
def start_over(study: Study) -> None:
    """Another version is active, so the whole queue wants its suggestions."""
    workbench = Workbench.of(study)
    workbench.last_seat = 0
    if workbench.last_text is None:
        # What lay in the pool before there was a model waits until it is queued.
        workbench.last_text = TextVersion.objects.aggregate(last=Max("pk"))["last"] or 0
    workbench.save()
    request_preannotation(study)
