from functools import cached_property

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.guidelines import Guideline
from annotation.models.reports import Report, TextVersion
from annotation.models.rounds import Assignment, Round
from annotation.models.studies import Study, Task
from annotation.models.suggestions import Suggestion


class Annotation(models.Model):
    """One annotator's reading in one round, with the conditions under which it was first given."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="annotation")
    study = models.ForeignKey(Study, models.CASCADE, related_name="annotations", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="annotations")
    round = models.ForeignKey(Round, models.CASCADE, related_name="annotations", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="annotations", db_index=False)
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="annotations")
    guideline = models.ForeignKey(Guideline, models.CASCADE, null=True, related_name="annotations")
    seconds = models.FloatField(null=True)
    # An imported reading can be assisted with no suggestion of ours to point at.
    assisted = models.BooleanField(default=False)
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="annotations")
    imported = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "annotator"], name="one_reading_per_person")]
        indexes = [
            models.Index(fields=["study", "annotator", "id"], name="annotations_by_reader"),
            models.Index(fields=["annotator", "report"], name="reports_by_reader"),
        ]

    @cached_property
    def standing(self) -> tuple["Revision", list["Answer"]]:
        """The current revision and its answers. Storing a revision sets this."""
        return self.revisions.get(current=True), list(self.answers.filter(current=True))


class Revision(models.Model):
    """An annotation as first given, or as corrected. Its answers are the `Answer` rows of its number."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField(default=1)
    current = models.BooleanField(default=True)
    unsure = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # [{"task", "start", "end"}], pointing into this revision's text version.
    marks = models.JSONField(default=list)
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="revisions")
    guideline = models.ForeignKey(Guideline, models.CASCADE, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotation", "number"], name="one_revision_per_number")
        ]


class Answer(models.Model):
    class Retired(models.TextChoices):
        PILOT = "pilot", "Retired as a pilot"
        REREAD = "reread", "Replaced by a re-read"
        LEFT = "left", "Retired when the reader left"

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="answers", db_index=False)
    revision = models.PositiveIntegerField(default=1)
    task = models.ForeignKey(Task, models.CASCADE, related_name="answers")
    # As the question's `encode` gave it. A question that did not apply has no row.
    label = models.TextField()
    # The reader's latest answer, from which final labels come.
    current = models.BooleanField(default=True)
    # Their latest answer before any exposure, from which agreement comes.
    independent = models.BooleanField(default=True)
    retired = models.CharField(max_length=6, choices=Retired, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotation", "task", "revision"], name="one_answer_per_revision")
        ]


class Exposure(models.Model):
    """A person saw a report's answers, final labels or suggestions outside their own reading of it."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="exposures", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="exposures")
    first_at = models.DateTimeField(default=timezone.now)
    last_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "user"], name="one_exposure_per_person")]


class Exclusion(models.Model):
    class Reason(models.TextChoices):
        WRONG_EXAM = "wrong_exam", "Wrong exam"
        REPEATED = "repeated_note", "Repeated note"
        UNREADABLE = "unreadable", "Unreadable"
        OTHER = "other", "Another reason"

    report = models.ForeignKey(Report, models.CASCADE, related_name="exclusions")
    reason = models.CharField(max_length=13, choices=Reason)
    note = models.TextField(blank=True)
    excluded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    lifted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["report"], condition=Q(lifted_at__isnull=True), name="one_standing_exclusion"
            )
        ]
