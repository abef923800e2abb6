"""Attaching the active version's suggestions to the queue and to new reports."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, Max, OuterRef

from annotation.core.chunks import chunked
from annotation.jobs.running import JobRun
from annotation.models import Assignment, Study, Suggestion, SuggestionSource, TextVersion
from annotation.reading import suggestions
from modeling.core.examples import documents_by_text, still_usable, usable_texts
from modeling.models import ModelVersion, Workbench
from modeling.versions.preannotation import request_preannotation
from modeling.versions.predictions import suggest_for_storing
from modeling.versions.queries import active_version

# A job takes this many from the queue and from the arrivals, and then makes way for other jobs.
TURN = 5000
CHUNK = 200


def preannotate(run: JobRun) -> dict[str, Any]:
    study = run.study
    with run.publishing():
        version, workbench = active_version(study), Workbench.of(study)
        last_seat = Assignment.objects.aggregate(last=Max("pk"))["last"] or 0
        last_text = TextVersion.objects.aggregate(last=Max("pk"))["last"] or 0
    if version is None:
        return {"reports": 0}

    queued = _front_of_queue(study, version.source, workbench.last_seat)
    arrived = _arrivals(study, version.source, workbench.last_text or 0, last_text)
    wanted, done = list(dict.fromkeys([*queued, *arrived])), 0
    for chunk in chunked(wanted, CHUNK):
        run.progress(done, len(wanted), f"Suggesting labels with {version.title}")
        if not attach_suggestions(run, version, chunk):
            return {"reports": done}
        done += len(chunk)

    with run.publishing():
        if _still_active(version.source):
            workbench = Workbench.of(study)
            if len(queued) < TURN:
                workbench.last_seat = last_seat
            workbench.last_text = last_text if len(arrived) < TURN else arrived[-1]
            workbench.save()
            if TURN in (len(queued), len(arrived)):
                request_preannotation(study)
    return {"reports": done}


def attach_suggestions(run: JobRun, version: ModelVersion, text_ids: Sequence[int]) -> bool:
    """Store the version's suggestions for a few hundred texts. False if it is no longer the active one."""
    texts = still_usable(text_ids)
    packed = suggestions.pack_all(suggest_for_storing(version, documents_by_text(texts)))
    with run.publishing():
        if not _still_active(version.source):
            return False
        # A text may have been erased, or hidden as a leak, while the model read it.
        kept = packed.keys() & texts.values_list("pk", flat=True)
        suggestions.replace(version.source, {pk: packed[pk] for pk in kept})
    return True


def _still_active(source: SuggestionSource) -> bool:
    same = SuggestionSource.objects.filter(pk=source.pk, active=True, activated_at=source.activated_at)
    return same.exists()


def _covered(source: SuggestionSource, text: str) -> Exists:
    return Exists(Suggestion.objects.filter(source=source, text_version=OuterRef(text)))


def _front_of_queue(study: Study, source: SuggestionSource, after_seat: int) -> list[int]:
    """The texts at the front of the queue, each once for each of its seats."""
    seats = study.assignments.filter(
        ~_covered(source, "round__text_version"),
        pk__gt=after_seat,
        state__in=[Assignment.State.OPEN, Assignment.State.LEASED],
        round__report__hidden=False,
        round__report__excluded=False,
    )
    return list(seats.order_by("position", "pk").values_list("round__text_version", flat=True)[:TURN])


def _arrivals(study: Study, source: SuggestionSource, after: int, last: int) -> list[int]:
    texts = usable_texts(study).filter(~_covered(source, "pk"), pk__gt=after, pk__lte=last, current=True)
    return list(texts.order_by("pk").values_list("pk", flat=True)[:TURN])
