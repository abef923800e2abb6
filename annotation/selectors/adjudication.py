"""The adjudicators' queue."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import blindness
from annotation.models import (
    Annotation,
    BatchItem,
    Dispute,
    DisputedTask,
    Revision,
    Round,
    Study,
    TextVersion,
    User,
)

# A place in the queue, as `place_of` writes it.
PLACE = r"^\d{1,4}-\d{1,18}$"


@dataclass(frozen=True)
class AnonymousReading:
    reader: str
    answers: dict[str, str]
    unsure: bool
    note: str
    marks: list[dict[str, Any]]
    text_version_id: int

    def marks_in(self, text: TextVersion) -> list[dict[str, Any]]:
        """Marks made on another version of the text would point at the wrong words."""
        return self.marks if self.text_version_id == text.pk else []


def read_by(user_id: int, report: str = "pk") -> Q:
    """Matches the rows whose report this person has read, in a round of any kind."""
    return Q(Exists(Annotation.objects.filter(report=OuterRef(report), annotator=user_id)))


def open_to(user: User, study: Study) -> QuerySet[Dispute]:
    """The disputes that this adjudicator may take now, the widest gaps first."""
    disputes = study.disputes.filter(Q(holder=None) | Q(holder=user) | Q(lease_ends_at__lt=timezone.now()))
    if not study.readers_may_adjudicate:
        disputes = disputes.exclude(read_by(user.pk, "report"))
    return disputes.exclude(blindness.blind_to(user, study, "report")).order_by("-gap", "pk")


def narrowed(
    disputes: QuerySet[Dispute], *, task: str = "", kind: str = "", batch: int | None = None
) -> QuerySet[Dispute]:
    tasks = {name: value for name, value in (("task__key", task), ("kind", kind)) if value}
    if tasks:
        disputes = disputes.filter(Exists(DisputedTask.objects.filter(dispute=OuterRef("pk"), **tasks)))
    if batch:
        items = BatchItem.objects.filter(report=OuterRef("report"), batch=batch, returned_at=None)
        disputes = disputes.filter(Exists(items))
    return disputes


def place_of(dispute: Dispute) -> str:
    return f"{dispute.gap}-{dispute.pk}"


def after(disputes: QuerySet[Dispute], place: str) -> QuerySet[Dispute]:
    gap, dispute_id = map(int, place.split("-"))
    return disputes.filter(Q(gap__lt=gap) | Q(gap=gap, pk__gt=dispute_id))


def disputed_keys(study: Study, dispute: Dispute) -> list[str]:
    task_ids = {disputed.task_id for disputed in dispute.tasks.all()}
    return [key for key, task in study.scheme.items() if task.pk in task_ids]


def anonymous_readings(study: Study, report_ids: list[int]) -> dict[int, list[AnonymousReading]]:
    """Each report's standing readings, as "Reader A" and so on: an adjudicator weighs answers, not people."""
    keys = {task.pk: key for key, task in study.scheme.items()}
    revisions = (
        Revision.objects.filter(annotation__report__in=report_ids, current=True)
        .exclude(annotation__round__kind__in=[Round.Kind.GOLD, Round.Kind.REPEAT])
        .select_related("annotation__round")
        .prefetch_related("annotation__answers")
        .order_by("annotation")
    )
    by_report: dict[int, list[Revision]] = {pk: [] for pk in report_ids}
    for revision in revisions:
        by_report[revision.annotation.report_id].append(revision)

    readings: dict[int, list[AnonymousReading]] = {pk: [] for pk in report_ids}
    for report_id, all_revisions in by_report.items():
        deciding = [r for r in all_revisions if r.annotation.round.kind in Round.DECIDING]
        letters: dict[int, str] = {}
        for revision in deciding or all_revisions:
            standing = [a for a in revision.annotation.answers.all() if a.current and not a.retired]
            if standing:
                letter = letters.setdefault(revision.annotation.annotator_id, reader_letter(len(letters)))
                readings[report_id].append(
                    AnonymousReading(
                        reader=f"Reader {letter}",
                        answers={keys[answer.task_id]: answer.label for answer in standing},
                        unsure=revision.unsure,
                        note=revision.note,
                        marks=revision.marks,
                        text_version_id=revision.text_version_id,
                    )
                )
    return readings


def reader_letter(index: int) -> str:
    repeats, position = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[position] * (repeats + 1)
