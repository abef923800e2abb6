from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.reports import TextVersion
from annotation.models.studies import Study


class SuggestionSource(models.Model):
    """A model version, the study's rules, a language model's prompt, or an outside model."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="suggestion_sources")
    name = models.CharField(max_length=100)
    # Whether it answers elsewhere, and so is known here only by its stored suggestions.
    outside = models.BooleanField(default=False)
    # Whether it is an outside model that the study itself asks, by a prompt.
    prompted = models.BooleanField(default=False, db_default=False)
    active = models.BooleanField(default=False)
    # When it last became the active source. Readers get the latest such source that covers a report.
    activated_at = models.DateTimeField(null=True)
    # When its suggestions stopped being shown at all, as when a lead turns the rules off.
    retired_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_source_per_name"),
            models.UniqueConstraint(fields=["study"], condition=Q(active=True), name="one_active_source"),
        ]

    @property
    def address(self) -> str:
        """A name that is fit for a URL or a webhook, since an outside model's own is free text."""
        return f"outside-{self.pk}" if self.outside and not self.prompted else self.name


class Suggestion(models.Model):
    """A pre-annotation. It never changes, since an annotation may point at it as what its reader saw."""

    source = models.ForeignKey(SuggestionSource, models.CASCADE, related_name="suggestions")
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="suggestions", db_index=False)
    # Task key to label code, readable without unpacking the highlights.
    labels = models.JSONField()
    packed = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["text_version", "source"], name="one_suggestion_per_source")
        ]
