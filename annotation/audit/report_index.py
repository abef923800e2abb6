"""Which reports an event was about, where they are many: a list, an export or a download.

A row holds a bit for each of 60 consecutive report ids, so an export of a million reports adds about 17,000
rows, and one report's events are found by index.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.core import bulk
from annotation.models import AuditedReports, AuditEvent, Study

PUBLIC_ID = "r[a-z2-7]{13}"
_BITS = 60
# The block of the row whose number is that of the last event from before an upgrade brought the index.
_UNINDEXED = -1
_NAME_THEIR_REPORTS = ("reports.listed", "disputes.listed", "cohort.listed")
_COUNT_THEIR_REPORTS = (
    "corpus.exported",
    "cohort.exported",
    "crosswalk.exported",
    "release.downloaded",
    "model.errors_viewed",
    "calibration.reviewed",
)


class ReportIndex:
    """The reports of one event, which is given by its number in the study's trail."""

    def __init__(self, study: Study, number: int) -> None:
        self._study, self._number = study, number
        self._written: defaultdict[int, int] = defaultdict(int)

    def add(self, report_ids: Iterable[int]) -> None:
        """Index these reports under the event. Those already indexed are skipped."""
        new: defaultdict[int, int] = defaultdict(int)
        for pk in report_ids:
            block, place = divmod(pk, _BITS)
            if not self._written[block] & (bit := 1 << place):
                self._written[block] |= bit
                new[block] |= bit
        if new:
            with transaction.atomic():
                bulk.insert(
                    AuditedReports, "block bits", [*new.items()], study=self._study, number=self._number
                )


class ReportHistory:
    """Finds the events that concern one report, given its public id."""

    def __init__(self, study: Study, public_id: str) -> None:
        self._study, self._public_id = study, public_id
        self._events = AuditEvent.objects.filter(study=study)
        self._report = study.reports.filter(public_id=public_id).first()

    def numbers(self) -> QuerySet[Any, Any]:
        """The numbers of the events that are about the report, that showed it, or that may have shown it."""
        found: list[QuerySet[Any]] = [self.doubtful()]
        unindexed = self._unindexed().filter(event__in=_NAME_THEIR_REPORTS)
        text = unindexed.alias(text=Cast("details", TextField()))
        found.append(text.filter(text__contains=json.dumps(self._public_id)))
        if self._id is not None:
            block, place = divmod(self._id, _BITS)
            rows = AuditedReports.objects.filter(study=self._study, block=block)
            found.append(rows.alias(bit=F("bits").bitand(1 << place)).filter(bit__gt=0))
        own = self._events.filter(report=self._public_id).values("number")
        return own.union(*(rows.values("number") for rows in found))

    def doubtful(self) -> QuerySet[AuditEvent]:
        """Bulk events, such as exports, for which the index cannot tell whether they held the report."""
        events = self._unindexed().filter(event__in=_COUNT_THEIR_REPORTS)
        if self._report:
            return events.filter(at__gte=self._report.created_at)
        return events if re.fullmatch(PUBLIC_ID, self._public_id) else events.none()

    @cached_property
    def _id(self) -> int | None:
        if self._report:
            return self._report.pk
        withdrawals = self._events.filter(event="patient.withdrawn").values_list("details", flat=True)
        return next(filter(None, (each.get("erased", {}).get(self._public_id) for each in withdrawals)), None)

    def _unindexed(self) -> QuerySet[AuditEvent]:
        """Events from before the index, or all of them if the report is gone and its id with it."""
        if self._id is None:
            return self._events
        marks = AuditedReports.objects.filter(study=self._study, block=_UNINDEXED)
        return self._events.filter(number__lte=marks.values_list("number", flat=True).first() or 0)
