from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Installation(models.Model):
    """The one row that ties the database to its keys."""

    key_fingerprint = models.CharField(max_length=32)
    canary = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)


class User(AbstractUser):
    """A superuser is an administrator: they manage accounts and studies, but see inside only as a member."""

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_per_name_in_any_case")]


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)
