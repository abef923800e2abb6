"""Finding releases, and gathering what one says about itself."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.agreement.queries import agreement
from annotation.core.chunks import chunked
from annotation.core.downloads import ExportCounts
from annotation.core.errors import NotFound
from annotation.models import Annotation, Batch, BatchItem, Release, ReleasedReport, Report, Study
from annotation.second_reader import queries as second_reader
from annotation.stats.wording import MEASURES
from annotation.studies.queries import text_settings
from annotation.writers.release_facts import Counts, Facts


def releases_of(study: Study) -> QuerySet[Release]:
    return study.releases.select_related("job", "created_by").order_by("-pk")


def release_named(study: Study, name: str) -> Release:
    release = releases_of(study).filter(name__iexact=name).first() if name.isprintable() else None
    if release is None:
        raise NotFound("This study has no release of that name.")
    return release


def releases_holding(study: Study, report_ids: Iterable[int]) -> list[Release]:
    """The releases, finished or not, that hold any of these reports and are not yet withdrawn."""
    holding: set[int] = set()
    for chunk in chunked(report_ids):
        holding.update(ReleasedReport.objects.filter(report__in=chunk).values_list("release", flat=True))
    return list(releases_of(study).filter(pk__in=holding, withdrawn_at=None))


def reports_in(release: Release) -> QuerySet[Report]:
    return Report.objects.filter(release_items__release=release)


def described(release: Release) -> dict[str, Any]:
    """A release as the command and the REST routes print it."""
    return {
        "name": release.name,
        "state": release.state,
        "reason": release.reason or None,
        "description": release.description,
        "licence": release.licence,
        "frozen_at": release.frozen_at and release.frozen_at.isoformat(),
        "withdrawn_at": release.withdrawn_at and release.withdrawn_at.isoformat(),
        "size": release.size,
        "sha256": release.sha256 or None,
        "files": release.files,
        "counts": release.counts,
    }


def facts_of(
    study: Study, release: Release, counts: Counts, tally: ExportCounts, frozen_at: datetime
) -> Facts:
    reports = reports_in(release)
    patients = reports.values_list("patient__split").annotate(Count("patient", distinct=True))
    readings = Annotation.objects.filter(report__release_items__release=release).aggregate(
        readers=Count("annotator", distinct=True),
        readings=Count("pk"),
        imported_readings=Count("pk", filter=Q(imported=True)),
        assisted_readings=Count("pk", filter=Q(assisted=True)),
    )
    drawn = BatchItem.objects.filter(
        report__release_items__release=release, batch__kind=Batch.Kind.READING, returned_at=None
    )
    sampling = drawn.values_list("batch__method").annotate(Count("report", distinct=True))
    guideline = study.guidelines.order_by("version").values("version", "general", "by_task").last()
    return Facts(
        study=study.slug,
        title=study.title,
        name=release.name,
        frozen_at=frozen_at.isoformat(timespec="seconds"),
        description=release.description,
        licence=release.licence,
        synthetic=study.synthetic,
        contents=release.holds,
        selection=release.selection,
        tasks=[task.as_dict() for task in study.scheme.values()],
        guideline=dict(guideline) if guideline else None,
        agreement={
            key: {name: figure for name, figure in task.items() if name in ("n", "bland_altman", *MEASURES)}
            for key, task in agreement(study)["tasks"].items()
        },
        counts={
            **counts.as_dict(),
            "patients": dict(patients),
            **readings,
            "left_out": tally.causes,
        },
        method={
            "consensus": study.consensus,
            "deidentification": text_settings(study).options.mode if study.deidentify else None,
            "sections": study.sections,
            "sampling": {Batch.Method(method).label: count for method, count in sampling},
            **_second_reader(study),
        },
    )


def _second_reader(study: Study) -> dict[str, list[str]]:
    """What the card says of a model as second reader, if any label has rested on one."""
    if not (note := second_reader.agreement_note(study)):
        return {}
    found = second_reader.figures(study)
    said = f"{second_reader.saved_sentence(found)} {second_reader.error_sentence(found)}"
    return {
        "second_reader": [f"In the whole study, a model was second reader of training reports. {said}", note]
    }
