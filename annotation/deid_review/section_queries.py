from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Job, Report, Study, TextVersion
from annotation.reports.storing import patient_secret
from annotation.studies.queries import text_settings
from annotation.text.preparation import prepare_text
from annotation.text.sections import SECTIONS, find_sections
from annotation.text.span_edits import as_spans

SAMPLE = 300
PREVIEWED = 5
_END = 120


def without_sections(study: Study) -> QuerySet[Report]:
    """Reports that have none of the study's chosen sections, and so are served whole."""
    if not study.sections:
        return study.reports.none()
    return study.reports.filter(text_versions__current=True, text_versions__sections=[])


def _sample(study: Study) -> Iterator[tuple[TextVersion, str]]:
    """Some current texts, each with the de-identified whole from which it is cut."""
    # Public ids are random, so the first of them are a sample.
    sample = list(study.reports.order_by("public_id").values_list("pk", flat=True)[:SAMPLE])
    versions = TextVersion.objects.filter(report__in=sample, current=True).order_by("report__public_id")
    uncut = replace(text_settings(study), sections=())
    for version in versions.select_related("original", "report__patient"):
        if original := version.sections and version.original.unseal():
            secret, spans = patient_secret(version.report.patient.lookup), as_spans(version.spans)
            yield version, prepare_text(original["text"], uncut, patient_secret=secret, spans=spans).text
        else:
            yield version, version.text


def sections_in_sample(study: Study) -> tuple[int, dict[str, int]]:
    """The size of a random sample of reports, and how many of them have each section."""
    size, found = 0, Counter[str]()
    for version, whole in _sample(study):
        size += 1
        # The chosen sections are counted as they are served, so that this agrees with `without_sections`.
        found.update({section.key for section in find_sections(whole)}.difference(study.sections))
        found.update(version.sections)
    return size, {key: found[key] for key in SECTIONS}


class Cut(NamedTuple):
    report: Report
    # The de-identified text in order, with whether each piece is kept.
    pieces: list[tuple[str, bool]]
    has_section: bool


def _shortened(text: str) -> str:
    """The start and end of a long text, which is where a wrong cut shows."""
    return text if len(text) <= 3 * _END else f"{text[:_END].rstrip()} … {text[-_END:].lstrip()}"


def preview_cuts(study: Study, sections: Collection[str]) -> list[Cut]:
    """How a few reports would be cut, and one that has none of the sections, if any was met."""
    cuts: list[Cut] = []
    lacking: list[Cut] = []
    for version, whole in _sample(study) if sections else ():
        if version.report.hidden:
            continue
        chosen = [section for section in find_sections(whole) if section.key in sections]
        bounds = [0, *(bound for section in chosen for bound in (section.start, section.end)), len(whole)]
        pieces = [(whole[start:end].strip(), bool(n % 2)) for n, (start, end) in enumerate(pairwise(bounds))]
        shown = [(text if kept else _shortened(text), kept) for text, kept in pieces if text]
        (cuts if chosen else lacking).append(Cut(version.report, shown, bool(chosen)))
        if len(cuts) == PREVIEWED:
            break
    return cuts + lacking[:1]


def last_cut(study: Study) -> Job | None:
    return study.jobs.filter(key=f"texts {TextVersion.Cause.SECTIONS}").order_by("pk").last()
