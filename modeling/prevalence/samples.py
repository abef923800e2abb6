"""A study's probability samples, and which of a sample's reports can check a model."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotation.core.errors import Invalid
from annotation.models import (
    Answer,
    Batch,
    BatchItem,
    DisputedTask,
    FinalLabel,
    Report,
    Round,
    Split,
    Study,
    SuggestionSource,
)
from annotation.questions.targets import Target
from modeling.cohorts.rows import PackedIds
from modeling.models import Classification, ModelVersion


def samples_of(study: Study) -> QuerySet[Batch]:
    """The study's prevalence samples, newest first."""
    return study.batches.filter(sample_frame__isnull=False).order_by("-pk")


def sample_numbered(study: Study, number: int) -> Batch:
    samples = list(samples_of(study))
    if found := next((batch for batch in samples if batch.pk == number), None):
        return found
    cure = f"These are: {', '.join(str(batch.pk) for batch in samples[:20])}." if samples else "Draw one."
    raise Invalid(f"Batch {number} is not one of this study's random or stratified samples. {cure}", "batch")


def most_useful(study: Study, classifications: Sequence[Classification]) -> Batch | None:
    """The sample with most final reports that are new to one of these models, whatever their labels."""
    learnt = [learnt_from(each.source) for each in classifications] or [set()]

    def usefulness(batch: Batch) -> tuple[int, int]:
        final = batch.items.filter(returned_at=None, report__state=Report.State.FINAL)
        read = set(final.values_list("report", flat=True))
        return max(len(read - reports) for reports in learnt), len(read)

    return max(samples_of(study), key=usefulness, default=None)


class Item(NamedTuple):
    stratum: str
    weight: float
    patient: int
    # Sent back unread and then taken by another batch, so that chance did not decide that it was read.
    taken_since: bool


def drawn_in(batch: Batch) -> dict[int, Item]:
    """The reports drawn in a sample, by id, including any that were returned unread."""
    elsewhere = BatchItem.objects.filter(report=OuterRef("report"), returned_at=None)
    taken = set(
        batch.items.filter(Exists(elsewhere), returned_at__isnull=False).values_list("report", flat=True)
    )
    rows = batch.items.values_list("report", "stratum", "probability", "report__patient")
    return {
        report: Item(stratum, 1 / (chance or 1), patient, report in taken)
        for report, stratum, chance, patient in rows
    }


def learnt_from(source: SuggestionSource) -> set[int]:
    versions = ModelVersion.objects.filter(source=source)
    return set(versions.values_list("labelled_reports", flat=True).first() or ())


def set_apart(source: SuggestionSource, sample: Batch | None, drawn: dict[int, Item]) -> set[int]:
    """The reports that cannot check the model, and are counted by their final label instead.

    Not those that it learnt from outside the sample after the draw. The sample already stands for them, so
    the cases that active learning or an enriched batch found would be counted twice.
    """
    learnt = learnt_from(source)
    if sample is None or source.created_at <= sample.created_at:
        return learnt
    kept = {report for report, item in drawn.items() if not item.taken_since}
    if kept.isdisjoint(learnt):
        return set()
    # A report that was still disputed at the time escaped training by being hard, so it is no fair check.
    begun = sample.items.filter(report__annotations__created_at__lte=source.created_at)
    return kept & {
        *learnt,
        *begun.exclude(report__patient__split=Split.TEST).values_list("report", flat=True),
    }


def least_trained(
    classifications: Sequence[Classification], sample: Batch | None, drawn: dict[int, Item]
) -> Classification | None:
    """The model that learnt from least of the sample. The choice uses no label, so it favours no result."""

    def tainted(classification: Classification) -> tuple[int, bool]:
        source = classification.source
        later = sample is not None and source.created_at > sample.created_at
        return len(drawn.keys() & learnt_from(source)), later

    return min(classifications, key=tainted, default=None)


class Pending(NamedTuple):
    """A task that awaits a ruling: the labels that people gave it, and those that the ruling may give."""

    given: list[str]
    possible: Collection[str]


def awaiting_ruling(batch: Batch, target: Target) -> dict[int, Pending]:
    """The tasks that await a ruling, by report id. A reopened label counts as it stood."""
    task = batch.study.scheme[target.question.key]
    disputed = DisputedTask.objects.filter(task=task, dispute__report__batch_items__batch=batch)
    kinds = dict(disputed.values_list("dispute__report", "kind"))
    reports = disputed.values("dispute__report")
    given: dict[int, list[str]] = {report: [] for report in kinds}
    answers = Answer.objects.filter(
        annotation__report__in=reports,
        annotation__round__kind__in=Round.DECIDING,
        task=task,
        independent=True,
        retired="",
    )
    for report, label in answers.values_list("annotation__report", "label"):
        given.setdefault(report, []).append(target.code_in(label))
    finals = FinalLabel.objects.filter(report__in=reports, task=task).order_by("pk")
    for report, label in finals.values_list("report", "label"):
        if kinds.get(report) in (DisputedTask.Kind.REOPENED, DisputedTask.Kind.SECOND_LOOK):
            given[report] = [target.code_in(label)]
    labels = {report: given[report] or list(target.names) for report in kinds}
    return {
        report: Pending(
            labels[report], labels[report] if kind == DisputedTask.Kind.DISAGREEMENT else target.names
        )
        for report, kind in kinds.items()
    }


def frame_of(sample: Batch) -> PackedIds:
    return PackedIds(sample.sample_frame.first_report, sample.sample_frame.members)
