from django.db import models
from django.utils import timezone

from annotation.models.rounds import Round
from annotation.models.studies import Study
from annotation.models.suggestions import SuggestionSource


class ModelReading(models.Model):
    """What came of comparing a round's first reading with a model's. It is never an annotation."""

    class Outcome(models.TextChoices):
        STOOD = "stood", "The model agreed, and no second person was asked"
        CHECKED = "checked", "The model agreed, and a second person was asked as a random check"
        CORRECTED = "corrected", "The model agreed, but the reader then changed an answer"
        DIFFERED = "differed", "The model disagreed"
        UNSURE = "unsure", "The reader was unsure"
        UNANSWERED = "unanswered", "The model left a question unanswered"

    study = models.ForeignKey(Study, models.CASCADE, related_name="model_readings", db_index=False)
    round = models.OneToOneField(Round, models.CASCADE, related_name="model_reading")
    source = models.ForeignKey(SuggestionSource, models.SET_NULL, null=True, related_name="+")
    outcome = models.CharField(max_length=10, choices=Outcome)
    # The study's share of checks at the time, by which a check is weighed.
    check_percent = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["study", "outcome"], name="model_readings_by_outcome")]
