"""Finding the reports that pass a `resolved` filter."""

import json
import math
import sys
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.lookups import Exact

from annotation.core import text_index
from annotation.core.bulk import among
from annotation.core.chunks import chunked
from annotation.core.index_scans import along_index
from annotation.core.permissions import Actor, require_role
from annotation.core.sites import NO_SITE
from annotation.models import Annotation, BatchItem, FinalLabel, Report, Role, Study, TextVersion, User
from annotation.reading import blindness
from annotation.search import metadata
from annotation.search.filters import Filter, by_name
from annotation.search.stranded import STRANDED, stranded

if TYPE_CHECKING:
    from annotation.text.searching import Phrase

# How many reports a search looks at in one step.
STEP = 1000
# A phrase is common if this many of the first texts have it. Reading on is then quicker than the index.
_TRIED, _COMMON = 200, 4


def phrase_of(wanted: Filter) -> "Phrase | None":
    if not wanted.phrase:
        return None
    # It brings numpy and the cues of negation, which most commands never need.
    from annotation.text.searching import Phrase

    return Phrase(wanted.phrase, wanted.mention)


def has_final(*holding: Q, **conditions: object) -> Q:
    return Q(Exists(FinalLabel.objects.filter(*holding, report=OuterRef("pk"), current=True, **conditions)))


def _without_phrase(study: Study, wanted: Filter) -> Q:
    where = Q()
    if wanted.states:
        where &= Q(state__in=wanted.states) | Q(pk__in=_stranded(study) if STRANDED in wanted.states else [])
    sources = {"source__in": wanted.label_sources} if wanted.label_sources else {}
    for key, codes in by_name(wanted.labels).items():
        where &= has_final(study.scheme[key].holding(codes), task=study.scheme[key], **sources)
    if sources and not wanted.labels:
        where &= has_final(**sources)
    if wanted.readers:
        where &= Q(Exists(Annotation.objects.filter(report=OuterRef("pk"), annotator__in=_readers(wanted))))
    if wanted.batches:
        where &= Q(
            Exists(
                BatchItem.objects.filter(report=OuterRef("pk"), batch__in=wanted.batches, returned_at=None)
            )
        )
    for name, values in by_name(wanted.metadata_values).items():
        where &= metadata.having(name, values)
    columns = {
        "site__in": ["" if site == NO_SITE else site for site in wanted.sites],
        "patient__split__in": wanted.splits,
        "patient__public_id__in": wanted.patients,
        "public_id__in": wanted.ids,
        "changed_at__gte": wanted.changed_since and since(wanted.changed_since),
    }
    return where & Q(**{lookup: value for lookup, value in columns.items() if value})


def _stranded(study: Study) -> list[int]:
    return list(stranded(study).values_list("pk", flat=True))


def _readers(wanted: Filter) -> list[int]:
    return list(User.objects.filter(username__in=wanted.readers).values_list("pk", flat=True))


def since(changed_since: str) -> datetime:
    """The time to compare changes with. SQLite's clock has whole milliseconds."""
    given = datetime.fromisoformat(changed_since)
    return given.replace(microsecond=given.microsecond // 1000 * 1000)


def passing(study: Study, wanted: Filter) -> Q:
    """Matches the study's reports that pass, whoever asks. Showing them needs `disclose`."""
    if not wanted.phrase:
        return _without_phrase(study, wanted)
    # As one parameter, since a database takes only so many.
    rows = "json_each(%s)" if connection.vendor == "sqlite" else "json_array_elements_text(%s::json) AS value"
    return Q(
        pk__in=RawSQL(f"SELECT CAST(value AS bigint) FROM {rows}", [json.dumps(every_id(study, wanted))])
    )


def every_id(study: Study, wanted: Filter) -> list[int]:
    """The ids of all the reports that pass the filter, oldest first."""
    if study.pk not in wanted.found:
        wanted.found[study.pk] = _search(study, wanted, Q(), sys.maxsize, math.inf, _Place(None, False)).ids
    return wanted.found[study.pk]


def may_be_told(actor: Actor, study: Study, wanted: Filter) -> Q:
    """Leaves out the reports of which the actor must not learn that they pass."""
    if wanted.readers or wanted.metadata_values:
        require_role(actor, study, Role.LEAD, Role.ANALYST)
    if wanted.tells_outcome and blindness.is_annotator(actor, study):
        return ~blindness.blind_to(actor, study)
    return Q()


@dataclass(frozen=True)
class Found:
    ids: list[int]
    # Where time ran out first: the `start` from which to go on.
    stopped_at: int | None = None


def search(
    actor: Actor,
    study: Study,
    wanted: Filter,
    *,
    count: int = sys.maxsize,
    seconds: float = math.inf,
    start: int | None = None,
    newest_first: bool = False,
) -> Found:
    """Up to `count` reports beyond the id `start`, or those that were found within `seconds`."""
    return _search(
        study, wanted, may_be_told(actor, study, wanted), count, seconds, _Place(start, newest_first)
    )


@dataclass(frozen=True)
class _Place:
    id: int | None
    newest_first: bool


@dataclass(frozen=True)
class _Index:
    """The reports that these rows name in `column`, which an index lists in order for one value of `key`."""

    rows: QuerySet[Any]
    key: str
    value: object
    column: str = "report_id"

    def step(self, place: _Place) -> list[int]:
        beyond, order = ("lt", f"-{self.column}") if place.newest_first else ("gt", self.column)
        rows = self.rows if place.id is None else self.rows.filter(**{f"{self.column}__{beyond}": place.id})
        return list(along_index(rows, self.key, self.value, order)[:STEP])


class _Known:
    def __init__(self, ids: Iterable[int]) -> None:
        self.ids = sorted(ids)

    def step(self, place: _Place) -> list[int]:
        if place.newest_first:
            end = len(self.ids) if place.id is None else bisect_left(self.ids, place.id)
            return self.ids[max(0, end - STEP) : end][::-1]
        first = bisect_right(self.ids, place.id or 0)
        return self.ids[first : first + STEP]


def _sources(study: Study, wanted: Filter) -> Iterator[_Index | _Known]:
    """Quick ways to list reports. Each has all that pass, and perhaps others."""
    if wanted.states == (STRANDED,):
        yield _Known(_stranded(study))
    elif len(wanted.states) == 1:
        yield _Index(study.reports.all(), "state", wanted.states[0], "id")
    else:
        yield _Index(Report.objects.all(), "study_id", study.pk, "id")
    for key, codes in by_name(wanted.labels).items():
        if len(codes) == 1 and study.scheme[key].question.categorical:
            yield _Index(FinalLabel.objects.filter(task=study.scheme[key], current=True), "label", codes[0])
    if len(wanted.batches) == 1:
        yield _Index(BatchItem.objects.filter(returned_at=None), "batch_id", int(wanted.batches[0]))
    if len(wanted.readers) == 1:
        yield _Index(Annotation.objects.all(), "annotator_id", _readers(wanted)[0])
    for lookup, ids in (("public_id__in", wanted.ids), ("patient__public_id__in", wanted.patients)):
        if ids:
            yield _Known(Report.objects.filter(**{lookup: ids}).values_list("pk", flat=True))
    if wanted.changed_since:
        changed = study.reports.filter(changed_at__gte=since(wanted.changed_since)).order_by("changed_at")
        if len(few := list(changed.values_list("pk", flat=True)[: 50 * STEP])) < 50 * STEP:
            yield _Known(few)


def _search(study: Study, wanted: Filter, allowed: Q, count: int, seconds: float, place: _Place) -> Found:
    """Follow the sparsest index and test the other filters step by step, since no index serves them all."""
    phrase, sign = phrase_of(wanted), -1 if place.newest_first else 1

    def sparsest(steps: list[tuple[_Index | _Known, list[int]]]) -> tuple[_Index | _Known, list[int]]:
        return min(steps, key=lambda each: (len(each[1]) == STEP, [-sign * pk for pk in each[1][-1:]]))

    source, step = sparsest([(each, each.step(place)) for each in _sources(study, wanted)])
    if phrase and phrase.terms and step:
        is_common = sum(phrase.may_be_in(text) for _, text in _texts(step[:_TRIED])) >= _COMMON
        if not is_common or (count > STEP and len(step) == STEP):
            indexed = _Known(text_index.candidates(phrase.terms))
            source, step = sparsest([(indexed, indexed.step(place)), (source, step)])
    # The sum keeps SQLite from walking the whole study by its index, to find a step's few reports.
    reports = Report.objects.filter(
        Exact(F("study_id") + 0, study.pk), _without_phrase(study, wanted), allowed
    )
    if phrase:
        reports = reports.filter(hidden=False)
    deadline = time.monotonic() + seconds
    found: list[int] = []
    while step:
        ids = sorted(
            reports.filter(pk__in=among(step)).values_list("pk", flat=True), reverse=place.newest_first
        )
        for pk in _with_phrase(ids, phrase) if phrase else ids:
            found.append(pk)
            if len(found) == count:
                return Found(found)
        if len(step) < STEP:
            break
        if time.monotonic() >= deadline:
            # Rounded, or it would name a report that has the label sought, which its reader must not learn.
            rounded = sign * step[-1] - sign * step[-1] % max(1, STEP // 10)
            return Found(found, sign * max([rounded, *(sign * pk for pk in found[-1:])]))
        step = source.step(_Place(step[-1], place.newest_first))
    return Found(found)


def _texts(ids: Sequence[int]) -> QuerySet[TextVersion, tuple[int, str]]:
    return TextVersion.objects.filter(report__in=among(ids), current=True).values_list("report", "text")


def _with_phrase(ids: list[int], phrase: "Phrase") -> Iterator[int]:
    for chunk in chunked(ids, _TRIED):
        texts = dict(_texts(chunk))
        yield from (pk for pk in chunk if phrase.find(texts.get(pk, "")))


def share_searched(study: Study, stopped_at: int) -> float:
    """Roughly what share of the study a search from the newest report has covered, judged by ids."""
    ids = along_index(Report.objects.all(), "study_id", study.pk, "id")
    oldest, newest = ids.first() or 0, ids.last() or 0
    return max(0, newest + 1 - stopped_at) / (newest + 1 - oldest)
