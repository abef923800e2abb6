"""Asking for the active version's suggestions."""

from django.db.models import Max

from annotation.core.locking import needs_lock
from annotation.core.permissions import OPERATOR
from annotation.jobs.services import enqueue
from annotation.models import Job, Study, Suggestion, TextVersion
from annotation.reading import suggestions
from modeling.core import job_kinds
from modeling.ml.data import Document
from modeling.models import Workbench
from modeling.versions.predictions import suggest_for_storing
from modeling.versions.queries import active_version

KEY = "pre-annotate"
# The study is locked meanwhile, so a longer text waits for the worker.
_MOST_CHARACTERS_NOW = 30_000


@needs_lock
def request_preannotation(study: Study) -> Job | None:
    """Queue pre-annotation. The job finds its own work, so one waiting job serves every request."""
    if not study.model_versions.filter(source__active=True).exists():
        return None
    return enqueue(
        actor=OPERATOR, study=study, title="Making suggestions", kind=job_kinds.PREANNOTATE, key=KEY
    )


@needs_lock
def start_over(study: Study) -> None:
    """Pre-annotate the whole queue again, since another version is active."""
    workbench = Workbench.of(study)
    workbench.last_seat = 0
    if workbench.last_text is None:
        # What lay in the pool before there was a model waits until it is queued.
        workbench.last_text = TextVersion.objects.aggregate(last=Max("pk"))["last"] or 0
    workbench.save()
    if study.reports.exists():
        request_preannotation(study)


@needs_lock
def suggest_now(study: Study, text: TextVersion) -> Suggestion | None:
    """Run the rules for a reader who is ahead of the worker. They take about a millisecond."""
    version = active_version(study)
    if version is None or not version.is_rules or len(text.text) > _MOST_CHARACTERS_NOW:
        return None
    suggestions.store(version.source, suggest_for_storing(version, {text.pk: Document(text=text.text)}))
    return suggestions.latest_for(text.pk)
