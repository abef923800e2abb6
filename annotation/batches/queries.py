from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from annotation.core.counts import reports_by_state
from annotation.core.errors import NotFound
from annotation.jobs.queries import text_jobs
from annotation.models import Answer, Batch, FinalLabel, Import, Job, Report, Study, Tally, TextVersion


def batch_numbered(study: Study, number: int) -> Batch:
    batch = study.batches.filter(pk=number).first()
    if batch is None:
        raise NotFound("This study has no such batch.")
    return batch


def pool(study: Study) -> QuerySet[Report]:
    return study.reports.filter(state=Report.State.POOL)


def drawable(study: Study, *, without_duplicates: bool, with_sections: bool) -> QuerySet[Report]:
    """The part of the pool from which a sample is drawn."""
    reports = pool(study)
    if without_duplicates:
        reports = reports.filter(likeness__repeats__isnull=True)
    if with_sections:
        cut = TextVersion.objects.filter(report=OuterRef("pk"), current=True).exclude(sections=[])
        reports = reports.filter(Exists(cut))
    return reports


def pool_size(study: Study) -> int:
    return reports_by_state(study)[Report.State.POOL]


def pool_is_changing(study: Study) -> bool:
    importing = study.imports.filter(kind=Import.Kind.REPORTS, job__state__in=Job.UNFINISHED)
    return importing.exists() or text_jobs(study).filter(state__in=Job.UNFINISHED).exists()


def stratifying_columns(study: Study) -> list[str]:
    """The metadata columns that can stratify a draw, judged from the oldest and newest reports."""
    metadata = pool(study).values_list("metadata", flat=True)
    sampled = [*metadata.order_by("pk")[:500], *metadata.order_by("-pk")[:500]]
    return sorted({"split", "year"}.union(*sampled))


@dataclass
class BatchProgress:
    reports: int = 0
    returned: int = 0
    readings_done: int = 0
    readings_left: int = 0

    @property
    def readings(self) -> int:
        return self.readings_done + self.readings_left


def progress_of(batches: list[Batch]) -> dict[int, BatchProgress]:
    progress = {batch.pk: BatchProgress() for batch in batches}
    tallies = Tally.objects.filter(kind__in=[Tally.Kind.ITEMS, Tally.Kind.SEATS], owner__in=progress)
    fields = {"kept": "reports", "returned": "returned", "done": "readings_done", "left": "readings_left"}
    for pk, key, count in tallies.values_list("owner", "key", "count"):
        setattr(progress[pk], fields[key], count)
    return progress


def matches_with_finals(batch: Batch) -> list[tuple[str, int, int]]:
    """For each reader: their name, their answers in the batch that have a final label, and how many match."""
    final = FinalLabel.objects.filter(
        report=OuterRef("annotation__report"), task=OuterRef("task"), current=True
    )
    answers = Answer.objects.filter(annotation__round__batch=batch, independent=True, retired="")
    compared = answers.annotate(final=Subquery(final.values("label"))).filter(final__isnull=False)
    alike = compared.values_list("annotation__annotator__username", "task", "label", "final").annotate(
        Count("pk")
    )
    questions = {task.pk: task.question for task in batch.study.scheme.values()}
    given, same = Counter[str](), Counter[str]()
    for name, task_id, label, final_label, count in alike:
        given[name] += count
        same[name] += count * questions[task_id].agree(label, final_label)
    return [(name, given[name], same[name]) for name in sorted(given)]
