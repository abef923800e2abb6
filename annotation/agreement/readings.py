"""A study's readings as arrays: who read what, in which kind of round, and under what conditions."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
from django.db.models import BigIntegerField, F, OuterRef, Q, Subquery, TextField
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from annotation.agreement.columns import UnixTime, columns, first_true, place_among
from annotation.models import Round, Split, Study, Suggestion
from annotation.stats.arrays import MISSING, Floats, Ints, Mask, look_up, renumber

KINDS = Round.Kind.values
NO_GUIDELINE = 0
# Every time zone's midnight falls on a quarter of an hour.
QUARTER_HOUR = 900


@dataclass(frozen=True)
class Readings:
    """One entry per annotation. `suggested` has an array of labels for each task key."""

    id: Ints
    report: Ints
    patient: Ints
    annotator: Ints
    kind: Ints
    batch: Ints
    # A place among `sites`, or MISSING.
    site: Ints
    sites: list[str]
    guideline: Ints
    day: Ints
    seconds: Floats
    assisted: Mask
    excluded: Mask
    suggested: dict[str, Ints]

    def in_rounds(self, *kinds: str) -> Mask:
        return np.isin(KINDS, kinds)[self.kind]


def load_readings(study: Study) -> Readings:
    sites = study.sites()
    own = columns(
        study.annotations.all(),
        id="pk",
        round="round",
        annotator="annotator",
        guideline=Coalesce("guideline", NO_GUIDELINE, output_field=BigIntegerField()),
        time=UnixTime("created_at"),
        hundredths=Coalesce(Cast(F("seconds") * 100 + 0.25, BigIntegerField()), MISSING),
        assisted=first_true([Q(assisted=True)]),
    )
    rounds = columns(
        Round.objects.filter(report__study=study),
        id="pk",
        report="report",
        patient="report__patient",
        excluded=first_true([Q(report__excluded=True)]),
        kind=place_among("kind", KINDS),
        batch="batch",
        site=place_among("report__site", sites),
    )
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
        site=rounds["site"][place],
        sites=sites,
        guideline=own["guideline"],
        day=_local_days(own["time"]),
        seconds=np.where(own["hundredths"] == MISSING, np.nan, own["hundredths"] / 100),
        assisted=own["assisted"] != MISSING,
        excluded=rounds["excluded"][place] != MISSING,
        suggested=_suggested_labels(study, own["id"], place),
    )


def _local_days(times: Ints) -> Ints:
    quarters, place = renumber(times // QUARTER_HOUR)
    zone, epoch = timezone.get_default_timezone(), date(1970, 1, 1)
    days = [
        datetime.fromtimestamp(quarter * QUARTER_HOUR, zone).date() - epoch for quarter in quarters.tolist()
    ]
    return np.array([day.days for day in days], dtype=np.int64)[place]


def _suggested_labels(study: Study, ids: Ints, round_place: Ints) -> dict[str, Ints]:
    """For each reading: the suggestion shown, else its co-reader's, else the one it would have been shown."""
    # Suggestions are many, but their combinations of labels are few, so each is parsed once.
    combinations: dict[str, int] = {}

    def combination_of(rows: Iterable[tuple[int, str | None]]) -> Ints:
        found = {pk: combinations.setdefault(text, len(combinations)) for pk, text in rows if text}
        return look_up(np.fromiter(found, np.int64), np.fromiter(found.values(), np.int64), ids)

    assisted = study.annotations.filter(suggestion__isnull=False)
    shown = combination_of(assisted.values_list("pk", Cast("suggestion__labels", TextField())))
    in_round = np.full(round_place.max(initial=0) + 1, MISSING)
    np.maximum.at(in_round, round_place, shown)
    combination = np.where(shown != MISSING, shown, in_round[round_place])
    if study.suggestion_sources.filter(activated_at__isnull=False).exists():
        combination = np.where(combination != MISSING, combination, combination_of(_never_shown(study)))

    parsed = [*map(json.loads, combinations), {}]  # MISSING, being -1, picks the last
    labels = {}
    for key, task in study.scheme.items():
        places: dict[object, int] = {code: place for place, code in enumerate(task.names)}
        given = (each.get(key) if task.question.categorical else None for each in parsed)
        labels[key] = np.array([places.get(code, MISSING) for code in given])[combination]
    return labels


def _never_shown(study: Study) -> Iterable[tuple[int, str | None]]:
    """The labels that the model would have suggested for readings where nobody saw a suggestion.

    A later model may have learnt the very report, and matches on dev or test reports would be a score.
    """
    earlier = Suggestion.objects.filter(
        text_version=OuterRef("text_version"),
        source__activated_at__isnull=False,
        source__created_at__lte=OuterRef("created_at"),
    )
    latest = earlier.order_by("-source").values_list(Cast("labels", TextField()))[:1]
    assisted_rounds = study.annotations.filter(suggestion__isnull=False).values("round")
    blind = study.annotations.filter(assisted=False, imported=False).exclude(round__in=assisted_rounds)
    comparable = blind.filter(round__kind=Round.Kind.FIRST, report__patient__split=Split.TRAIN)
    return comparable.values_list("pk", Subquery(latest))
