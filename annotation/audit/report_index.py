"""Which reports an event was about, where they are many: a list, an export or a download.

A row holds a bit for each of 60 consecutive report ids, so an export of a million reports adds about 17,000
rows, and one report's events are found by index.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet

from annotation.core import bulk
from annotation.models import AuditedReports, Study

_BITS = 60


class ReportIndex:
    """The reports of one event, which is given by its number in the study's trail."""

    def __init__(self, study: Study, number: int) -> None:
        self._study, self._number = study, number
        self._written: defaultdict[int, int] = defaultdict(int)

    def add(self, report_ids: Iterable[int]) -> None:
        """Writes nothing if all of them were added before."""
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


def numbers_about(study: Study, report_id: int) -> QuerySet[AuditedReports, int]:
    """The numbers of the events that the index lists for this report."""
    block, place = divmod(report_id, _BITS)
    rows = AuditedReports.objects.filter(study=study, block=block).alias(bit=F("bits").bitand(1 << place))
    return rows.filter(bit__gt=0).values_list("number", flat=True)
