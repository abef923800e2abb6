from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.studies import Study


class AuditEvent(models.Model):
    """Who did what, and when. It holds ids and counts only, so it can outlive the text that it speaks of."""

    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="audit_events")
    # Null for the server's operator and its workers.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    event = models.CharField(max_length=40)
    report = models.CharField(max_length=14, blank=True)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)
