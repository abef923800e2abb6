from collections.abc import Iterable

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.reports import Report
from annotation.models.studies import Study, Task


class Adjudication(models.Model):
    """A decision on some of a report's tasks that stands above the readers' answers."""

    class Kind(models.TextChoices):
        RULING = "ruling"
        IMPORTED = "imported"
        REOPENED = "reopened"
        SECOND_LOOK = "second_look", "Sent for a second look"

    report = models.ForeignKey(Report, models.CASCADE, related_name="adjudications")
    kind = models.CharField(max_length=11, choices=Kind)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="adjudications")
    note = models.TextField(blank=True)
    report_revision = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)


class Ruling(models.Model):
    adjudication = models.ForeignKey(Adjudication, models.CASCADE, related_name="rulings", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="rulings")
    # Blank where the task is reopened.
    label = models.TextField(blank=True)
    # Made under a guideline whose answers have been retired, or a second look that was called off.
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["adjudication", "task"], name="one_ruling_per_task")]


class FinalLabel(models.Model):
    """A study's answer for a task, written only by `reading.finals.settle`. Replaced ones stay as history."""

    class Source(models.TextChoices):
        AGREED = "agreed"
        ADJUDICATED = "adjudicated"
        SINGLE = "single"
        IMPORTED = "imported"
        WITH_MODEL = "with_model", "Agreed with a model"

    report = models.ForeignKey(Report, models.CASCADE, related_name="final_labels")
    task = models.ForeignKey(Task, models.CASCADE, related_name="final_labels", db_index=False)
    label = models.TextField()
    source = models.CharField(max_length=11, choices=Source)
    current = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["report", "task"], condition=Q(current=True), name="one_current_final_label"
            )
        ]
        indexes = [models.Index(fields=["task", "label", "report"], name="reports_by_label")]


class Dispute(models.Model):
    """A report's place in the adjudicators' queue. It exists while any of its tasks is disputed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="disputes", db_index=False)
    report = models.OneToOneField(Report, models.CASCADE, related_name="dispute")
    # The widest distance between two answers: in steps on an ordinal task, and 1 on any other.
    gap = models.PositiveSmallIntegerField()
    # User ids of readers, as ",3,7,". They let the queue pass over an adjudicator's own reports quickly.
    readers = models.TextField(default="", db_default="")
    holder = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    lease_ends_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["study", "-gap", "id"], name="widest_disputes_first"),
            models.Index(fields=["holder", "study"], condition=Q(holder__isnull=False), name="held_disputes"),
        ]

    @staticmethod
    def naming(user_ids: Iterable[int]) -> str:
        """The value of `readers` for these people."""
        return f",{','.join(map(str, sorted(user_ids)))},"


class DisputedTask(models.Model):
    class Kind(models.TextChoices):
        DISAGREEMENT = "disagreement", "Readers disagree"
        UNSURE = "unsure", "A reader is unsure"
        REOPENED = "reopened", "Reopened"
        SECOND_LOOK = "second_look", "Second look"
        CALIBRATION = "calibration", "Calibration"
        FOLLOWS = "follows", "Follows from another answer"

    dispute = models.ForeignKey(Dispute, models.CASCADE, related_name="tasks", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="disputes", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dispute", "task"], name="one_dispute_per_task")]
        indexes = [models.Index(fields=["task", "kind", "dispute"], name="disputes_by_kind")]
