from collections import Counter

from django.db.models import QuerySet

from annotation.models import Job, Report, Study, TextVersion
from annotation.text.sections import SECTIONS, find_sections

SAMPLE = 300


def without_sections(study: Study) -> QuerySet[Report]:
    """Reports that have none of the study's chosen sections, and so are served whole."""
    if not study.sections:
        return study.reports.none()
    return study.reports.filter(text_versions__current=True, text_versions__sections=[])


def sections_in_sample(study: Study) -> tuple[int, dict[str, int]]:
    """The size of a random sample of reports, and how many of them have each section."""
    # Public ids are random, so the first of them are a sample.
    sample = list(study.reports.order_by("public_id").values_list("pk", flat=True)[:SAMPLE])
    found: Counter[str] = Counter()
    for version in TextVersion.objects.filter(report__in=sample, current=True).select_related("original"):
        # A text that has been cut lacks the other sections.
        original = version.original.unseal() if version.sections else None
        found.update(
            {section.key for section in find_sections(original["text"] if original else version.text)}
        )
    return len(sample), {key: found[key] for key in SECTIONS}


def last_cut(study: Study) -> Job | None:
    return study.jobs.filter(key=f"texts {TextVersion.Cause.SECTIONS}").order_by("pk").last()
