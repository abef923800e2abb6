"""What the de-identifier and the leads have removed from a study's text."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.core.cache import cache
from django.db.models import Count, F, Max, QuerySet

from annotation.models import Job, Original, Study, TextVersion
from annotation.models.deid_review import Leak, SpanEdits

# Counts are cached by block of report ids, so that one mend does not have a million reports counted again.
_BLOCK = 20_000
_CACHE_SECONDS = 24 * 60 * 60


@dataclass
class Replacements:
    """In current texts: how many reports there are and, by class, the spans and the reports that have one."""

    total: int = 0
    spans: Counter[str] = field(default_factory=Counter)
    reports: Counter[str] = field(default_factory=Counter)


def replacements(study: Study) -> Replacements:
    texts = TextVersion.objects.filter(report__study=study, current=True)
    blocks = texts.annotate(block=F("report") / _BLOCK).values_list("block")
    counts = Replacements()
    for block, size, newest in blocks.annotate(Count("pk"), Max("created_at")):
        key = f"replacements:{study.pk}:{block}:{size}:{newest.timestamp()}"
        if (part := cache.get(key)) is None:
            part = _count(texts.filter(report__gte=block * _BLOCK, report__lt=(block + 1) * _BLOCK))
            cache.set(key, part, _CACHE_SECONDS)
        counts.total += size
        counts.spans += part.spans
        counts.reports += part.reports
    return counts


def _count(texts: QuerySet[TextVersion]) -> Replacements:
    counts = Replacements()
    for spans in texts.values_list("spans", flat=True).iterator():
        classes = [span[2] for span in spans]
        counts.spans.update(classes)
        counts.reports.update(set(classes))
    return counts


def standing_leaks(study: Study) -> QuerySet[Leak]:
    return study.leaks.filter(outcome=Leak.Outcome.OPEN).select_related("report", "reporter").order_by("pk")


def kept_originals(study: Study) -> QuerySet[Original]:
    return Original.objects.filter(report__study=study, sealed__isnull=False)


def text_jobs(study: Study) -> QuerySet[Job]:
    """The jobs that rewrite or purge the study's texts."""
    return study.jobs.filter(key__startswith="texts ").order_by("pk")


def removed_by_hand(report_ids: Collection[int]) -> dict[int, list[tuple[str, str]]]:
    """The class and value of what leads removed from these reports, to look for in their corrections."""
    removed: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for edits in SpanEdits.objects.filter(original__report__in=report_ids).select_related("original"):
        if original := edits.original.unseal():
            values = [(kind, original["text"][start:end]) for start, end, kind in edits.added]
            removed[edits.original.report_id] += values
    return dict(removed)
