from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.reports import Original, Report, TextVersion
from annotation.models.studies import Study


class Leak(models.Model):
    """A report of an identifier that de-identification missed. The report is hidden while it is open."""

    class Outcome(models.TextChoices):
        OPEN = "open"
        MENDED = "mended", "Fixed"
        DISMISSED = "dismissed"

    study = models.ForeignKey(Study, models.CASCADE, related_name="leaks", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="leaks")
    # What the reporter was reading, which after a correction need not be the current text.
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="+")
    # Null where the de-identifier failed on the report.
    reporter = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # A note may quote the identifier, so it is encrypted, and erased when the leak is closed.
    sealed_note = models.BinaryField(null=True)
    outcome = models.CharField(max_length=9, choices=Outcome, default=Outcome.OPEN)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(outcome="open") | Q(sealed_note__isnull=True), name="closed_leak_has_no_note"
            )
        ]
        indexes = [models.Index(fields=["study", "outcome", "id"], name="leaks_by_outcome")]


class SpanEdits(models.Model):
    """Where a lead overruled the de-identifier on one original. It holds offsets, never text."""

    original = models.OneToOneField(Original, models.CASCADE, related_name="span_edits")
    # [start, end, type]: what the de-identifier last found by itself, and what the lead added.
    found = models.JSONField()
    added = models.JSONField(default=list)
    # [start, end]: what the lead put back.
    restored = models.JSONField(default=list)


class DeidAudit(models.Model):
    """A simple random sample of reports, in which a lead checks the de-identifier's work."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="deid_audits")
    # How many reports it was drawn from.
    frame = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)


class DeidAuditItem(models.Model):
    audit = models.ForeignKey(DeidAudit, models.CASCADE, related_name="items", db_index=False)
    original = models.ForeignKey(Original, models.CASCADE, related_name="audit_items")
    # [start, end, type] as of the draw, so that what the audit teaches cannot improve its own result.
    found = models.JSONField()
    # Null until checked. Then word counts: {"identifiers", "caught"} by class, and "removed".
    counts = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "original"], name="one_draw_per_original")]
