import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.studies import Study

LONGEST_URL = 2000


def new_token() -> str:
    return secrets.token_hex(16)


class Webhook(models.Model):
    """An address that is told of a study's events."""

    class Event(models.TextChoices):
        JOB = "job.finished"
        BATCH = "batch.finished"
        MODEL = "model.activated"
        RELEASE = "release.frozen"

    study = models.ForeignKey(Study, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=LONGEST_URL)
    events = models.JSONField()
    # The signing secret is a keyed hash of this, so the database alone does not give it.
    salt = models.CharField(max_length=32, default=new_token)
    # False once the receiver has answered 410 Gone.
    active = models.BooleanField(default=True)
    # By batch id, its counts when it was last seen to be finished.
    finished_batches = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)


class WebhookMessage(models.Model):
    """One event on its way to one webhook, with the log of its attempts."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="messages")
    # The `webhook-id` of every attempt.
    public_id = models.CharField(max_length=32, default=new_token)
    event = models.CharField(max_length=40)
    # Ids and counts, and never text.
    data = models.JSONField()
    state = models.CharField(max_length=9, choices=State, default=State.PENDING)
    # [{"at", "status", "error"}]
    attempts = models.JSONField(default=list)
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(state="pending"), name="pending_messages")]
