from django.db import models
from django.utils import timezone

from annotation.models import Batch, Job, Study, User
from modeling.models.versions import ModelVersion

MAX_SIZE = 2000
DEFAULT_SIZE = 50
DEFAULT_RANDOM_PERCENT = 30
MAX_RANDOM_PERCENT = 90


class ActiveDraw(models.Model):
    """Train reports that a model was least sure of, with their random share of dev and test reports."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="active_draws")
    # Null where the whole of a tiny draw was random. Its frame says how the choice was made.
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="+")
    chosen = models.PositiveIntegerField()
    # The probability sample that the random reports joined. One sample grows over many draws.
    sample = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="+")
    random = models.PositiveIntegerField()
    # Null where no version was fit to choose. The batch's frame then names the model, if there was one.
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    standing = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class StandingQueue(models.Model):
    """Active learning that draws again as readers finish its last draw. Change it under the study's lock."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="standing_queue")
    running = models.BooleanField(default=False)
    size = models.PositiveIntegerField(default=DEFAULT_SIZE)
    random_percent = models.PositiveSmallIntegerField(default=DEFAULT_RANDOM_PERCENT)
    # The settings of its batches, as `annotation.batches.services.SETTINGS` names them.
    batch_settings = models.JSONField(default=dict)
    # Reports that it may still draw; null for no limit.
    budget = models.PositiveIntegerField(null=True)
    # Why it last stopped by itself.
    stopped_because = models.TextField(blank=True)
    # Its latest draw since it was started.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    @classmethod
    def of(cls, study: Study) -> "StandingQueue":
        """The study's standing queue, unsaved if it has none yet."""
        return cls.objects.filter(study=study).first() or cls(study=study)
