from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.studies import Study


class Guideline(models.Model):
    """One version of a study's guideline, in Markdown: a general part and a part for each task."""

    class EarlierAnswers(models.TextChoices):
        KEEP = "keep", "Keep them"
        PILOT = "pilot", "Retire them as a pilot"
        REREAD = "reread", "Have them read again, blind"

    study = models.ForeignKey(Study, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    general = models.TextField(blank=True)
    by_task = models.JSONField(default=dict)
    summary = models.CharField(max_length=500, blank=True)
    # Empty for a change of wording alone.
    changed_tasks = models.JSONField(default=list)
    earlier_answers = models.CharField(max_length=6, choices=EarlierAnswers, default=EarlierAnswers.KEEP)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_guideline_per_version")]
