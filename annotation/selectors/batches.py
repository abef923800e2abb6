from dataclasses import dataclass

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery

from annotation.models import Answer, Assignment, Batch, FinalLabel, Report, Study
from annotation.refusals import NotFound

State = Assignment.State


def batch_numbered(study: Study, number: int) -> Batch:
    batch = study.batches.filter(pk=number).first()
    if batch is None:
        raise NotFound("This study has no such batch.")
    return batch


def pool(study: Study) -> QuerySet[Report]:
    return study.reports.filter(state=Report.State.POOL)


def stratifying_columns(study: Study) -> list[str]:
    """Judged by both ends of the pool, since the reports of one import share their columns."""
    metadata = pool(study).values_list("metadata", flat=True)
    sampled = [*metadata.order_by("pk")[:500], *metadata.order_by("-pk")[:500]]
    return sorted({"split", "year"}.union(*sampled))


@dataclass
class Progress:
    reports: int = 0
    returned: int = 0
    readings_done: int = 0
    readings_left: int = 0

    @property
    def readings(self) -> int:
        return self.readings_done + self.readings_left


def progress_of(batches: list[Batch]) -> dict[int, Progress]:
    progress = {batch.pk: Progress() for batch in batches}
    items = Batch.objects.filter(pk__in=progress).values_list("pk")
    for pk, drawn, returned in items.annotate(Count("items"), Count("items__returned_at")):
        progress[pk].reports, progress[pk].returned = drawn - returned, returned
    seats = Assignment.objects.filter(round__batch__in=progress).values_list("round__batch")
    for pk, done, left in seats.annotate(
        done=Count("pk", filter=Q(state=State.DONE)),
        left=Count("pk", filter=Q(state__in=[State.OPEN, State.LEASED])),
    ):
        progress[pk].readings_done, progress[pk].readings_left = done, left
    return progress


def matches_with_finals(batch: Batch) -> list[tuple[str, int, int]]:
    """For each reader: their name, their answers in the batch that have a final label, and how many match."""
    final = FinalLabel.objects.filter(
        report=OuterRef("annotation__report"), task=OuterRef("task"), current=True
    )
    answers = (
        Answer.objects.filter(annotation__round__batch=batch, independent=True, retired="")
        .alias(final=Subquery(final.values("label")))
        .filter(final__isnull=False)
    )
    return list(
        answers.values_list("annotation__annotator__username")
        .annotate(given=Count("pk"), same=Count("pk", filter=Q(label=F("final"))))
        .order_by("annotation__annotator__username")
    )
