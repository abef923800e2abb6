from django.db import models
from django.utils import timezone


class IdempotentRequest(models.Model):
    """A write that is under way or done, so that a repeat gets the same reply. See `web.idempotency`."""

    key = models.CharField(max_length=32, primary_key=True)
    # Null while it is under way. It is encrypted under a key that takes the request itself to derive.
    reply = models.BinaryField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
