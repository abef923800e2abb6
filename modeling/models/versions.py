from django.db import models
from django.utils import timezone

from annotation.models import Study, SuggestionSource, User
from modeling.models.embeddings import VectorFile


class ModelVersion(models.Model):
    """A stored model, or the study's rules at one time. It is active when its suggestion source is."""

    class Origin(models.TextChoices):
        ASKED = "asked", "Trained on request"
        AUTOMATIC = "automatic", "Retrained by itself"
        IMPORTED = "imported", "Imported from a bundle"
        RULES = "rules", "Phrases and starter rules"

    study = models.ForeignKey(Study, models.CASCADE, related_name="model_versions", db_index=False)
    # Rules have no number and no file, so a study's first training is always version 1.
    number = models.PositiveIntegerField(null=True)
    source = models.OneToOneField(SuggestionSource, models.CASCADE, related_name="version")
    origin = models.CharField(max_length=9, choices=Origin)
    file = models.FileField(max_length=200)
    checksum = models.CharField(max_length=64)
    # For rules, an `ml.rulebook.Rulebook`.
    rulebook = models.JSONField(null=True)
    # For a trained version, the rules that the study had when the training began.
    built_on = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The model whose labels on unlabelled train reports it also learnt from, and on how many.
    teacher = models.ForeignKey(SuggestionSource, models.SET_NULL, null=True, related_name="+")
    taught_reports = models.PositiveIntegerField(default=0)
    # `ml.results.Summary`: settings, seed, data fingerprint, library versions and the choice for each task.
    summary = models.JSONField()
    # What was done to the text that it learnt from.
    preprocessing = models.JSONField(default=dict)
    vectors = models.ForeignKey(VectorFile, models.SET_NULL, null=True, related_name="versions")
    reused_embeddings = models.BooleanField(default=False)
    # Its vocabulary came from the study's reports up to this id, outside the test split.
    last_report = models.PositiveBigIntegerField(default=0)
    # Ids of the reports whose labels it was fitted to or chosen on.
    labelled_reports = models.JSONField(default=list)
    # Why it did or did not become active when it was made.
    verdict = models.TextField(blank=True)
    learning_curve = models.JSONField(null=True)
    # An imported bundle's name and model card, as its maker wrote them.
    bundle_name = models.CharField(max_length=200, blank=True)
    card = models.TextField(blank=True)
    # The bundle last made of it, and the places in its vocabulary of the words struck out of that.
    bundle = models.FileField(max_length=200, blank=True)
    struck_words = models.JSONField(default=list)
    # When reports that it learnt from were first erased, by a withdrawal or by undoing their import.
    flagged_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_version_per_number")]

    @property
    def imported(self) -> bool:
        return self.origin == self.Origin.IMPORTED

    @property
    def is_rules(self) -> bool:
        return self.origin == self.Origin.RULES

    @property
    def trained_here(self) -> bool:
        return not (self.imported or self.is_rules)

    @property
    def title(self) -> str:
        """How a sentence names it."""
        return "the rules" if self.is_rules else f"version {self.number}"

    @property
    def shows(self) -> dict[str, str]:
        """By task key, what readers get from it: "model", "rules" or "nothing"."""
        return {key: task.get("shows", "model") for key, task in self.summary["tasks"].items()}

    @property
    def answered_by_rules(self) -> set[str]:
        """The tasks for which it gives a label but no probability: by rules, or by uncalibrated keywords."""
        unlearnt = not self.summary["corpus_reports"]
        return {key for key, task in self.summary["tasks"].items() if unlearnt or task["model"] == "rules"}

    @property
    def withheld(self) -> list[str]:
        """The tasks whose model has not earned the right to be shown to readers."""
        answered_by_rules = self.answered_by_rules
        return [key for key, shows in self.shows.items() if shows != "model" and key not in answered_by_rules]
