"""Storing suggestions, and deciding which reader is shown one."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.core.announcements import announce
from annotation.core.bulk import among
from annotation.core.locking import lock, needs_lock
from annotation.core.sql import Query
from annotation.models import (
    Annotation,
    Assignment,
    Round,
    Split,
    Study,
    Suggestion,
    SuggestionPolicy,
    SuggestionSource,
    Webhook,
)
from annotation.text import suggestion_packing as packing

# By task key: {"label"}, and optionally "probabilities", "by_rules", "unquoted", "attention" and "evidence".
# The last two are lists as in the REST API, or objects with the arrays `starts`, `ends` and `weights`.
Suggested = Mapping[str, Mapping[str, Any]]

# SQL for the id of what `latest_for` gives.
LATEST_ID = """(
    SELECT candidate.id FROM annotation_suggestion candidate
    JOIN annotation_suggestionsource maker ON maker.id = candidate.source_id
    WHERE candidate.text_version_id = {text} AND maker.activated_at IS NOT NULL AND maker.retired_at IS NULL
    ORDER BY maker.activated_at DESC LIMIT 1
)"""
_LATEST = Query(f"""
    SELECT suggestion.*, source.* FROM annotation_suggestion suggestion
    JOIN annotation_suggestionsource source ON source.id = suggestion.source_id
    WHERE suggestion.id = {LATEST_ID.format(text=":text")}
""")
_ASSISTED_SEATS = Query("""
    SELECT seat.* FROM annotation_round round JOIN annotation_assignment seat ON seat.round_id = round.id
    WHERE round.report_id = :report AND seat.assisted ORDER BY seat.id
""")


class Packed(NamedTuple):
    labels: dict[str, str]
    content: bytes


def quoting(ranges: Sequence[tuple[int, int]], *, unquoted: bool) -> dict[str, Any]:
    """The part of a suggestion that holds a model's quotations, as places in the text.

    `unquoted` marks one that is not in the text. Its words may identify a patient, and are not kept.
    """
    evidence = [{"start": start, "end": end, "weight": 1} for start, end in ranges]
    return {"evidence": evidence, **({"unquoted": True} if unquoted else {})}


def pack_all(suggestions: Mapping[int, Suggested]) -> dict[int, Packed]:
    """Serialise suggestions by text version id. This is slow, so do it before taking the lock."""
    return {
        text_id: Packed({key: task["label"] for key, task in suggested.items()}, packing.pack(suggested))
        for text_id, suggested in suggestions.items()
    }


def store(source: SuggestionSource, suggestions: Mapping[int, Suggested]) -> None:
    """Store suggestions by text version id. A text that this source has already covered keeps its own."""
    _insert(source, pack_all(suggestions))


@needs_lock
def replace(source: SuggestionSource, packed: Mapping[int, Packed]) -> None:
    """Store a version's suggestions and drop those of earlier ones.

    What a reader was shown is kept. So is what a reader was not shown, which anchoring is measured against.
    """
    _insert(source, packed)
    read_meanwhile = Annotation.objects.filter(
        report=OuterRef("text_version__report"),
        text_version=OuterRef("text_version"),
        imported=False,
        created_at__gte=OuterRef("source__created_at"),
    )
    earlier = source.study.suggestion_sources.filter(outside=False, activated_at__lt=source.activated_at)
    Suggestion.objects.filter(
        ~Exists(Assignment.objects.filter(suggestion=OuterRef("pk"))),
        ~Exists(Annotation.objects.filter(suggestion=OuterRef("pk"))),
        ~Exists(read_meanwhile),
        text_version__in=among(packed.keys()),
        source__in=list(earlier),
    ).only("pk").delete()


def _insert(source: SuggestionSource, packed: Mapping[int, Packed]) -> None:
    Suggestion.objects.bulk_create(
        [
            Suggestion(source_id=source.pk, text_version_id=text_id, labels=labels, packed=content)
            for text_id, (labels, content) in packed.items()
        ],
        ignore_conflicts=True,
    )


@transaction.atomic
def activate(source: SuggestionSource) -> None:
    """Make this the source that readers see. The caller checks permission and writes the audit event."""
    lock(source.study)
    source.study.suggestion_sources.filter(active=True).update(active=False)
    source.active, source.activated_at, source.retired_at = True, timezone.now(), None
    source.save(update_fields=["active", "activated_at", "retired_at"])
    announce(source.study_id, Webhook.Event.MODEL, model=source.address)


@needs_lock
def retire(study: Study, source_ids: Collection[int]) -> None:
    """Stop showing these sources' suggestions. What readers were shown stays on record."""
    study.suggestion_sources.filter(pk__in=source_ids).update(active=False, retired_at=timezone.now())


def latest_for(text_version_id: int) -> Suggestion | None:
    """The active source's suggestion or, until it has covered this text, that of the one before."""
    latest: Suggestion | None = _LATEST.value(text=text_version_id)
    return latest


def may_assist(study: Study, seat: Assignment) -> bool:
    round_ = seat.round
    # A model's agreement means nothing once a reader has seen its answer, and nor does a check on it.
    if study.second_reader or round_.kind != Round.Kind.FIRST or round_.report.patient.split != Split.TRAIN:
        return False
    policy = round_.batch.suggestion_policy or study.suggestion_policy
    if policy != SuggestionPolicy.ONE:
        return policy == SuggestionPolicy.ALL
    # A reader who saw it and gave up the seat may come back to another, so nobody else may see it after them.
    return seat.seat == round_.assisted_seat and all(
        other.annotator_id == seat.annotator_id for other in assisted_holds(seat)
    )


def assisted_holds(seat: Assignment) -> list[Assignment]:
    """The holds of this seat's report on which anyone saw a suggestion for one of its tasks.

    A hold that was given up counts in any round, since its reader may meet the report again in another batch.
    """
    return [
        hold
        for hold in _ASSISTED_SEATS.column(report=seat.round.report_id)
        if (hold.round_id == seat.round_id or hold.state != Assignment.State.DONE)
        and not set(hold.tasks).isdisjoint(seat.tasks)
    ]


def unpack(suggestion: Suggestion, most_highlights: int | None = None) -> dict[str, dict[str, Any]]:
    tasks = packing.unpack(suggestion.packed, most_highlights)
    return {key: {**task, "source": suggestion.source.name} for key, task in tasks.items()}


def shown_on(seat: Assignment, most_highlights: int | None = None) -> dict[str, dict[str, Any]] | None:
    if seat.suggestion is None:
        return None
    return {key: task for key, task in unpack(seat.suggestion, most_highlights).items() if key in seat.tasks}
