"""Counts that cost the same in a study of any size: stored ones, and ones that stop at a limit."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet

from annotation.models import Study, Tally

# A count of this many stands for "this many or more".
COUNTED = 1000


def tallied(kind: Tally.Kind, owner: int) -> Counter[str]:
    return Counter(dict(Tally.objects.filter(kind=kind, owner=owner).values_list("key", "count")))


def reports_by_state(study: Study) -> Counter[str]:
    return tallied(Tally.Kind.REPORTS, study.pk)


def count_to_limit(rows: QuerySet[Any]) -> int:
    return rows[:COUNTED].count()
