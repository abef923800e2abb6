"""A study's readings as arrays: who read what, in which kind of round, and under what conditions."""

import json
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
from django.db.models import BigIntegerField, F, OuterRef, Q, Subquery, TextField
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from annotation.chunks import chunked
from annotation.models import Round, Split, Study, Suggestion
from annotation.selectors.agreement_columns import (
    UnixTime,
    columns,
    first_true,
    in_order,
    look_up,
    place_among,
)
from annotation.stats.arrays import MISSING, Floats, Ints, Mask, renumber

KINDS = Round.Kind.values
NO_GUIDELINE = 0
# Every time zone's midnight falls on a quarter of an hour.
QUARTER_HOUR = 900


@dataclass(frozen=True)
class Readings:
    """One entry per annotation, in order of `id`. `suggested` has an array of labels for each task key."""

    id: Ints
    report: Ints
    patient: Ints
    annotator: Ints
    kind: Ints
    batch: Ints
    guideline: Ints
    day: Ints
    seconds: Floats
    assisted: Mask
    excluded: Mask
    suggested: dict[str, Ints]

    def in_rounds(self, *kinds: str) -> Mask:
        return np.isin(self.kind, [KINDS.index(kind) for kind in kinds])


def load_readings(study: Study) -> Readings:
    own = columns(
        study.annotations.all(),
        id="pk",
        round="round",
        annotator="annotator",
        guideline=Coalesce("guideline", NO_GUIDELINE, output_field=BigIntegerField()),
        time=UnixTime("created_at"),
        hundredths=Coalesce(Cast(F("seconds") * 100 + 0.25, BigIntegerField()), MISSING),
        assisted=first_true([Q(assisted=True)]),
        suggestion=Coalesce("suggestion", MISSING, output_field=BigIntegerField()),
    )
    rounds = columns(
        Round.objects.filter(report__study=study),
        id="pk",
        report="report",
        patient="report__patient",
        excluded=first_true([Q(report__excluded=True)]),
        kind=place_among("kind", KINDS),
        batch="batch",
    )
    own, rounds = in_order(own, "id"), in_order(rounds, "id")
    place = look_up(rounds["id"], np.arange(len(rounds["id"])), own["round"])
    # The queries see different moments, so a report may have been erased between them.
    own, place = {name: column[place != MISSING] for name, column in own.items()}, place[place != MISSING]
    return Readings(
        id=own["id"],
        report=rounds["report"][place],
        patient=rounds["patient"][place],
        annotator=own["annotator"],
        kind=rounds["kind"][place],
        batch=rounds["batch"][place],
        guideline=own["guideline"],
        day=_local_days(own["time"]),
        seconds=np.where(own["hundredths"] == MISSING, np.nan, own["hundredths"] / 100),
        assisted=own["assisted"] != MISSING,
        excluded=rounds["excluded"][place] != MISSING,
        suggested=_suggested_labels(study, _suggestions(study, own["id"], place, own["suggestion"])),
    )


def _local_days(times: Ints) -> Ints:
    quarters, place = renumber(times // QUARTER_HOUR)
    zone, epoch = timezone.get_default_timezone(), date(1970, 1, 1)
    days = [
        datetime.fromtimestamp(quarter * QUARTER_HOUR, zone).date() - epoch for quarter in quarters.tolist()
    ]
    return np.array([day.days for day in days], dtype=np.int64)[place]


def _suggestions(study: Study, ids: Ints, round_place: Ints, shown: Ints) -> Ints:
    """For each reading: the suggestion shown, else its co-reader's, else the one it would have been shown."""
    in_round = np.full(round_place.max(initial=0) + 1, MISSING)
    np.maximum.at(in_round, round_place, shown)
    known = np.where(shown != MISSING, shown, in_round[round_place])
    sources = study.suggestion_sources.filter(activated_at__isnull=False)
    if not sources.exists():
        return known
    # A later model may have learnt this very report, and matches on dev or test reports would be a score.
    earlier = Suggestion.objects.filter(
        text_version=OuterRef("text_version"),
        source__activated_at__isnull=False,
        source__created_at__lte=OuterRef("created_at"),
    )
    wholly_blind = study.annotations.filter(
        assisted=False, imported=False, round__kind=Round.Kind.FIRST, report__patient__split=Split.TRAIN
    ).exclude(round__in=study.annotations.filter(suggestion__isnull=False).values("round"))
    latest = Subquery(earlier.order_by("-source").values("pk")[:1])
    unseen = columns(
        wholly_blind, id="pk", suggestion=Coalesce(latest, MISSING, output_field=BigIntegerField())
    )
    unseen = in_order(unseen, "id")
    return np.where(known != MISSING, known, look_up(unseen["id"], unseen["suggestion"], ids))


def _suggested_labels(study: Study, suggestions: Ints) -> dict[str, Ints]:
    ids, place = np.unique(suggestions, return_inverse=True)
    texts: dict[int, str] = {}
    for chunk in chunked(ids[ids != MISSING].tolist()):
        texts.update(Suggestion.objects.filter(pk__in=chunk).values_list("pk", Cast("labels", TextField())))
    # Suggestions are many, but their combinations of labels are few.
    combinations: dict[str, int] = {}
    combination = [combinations.setdefault(texts.get(pk, "{}"), len(combinations)) for pk in ids.tolist()]
    of_reading = np.array(combination, dtype=np.int64)[place]
    parsed = [json.loads(text) for text in combinations]
    labels = {}
    for key, task in study.scheme.items():
        places = {code: index for index, code in enumerate(task.names)}
        labels[key] = np.array([places.get(one.get(key), MISSING) for one in parsed], dtype=np.int64)[
            of_reading
        ]
    return labels
