"""Storing suggestions, and deciding which reader is shown one."""

import json
import zlib
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotation.models import Assignment, Round, Split, Study, Suggestion, SuggestionPolicy, SuggestionSource
from annotation.services.locking import lock

# By task key: {"label", "probabilities"}, and optionally "attention" and "evidence", as in the REST API.
Suggested = Mapping[str, Mapping[str, Any]]


def store(source: SuggestionSource, suggestions: Mapping[int, Suggested]) -> None:
    """Keyed by text version id. A text that this source has already covered keeps what it has."""
    Suggestion.objects.bulk_create(
        [
            Suggestion(
                source=source,
                text_version_id=text_version_id,
                labels={key: task["label"] for key, task in suggested.items()},
                packed=_pack(suggested),
            )
            for text_version_id, suggested in suggestions.items()
        ],
        ignore_conflicts=True,
    )


@transaction.atomic
def activate(source: SuggestionSource) -> None:
    """Make this the source that readers see. The caller checks permission and writes the audit event."""
    lock(source.study)
    source.study.suggestion_sources.filter(active=True).update(active=False)
    source.active, source.activated_at = True, timezone.now()
    source.save(update_fields=["active", "activated_at"])


def latest_for(text_version_id: int) -> Suggestion | None:
    """The active source's suggestion or, until it has covered this text, that of the one before."""
    return (
        Suggestion.objects.filter(text_version=text_version_id, source__activated_at__isnull=False)
        .select_related("source")
        .order_by(F("source__activated_at").desc())
        .first()
    )


def may_assist(study: Study, seat: Assignment) -> bool:
    round_ = seat.round
    if round_.kind != Round.Kind.FIRST or round_.report.patient.split != Split.TRAIN:
        return False
    policy = round_.batch.suggestion_policy or study.suggestion_policy
    if policy != SuggestionPolicy.ONE:
        return policy == SuggestionPolicy.ALL
    # A reader who saw it and gave up the seat may come back to another, so nobody else may see it after them.
    others = round_.assignments.filter(assisted=True).exclude(annotator=seat.annotator_id)
    return seat.seat == round_.assisted_seat and not others.exists()


def _pack(suggested: Suggested) -> bytes:
    tasks = {}
    for key, task in suggested.items():
        tasks[key] = dict(task)
        if spans := task.get("attention"):
            # As steps, the offsets are the same small numbers for every task, and compress to almost nothing.
            edges = [0, *(edge for span in spans for edge in (span["start"], span["end"]))]
            tasks[key]["attention"] = {
                "steps": [after - before for before, after in pairwise(edges)],
                "thousandths": [round(span["weight"] * 1000) for span in spans],
            }
    return zlib.compress(json.dumps(tasks, separators=(",", ":"), allow_nan=False).encode())


def unpack(suggestion: Suggestion) -> dict[str, dict[str, Any]]:
    tasks = json.loads(zlib.decompress(suggestion.packed))
    for task in tasks.values():
        if attention := task.get("attention"):
            edges = list(accumulate(attention["steps"]))
            task["attention"] = [
                {"start": start, "end": end, "weight": weight / 1000}
                for start, end, weight in zip(edges[::2], edges[1::2], attention["thousandths"], strict=True)
            ]
    return {key: {**task, "source": suggestion.source.name} for key, task in tasks.items()}


def shown_on(seat: Assignment) -> dict[str, dict[str, Any]] | None:
    if seat.suggestion is None:
        return None
    return {key: task for key, task in unpack(seat.suggestion).items() if key in seat.tasks}
