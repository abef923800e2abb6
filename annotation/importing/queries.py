from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.formats.record import Skipped
from annotation.models import Answer, Import, Report, Revision, Study, TextVersion, Upload
from annotation.models.imports import unseal


def skipped_rows(import_: Import) -> Iterator[Skipped]:
    chunks = import_.chunks.exclude(sealed_skipped=None).order_by("pk")
    for pk in list(chunks.values_list("pk", flat=True)):
        for sealed in chunks.filter(pk=pk).values_list("sealed_skipped", flat=True):
            yield from (Skipped(*row) for row in unseal(sealed or b""))


def unfinished_imports(study: Study) -> QuerySet[Import]:
    """The imports that are running, or whose upload waits for a lead."""
    under_way = Q(state__in=(Import.State.RUNNING, Import.State.UNDOING))
    waiting = Exists(Upload.objects.filter(of=OuterRef("pk")))
    return study.imports.filter(under_way | waiting).order_by("pk")


def near_duplicates(study: Study) -> QuerySet[Report]:
    """The later report of each pair. `report.likeness.repeats` is the earlier."""
    return study.reports.filter(likeness__repeats__isnull=False)


def answered_before_correction(study: Study) -> QuerySet[Report]:
    """Reports with a standing answer that was given on text which the source has since corrected."""
    standing = Answer.objects.filter(annotation=OuterRef("annotation"), current=True, retired="")
    outdated = Revision.objects.filter(
        Exists(standing), current=True, text_version__current=False, annotation__study=study
    )
    corrections = TextVersion.objects.filter(
        report=OuterRef("annotation__report"),
        cause=TextVersion.Cause.CORRECTION,
        number__gt=OuterRef("text_version__number"),
    )
    return study.reports.filter(pk__in=outdated.filter(Exists(corrections)).values("annotation__report"))
