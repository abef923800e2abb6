from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.studies import Study


class Job(models.Model):
    """A background job. The row holds its state; a broker's message only points a worker to the row."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        QUICK = "quick"
        TRAINING = "training"
        LANGUAGE = "language"

    UNFINISHED = (State.QUEUED, State.RUNNING)
    ATTEMPTS = 3

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    title = models.CharField(max_length=200)
    # The name of its kind: see `annotation.jobs.registry`.
    handler = models.CharField(max_length=200)
    # Ids and settings only, never text.
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=8, choices=Queue, default=Queue.QUICK)
    # Asking for a job while one with the same key waits gives that one.
    key = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=9, choices=State, default=State.QUEUED)
    attempt = models.PositiveSmallIntegerField(default=0)
    # A retry raises this. `attempt` never goes back, since it is what shuts out a stale worker.
    last_attempt = models.PositiveSmallIntegerField(default=ATTEMPTS)
    sent_at = models.DateTimeField(null=True)
    lease_ends_at = models.DateTimeField(null=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(null=True)
    stage = models.CharField(max_length=200, blank=True)
    result: Any = models.JSONField(null=True)
    error = models.TextField(blank=True)
    # It failed for what it was asked, not by accident, so a retry would fail too.
    refused = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "id"], name="jobs_by_state")]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "key"],
                condition=Q(state="queued", attempt=0) & ~Q(key=""),
                name="one_waiting_job_per_key",
            )
        ]

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def duration(self) -> str:
        """How long the last attempt took, in words."""
        if not (self.started_at and self.finished_at):
            return ""
        seconds = (self.finished_at - self.started_at).total_seconds()
        return f"{max(seconds, 0.1):.1f} s" if seconds < 100 else f"{seconds / 60:,.0f} min"
