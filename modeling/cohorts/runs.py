"""Starting, resuming and cancelling the classification of a cohort, and handing its chunks to workers."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import BigIntegerField, Value
from django.db.models.functions import Coalesce, Least

from annotation import audit
from annotation.core import change_times
from annotation.core.bulk import id_chunks
from annotation.core.errors import Conflict
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import OPERATOR, Actor, as_user, require_role
from annotation.jobs import fan_out
from annotation.jobs.services import cancel_unfinished, enqueue
from annotation.models import Job, Role, Study, SuggestionSource
from modeling.cohorts.run_queries import finished, jobs_of, superseded, unfinished
from modeling.core import job_kinds
from modeling.models import Classification, ClassificationChunk
from modeling.versions.kinds import kind_of

CHUNK_REPORTS = 2000
WAITING_CHUNKS = 3


def classify(*, actor: Actor, study: Study, source: SuggestionSource) -> Classification:
    """Resumes this model's unfinished classification, if there is one, and gives up any other model's."""
    require_role(actor, study, Role.LEAD)
    kind_of(source).check_usable()
    ranges = [(ids[0], ids[-1], len(ids)) for ids in id_chunks(study.reports.all(), CHUNK_REPORTS)]
    if not ranges:
        raise Conflict("This study has no reports to classify. Import some first.")
    with transaction.atomic():
        lock(study)
        classification = unfinished(study)
        if classification and classification.source == source:
            if classification.chunks.filter(job__in=fan_out.broken(jobs_of(classification))).update(job=None):
                audit.record(actor, "cohort.resumed", study, source=source.pk)
        else:
            if classification:
                _cancel(actor, classification)
                classification.delete()
            # Not as soon as they are superseded, since a download may still be reading one then.
            study.classifications.filter(superseded()).only("pk").delete()
            tasks = [[key, list(task.names)] for key, task in study.targets.items()]
            classification = study.classifications.create(
                source=source, tasks=tasks, created_by=as_user(actor)
            )
            ClassificationChunk.objects.bulk_create(
                ClassificationChunk(
                    classification=classification, first_report=first, last_report=last, reports=count
                )
                for first, last, count in ranges
            )
            audit.record(actor, "cohort.started", study, source=source.pk)
        advance(classification)
    return classification


@transaction.atomic
def cancel(*, actor: Actor, study: Study) -> Classification:
    """Stop a classification. What is done is kept, and `classify` resumes from there."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    classification = unfinished(study)
    if classification is None:
        raise Conflict("The cohort is not being classified, so there is nothing to cancel.")
    _cancel(actor, classification)
    return classification


def _cancel(actor: Actor, classification: Classification) -> None:
    if cancel_unfinished(jobs_of(classification)):
        audit.record(actor, "cohort.cancelled", classification.study, source=classification.source_id)


@needs_lock
def advance(classification: Classification) -> None:
    """Queue the next chunks or, once all are done, put it in use."""
    left = classification.chunks.filter(done=False).defer("rows")
    if not left.exists():
        classification.finished_at = change_times.as_of(classification.study)
        classification.save(update_fields=["finished_at"])
        audit.record(OPERATOR, "cohort.classified", classification.study, source=classification.source_id)
        request_take_in(classification.study)
    elif not fan_out.broken(jobs_of(classification)).exists():
        fan_out.hand_out(left, WAITING_CHUNKS, partial(_enqueue, classification))


@needs_lock
def note_arrivals(study: Study, text_version_ids: Sequence[int]) -> None:
    """An outside model is left alone: it cannot be asked, or asking it sends text away at a price."""
    if text_version_ids:
        first = min(text_version_ids)
        own = study.classifications.filter(source__outside=False)
        if own.update(
            pending_from=Least(
                Coalesce("pending_from", Value(first)), Value(first), output_field=BigIntegerField()
            )
        ):
            request_take_in(study)


@needs_lock
def request_take_in(study: Study) -> None:
    """Only the classification in use keeps up."""
    if (latest := finished(study).first()) and latest.pending_from is not None and not study.closed:
        title = "Classifying new reports"
        enqueue(actor=OPERATOR, study=study, title=title, kind=job_kinds.TAKE_IN, key="cohort take in")


@needs_lock
def chunk_for(classification: Classification, report_id: int) -> ClassificationChunk:
    """The chunk whose range has this report. A new report joins the last, until that is full."""
    chunks = classification.chunks.order_by("pk")
    if holding := chunks.filter(last_report__gte=report_id).first():
        return holding
    last = chunks.last()
    assert last
    later = classification.study.reports.filter(pk__gt=last.last_report).order_by("pk")
    if last.reports >= CHUNK_REPORTS:
        last = ClassificationChunk(
            classification=classification, first_report=later[0].pk, reports=0, done=True
        )
    ids = list(later.values_list("pk", flat=True)[: CHUNK_REPORTS - last.reports])
    last.last_report, last.reports = ids[-1], last.reports + len(ids)
    last.save()
    return last


def _enqueue(classification: Classification, chunk: ClassificationChunk) -> Job:
    part = classification.chunks.filter(pk__lte=chunk.pk).count()
    return enqueue(
        actor=classification.created_by or OPERATOR,
        study=classification.study,
        title=f"Classifying the cohort with {classification.source.name}, part {part}",
        kind=job_kinds.CLASSIFY_CHUNK,
        arguments={"chunk": chunk.pk},
    )
