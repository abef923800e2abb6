from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.studies import Study
from annotation.models.triggers import Never


class AuditChain(models.Model):
    """The number of events in an audit trail. Writers lock this row to append in turn."""

    INSTALLATION = 0

    # A study's id, or INSTALLATION.
    id = models.BigIntegerField(primary_key=True)
    length = models.PositiveBigIntegerField()


class AuditEvent(models.Model):
    """Who did what, and when. It holds ids and counts only, so it can outlive the text that it speaks of."""

    # Null in the installation's own trail, of accounts, logins, keys and backups.
    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="audit_events", db_index=False)
    # From 1 in each trail, with no gap.
    number = models.PositiveBigIntegerField()
    # Null for the server's operator and its workers.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # Kept here, under the hash, so that renaming an account cannot move its deeds to another.
    actor_name = models.CharField(max_length=150, blank=True)
    event = models.CharField(max_length=40)
    report = models.CharField(max_length=14, blank=True)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)
    hash = models.CharField(max_length=32)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="one_event_per_number"),
            models.UniqueConstraint(
                fields=["number"], condition=Q(study__isnull=True), name="one_installation_event_per_number"
            ),
            Never(operation="UPDATE", name="audit_events_are_never_changed"),
            Never(operation="DELETE", name="audit_events_are_never_deleted"),
        ]
        indexes = [
            models.Index(fields=["study", "event", "number"], name="audit_by_event"),
            models.Index(fields=["study", "actor_name", "number"], name="audit_by_actor"),
            models.Index(fields=["study", "report", "number"], name="audit_by_report"),
        ]


class AuditedReports(models.Model):
    """Some of the reports that an event showed to its actor. See `audit.report_index`."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="+", db_index=False)
    # The event's number in the study's trail.
    number = models.PositiveBigIntegerField()
    block = models.BigIntegerField()
    bits = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["study", "block"], name="audited_reports_by_block")]
