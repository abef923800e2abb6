"""Making lanes, and dropping those that have emptied."""

import hashlib
from collections.abc import Iterable

from annotation.core import sql
from annotation.core.chunks import chunked
from annotation.core.locking import needs_lock
from annotation.models import Assignment, Lane, Study

_WITH_KEY = sql.Query('SELECT id FROM annotation_lane WHERE study_id = :study AND "key" = :key')


class Lanes:
    """Finds or makes a study's lanes, asking the database once for each, or never if given `all_lanes`."""

    def __init__(self, study: Study, all_lanes: Iterable[Lane] | None = None) -> None:
        self.study = study
        self.ids = {lane.key: lane.pk for lane in all_lanes or ()}
        self._complete = all_lanes is not None

    def get(self, only: Iterable[int], barred: Iterable[int] = ()) -> int:
        members = {"only": sorted(set(only)), "barred": sorted(set(barred))}
        key = hashlib.sha256(repr(members).encode()).hexdigest()
        if key not in self.ids:
            lane = Lane(study_id=self.study.pk, key=key, **members)
            lane.pk = None if self._complete else _WITH_KEY.value(study=self.study.pk, key=key)
            if lane.pk is None:
                sql.create(lane)
            self.ids[key] = lane.pk
        return self.ids[key]


@needs_lock
def drop(study: Study, lane_ids: Iterable[int]) -> None:
    """Delete lanes in which no seat waits. If one does, the database refuses."""
    for chunk in chunked(lane_ids):
        past = Assignment.objects.filter(lane__in=chunk).exclude(state__in=Assignment.UNCLAIMED)
        past.update(lane=None)
        study.lanes.filter(pk__in=chunk).delete()
