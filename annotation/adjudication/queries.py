"""The adjudicators' queue."""

from collections import defaultdict
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.core.bulk import among
from annotation.models import (
    Annotation,
    Answer,
    BatchItem,
    Dispute,
    DisputedTask,
    Revision,
    Round,
    Study,
    TextVersion,
    User,
)
from annotation.reading import blindness

# A place in the queue, as `place_of` writes it.
PLACE = r"^\d{1,4}-\d{1,18}$"
_FEW = 5000


@dataclass(frozen=True)
class AnonymousReading:
    letter: str
    # Stored labels, by task key.
    answers: dict[str, str]
    unsure: bool
    note: str
    marks: list[dict[str, Any]]
    text_version_id: int

    @property
    def reader(self) -> str:
        return f"Reader {self.letter}"

    def marks_in(self, text: TextVersion) -> list[dict[str, Any]]:
        """The marks made on this text version. Those from another would point at the wrong words."""
        return self.marks if self.text_version_id == text.pk else []


def read_by(user_id: int, report: str = "pk") -> Q:
    """Matches the rows whose report this person has read, in a round of any kind."""
    return Q(Exists(Annotation.objects.filter(report=OuterRef(report), annotator=user_id)))


def open_to(user: User, study: Study) -> QuerySet[Dispute]:
    """The disputes that this adjudicator may take now, the widest gaps first."""
    disputes = study.disputes.filter(Q(holder=None) | Q(holder=user) | Q(lease_ends_at__lt=timezone.now()))
    if not study.readers_may_adjudicate:
        # The first test is quick, but knows only the readers whose answers stand.
        disputes = disputes.exclude(readers__contains=Dispute.naming([user.pk])).exclude(
            read_by(user.pk, "report")
        )
    return disputes.exclude(blindness.blind_to(user, study, "report")).order_by("-gap", "pk")


def narrowed(
    study: Study, disputes: QuerySet[Dispute], *, task: str = "", kind: str = "", batch: int | None = None
) -> QuerySet[Dispute]:
    if task or kind:
        task_ids = [each.pk for key, each in study.scheme.items() if task in ("", key)]
        tasks = DisputedTask.objects.filter(task__in=task_ids, **({"kind": kind} if kind else {}))
        disputes = _matching(disputes, "pk", tasks, "dispute")
    if batch:
        items = BatchItem.objects.filter(batch=batch, returned_at=None)
        disputes = _matching(disputes, "report", items, "report")
    return disputes


def _matching(disputes: QuerySet[Dispute], field: str, rows: QuerySet[Any], column: str) -> QuerySet[Dispute]:
    """Filter the dispute queue. A few matches are listed by id, to avoid scanning the whole queue."""
    if len(few := list(rows.values_list(column, flat=True)[:_FEW])) < _FEW:
        return disputes.filter(**{f"{field}__in": among(few)})
    return disputes.filter(Exists(rows.filter(**{column: OuterRef(field)})))


def place_of(dispute: Dispute) -> str:
    return f"{dispute.gap}-{dispute.pk}"


def after(disputes: QuerySet[Dispute], place: str) -> QuerySet[Dispute]:
    gap, dispute_id = map(int, place.split("-"))
    return disputes.filter(Q(gap__lt=gap) | Q(pk__gt=dispute_id), gap__lte=gap)


def disputed_keys(study: Study, dispute: Dispute) -> list[str]:
    task_ids = {disputed.task_id for disputed in dispute.tasks.all()}
    return [key for key, task in study.scheme.items() if task.pk in task_ids]


def anonymous_readings(study: Study, report_ids: list[int]) -> dict[int, list[AnonymousReading]]:
    """Each report's standing readings, as "Reader A" and so on: an adjudicator weighs answers, not people."""
    keys = {task.pk: key for key, task in study.scheme.items()}
    standing: defaultdict[int, dict[str, str]] = defaultdict(dict)
    answers = Answer.objects.filter(annotation__report__in=report_ids, current=True, retired="")
    for annotation_id, task_id, label in answers.values_list("annotation", "task", "label"):
        standing[annotation_id][keys[task_id]] = label
    revisions = (
        Revision.objects.filter(annotation__report__in=report_ids, current=True)
        .annotate(
            report=F("annotation__report"),
            reader=F("annotation__annotator"),
            kind=F("annotation__round__kind"),
        )
        .order_by("annotation")
    )
    by_report: dict[int, list[Any]] = {pk: [] for pk in report_ids}
    for revision in revisions:
        if revision.kind not in (Round.Kind.GOLD, Round.Kind.REPEAT):
            by_report[revision.report].append(revision)

    readings: dict[int, list[AnonymousReading]] = {pk: [] for pk in report_ids}
    for report_id, all_revisions in by_report.items():
        letters: dict[int, str] = {}
        for revision in [r for r in all_revisions if r.kind in Round.DECIDING] or all_revisions:
            if revision.annotation_id in standing:
                letter = letters.setdefault(revision.reader, reader_letter(len(letters)))
                readings[report_id].append(
                    AnonymousReading(
                        letter=letter,
                        answers=standing[revision.annotation_id],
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
