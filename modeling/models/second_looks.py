from django.db import models
from django.utils import timezone

from annotation.models import FinalLabel, Report, Ruling, Study, Task, User

MAX_SIZE = 1000
DEFAULT_SIZE = 50
DEFAULT_CONTROL_PERCENT = 10
MAX_CONTROL_PERCENT = 50


class LabelCheck(models.Model):
    """One ranking of the train split's final labels by out-of-fold predictions."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="label_checks")
    labels_ranked = models.PositiveIntegerField()
    # Those of them for which the model preferred another label.
    labels_doubted = models.PositiveIntegerField()
    seed = models.PositiveBigIntegerField()
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class SecondLook(models.Model):
    """A final label sent back to the adjudicators because a model doubts it, or as a random control."""

    label_check = models.ForeignKey(LabelCheck, models.CASCADE, related_name="looks")
    report = models.ForeignKey(Report, models.CASCADE, related_name="second_looks")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    reopening = models.OneToOneField(Ruling, models.CASCADE, related_name="+")
    # The final label as it stood.
    label = models.CharField(max_length=40)
    source = models.CharField(max_length=11, choices=FinalLabel.Source)
    # From models that never saw the patient: the likeliest label, and the probability of the final one.
    predicted = models.CharField(max_length=40)
    probability = models.FloatField()
    # Drawn at random, so that being sent says less, and to show how often an unsuspected label changes.
    control = models.BooleanField(default=False)
