from django.db import models
from django.utils import timezone

from annotation.models import Job, Study, User


class Experiment(models.Model):
    """A rerun of a published study. Its models are thrown away; only figures are kept."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="experiments")
    name = models.CharField(max_length=20)
    options = models.JSONField(default=dict)
    rules = models.JSONField(default=dict)
    # Pairs of a text version id and its final labels, frozen so that every cell sees the same. Emptied when
    # the experiment ends, or when one of these patients withdraws.
    labels = models.JSONField(default=list)
    labelled_reports = models.PositiveIntegerField()
    last_report = models.PositiveBigIntegerField()
    # The job that combines the cells' results.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="combined_experiments")
    # `ml.experiments.shapes.Outcome`.
    outcome = models.JSONField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    @property
    def title(self) -> str:
        # It needs numpy, which would slow the start of every command.
        from modeling.ml.experiments.plan import EXPERIMENTS

        return EXPERIMENTS[self.name]


class ExperimentCell(models.Model):
    """A piece of an experiment that one worker does alone. A crash loses only the cells in hand."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="cells")
    plan = models.JSONField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="experiment_cells")
    done = models.BooleanField(default=False)
    # Dropped once the results have been combined.
    result = models.JSONField(null=True)
