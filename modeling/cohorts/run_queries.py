"""Finding classifications, and saying how far one has come."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from annotation.core.errors import Conflict
from annotation.jobs import fan_out
from annotation.models import Job, Study, SuggestionSource
from modeling.models import Classification
from modeling.versions.queries import source_named, version_to_use


@dataclass(frozen=True)
class RunStatus:
    state: str  # running, stopped or done
    done: int
    reports: int
    error: str = ""


def superseded() -> Exists:
    """Matches the classifications that the same model has since made again."""
    later = Classification.objects.filter(source=OuterRef("source"), pk__gt=OuterRef("pk"))
    return Exists(later.exclude(finished_at=None))


def classifications_of(study: Study) -> QuerySet[Classification]:
    """A study's classifications, newest first."""
    return study.classifications.filter(~superseded()).select_related("source", "study").order_by("-pk")


def finished(study: Study) -> QuerySet[Classification]:
    return classifications_of(study).exclude(finished_at=None)


def unfinished(study: Study) -> Classification | None:
    return classifications_of(study).filter(finished_at=None).first()


def source_to_use(study: Study, model: str = "") -> SuggestionSource:
    """The named version or outside model, or else the active one."""
    if model:
        return source_named(study, model)
    return study.suggestion_sources.filter(active=True).first() or version_to_use(study).source


def classification_to_use(study: Study, model: str = "") -> Classification:
    """The named model's classification, or else the latest. One under way leaves the previous one in use."""
    found = finished(study).filter(source=source_named(study, model)) if model else finished(study)
    if classification := found.first():
        return classification
    by = f" by {source_named(study, model).address}" if model else ""
    raise Conflict(
        f"The cohort has not been classified{by} yet. "
        f"A lead can do that on the Cohort page, or with `overread cohort classify {study.slug}`."
    )


def classification_for_patients(study: Study, model: str = "") -> Classification:
    """Patients need no model. With no classification, an unsaved one that predicts nothing stands in."""
    if model or finished(study).exists():
        return classification_to_use(study, model)
    return Classification(study=study, tasks=[])


def model_address(classification: Classification) -> str:
    return classification.source.address if classification.pk else ""


def jobs_of(classification: Classification) -> QuerySet[Job]:
    return Job.objects.filter(classification_chunks__classification=classification)


def run_status(classification: Classification) -> RunStatus:
    counts = classification.chunks.aggregate(
        all=Sum("reports", default=0),
        stored=Sum("reports", filter=Q(done=True), default=0),
        in_hand=Sum("job__done", filter=Q(done=False, job__state=Job.State.RUNNING), default=0),
    )
    done, reports = counts["stored"] + counts["in_hand"], counts["all"]
    complete = done == reports and not classification.chunks.filter(done=False).exists()
    state, error = fan_out.state_of(jobs_of(classification), done=complete)
    return RunStatus(state, done, reports, error)
