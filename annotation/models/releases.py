from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.jobs import Job
from annotation.models.reports import Report
from annotation.models.studies import Study
from annotation.writers.shapes import Contents


class Release(models.Model):
    """A frozen export. A withdrawn one keeps its row and checksums, so that citations can be traced."""

    class Reason(models.TextChoices):
        LEAK = "leak", "A leak was reported in one of its reports"
        PATIENT = "patient", "One of its patients withdrew from the study"
        ERASED = "erased", "Some of its reports were erased"
        LEAD = "lead", "A lead withdrew it"

    study = models.ForeignKey(Study, models.CASCADE, related_name="releases", db_index=False)
    name = models.CharField(max_length=60)
    description = models.TextField(blank=True)
    licence = models.CharField(max_length=200, blank=True)
    # The fields of a `Selection` and of a `Contents`.
    selection = models.JSONField()
    contents = models.JSONField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    frozen_at = models.DateTimeField(null=True)
    # The zip's name in storage. Blank until it is frozen, and again once it is withdrawn.
    archive = models.CharField(max_length=200, blank=True)
    size = models.PositiveBigIntegerField(null=True)
    sha256 = models.CharField(max_length=64, blank=True)
    # [{"name", "size", "sha256"}]
    files = models.JSONField(default=list)
    counts = models.JSONField(default=dict)
    card = models.TextField(blank=True)

    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_for = models.CharField(max_length=7, choices=Reason, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("study", Lower("name"), name="one_release_per_name"),
            models.CheckConstraint(
                condition=Q(withdrawn_at__isnull=True, withdrawn_for="")
                | Q(withdrawn_at__isnull=False) & ~Q(withdrawn_for=""),
                name="withdrawal_has_a_reason",
            ),
        ]

    @property
    def state(self) -> str:
        if self.frozen_at:
            return "withdrawn" if self.withdrawn_at else "ready"
        return "building" if self.job and not self.job.finished else "failed"

    @property
    def reason(self) -> str:
        """Why it was withdrawn or could not be made."""
        if self.withdrawn_at:
            return f"{self.get_withdrawn_for_display()}."
        return (self.job and self.job.error) or ("It was cancelled." if self.state == "failed" else "")

    @property
    def holds(self) -> Contents:
        return Contents(**self.contents | {"metadata": tuple(self.contents["metadata"])})

    @property
    def reports(self) -> int:
        return int(sum(self.counts.get("reports", {}).values()))


class ReleasedReport(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="items", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="release_items")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "report"], name="one_release_item_per_report")
        ]
