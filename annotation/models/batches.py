from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.reports import Report
from annotation.models.studies import MAX_READERS, Study, SuggestionPolicy


class Batch(models.Model):
    class Kind(models.TextChoices):
        READING = "reading"
        CALIBRATION = "calibration"
        GOLD = "gold", "Hidden gold"
        REPEAT = "repeat", "Hidden repeats"

    class Method(models.TextChoices):
        IMPORT = "import", "A whole import"
        RANDOM = "random", "At random"
        STRATIFIED = "stratified", "Stratified by a column"
        ENRICHED = "enriched", "Enriched, with controls"
        ACTIVE = "active", "Where the model is least sure"
        CHOSEN = "chosen", "Chosen, not sampled"

    class Collects(models.TextChoices):
        REST_REPORTS = "rest"
        IMPORTED_READINGS = "readings"

    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=11, choices=Kind, default=Kind.READING)
    method = models.CharField(max_length=10, choices=Method)
    # Set on a batch that goes on growing, so that it is found again whatever a lead has named it.
    collects = models.CharField(max_length=8, choices=Collects, blank=True, default="", db_default="")
    # What it was drawn from and how: enough to weigh its items and to describe the draw in a paper.
    frame = models.JSONField(default=dict, blank=True)
    readers = models.PositiveSmallIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(MAX_READERS)]
    )
    # The rest get one reader.
    double_read_percent = models.FloatField(
        default=100, validators=[MinValueValidator(0), MaxValueValidator(100)]
    )
    # User ids; empty admits every annotator.
    allowed_readers = models.JSONField(default=list, blank=True)
    # Blank follows the study.
    suggestion_policy = models.CharField(max_length=4, choices=SuggestionPolicy, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class BatchItem(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="batch_items")
    stratum = models.CharField(max_length=200, blank=True)
    # Of being drawn from the frame; null where the batch is not a probability sample.
    probability = models.FloatField(null=True)
    returned_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["batch", "report"], name="one_item_per_report"),
            models.CheckConstraint(
                condition=Q(probability__isnull=True) | Q(probability__gt=0, probability__lte=1),
                name="item_probability_is_a_probability",
            ),
        ]
