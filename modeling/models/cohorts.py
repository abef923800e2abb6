from django.db import models
from django.utils import timezone

from annotation.models import Batch, Job, Study, SuggestionSource, User


class Classification(models.Model):
    """One model's predictions for every report of a study. They outlast its suggestions."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="classifications")
    source = models.ForeignKey(SuggestionSource, models.CASCADE, related_name="classifications")
    # Pairs of a task key and its label codes, in the order of the chunks' columns.
    tasks = models.JSONField()
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    # The first id of the texts that arrived after it began and are yet to be taken in.
    pending_from = models.PositiveBigIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study"], condition=models.Q(finished_at=None), name="one_unfinished_classification"
            )
        ]


class ClassificationChunk(models.Model):
    """A range of report ids that one worker classifies alone. A crash loses only the chunks in hand."""

    classification = models.ForeignKey(Classification, models.CASCADE, related_name="chunks")
    first_report = models.PositiveBigIntegerField()
    last_report = models.PositiveBigIntegerField()
    # How many reports the range held when it was planned.
    reports = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="classification_chunks")
    done = models.BooleanField(default=False)
    # An array of `cohort_rows.Layout.dtype`. A filter over a million reports reads some hundreds of these.
    rows = models.BinaryField(default=b"")


class SampleFrame(models.Model):
    """The reports that a sampled batch was drawn from. The pool moves on, so this cannot be rebuilt later."""

    batch = models.OneToOneField(Batch, models.CASCADE, primary_key=True, related_name="sample_frame")
    first_report = models.PositiveBigIntegerField()
    # A bit for each report id from the first on, compressed.
    members = models.BinaryField()
