"""What the de-identifier and the leads have removed from a study's text."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import QuerySet

from annotation.core.counts import reports_by_state, tallied
from annotation.models import Leak, Original, Study, Tally


@dataclass
class Replacements:
    """In current texts: how many reports there are and, by class, the spans and the reports that have one."""

    total: int = 0
    spans: Counter[str] = field(default_factory=Counter)
    reports: Counter[str] = field(default_factory=Counter)


def replacements(study: Study) -> Replacements:
    counts = Replacements(reports_by_state(study).total())
    for tally in Tally.objects.filter(kind=Tally.Kind.REPLACED, owner=study.pk, count__gt=0).order_by("key"):
        counts.spans[tally.key], counts.reports[tally.key] = tally.total, tally.count
    return counts


def open_leak_reports(study: Study) -> QuerySet[Leak]:
    return study.leaks.filter(outcome=Leak.Outcome.OPEN).select_related("report", "reporter").order_by("pk")


def kept_originals(study: Study) -> QuerySet[Original]:
    return Original.objects.filter(report__study=study, sealed__isnull=False)


def kept_original_count(study: Study) -> int:
    return tallied(Tally.Kind.ORIGINALS, study.pk).total()
