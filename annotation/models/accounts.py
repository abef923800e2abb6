from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Installation(models.Model):
    """The one row that ties the database to its keys and its file store."""

    key_fingerprint = models.CharField(max_length=32)
    # Of the encryption keys that some value may be under. Every process must have them all.
    key_ids = models.JSONField(default=list)
    # These must never encrypt again, since other hosts have dropped them.
    retired_key_ids = models.JSONField(default=list)
    # Also written in the file store, by the first server or worker to start.
    file_store_id = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class User(AbstractUser):
    """A superuser is an administrator: they manage accounts and studies, but see inside only as a member."""

    # Raising it ends every session, as changing the password does.
    session_epoch = models.PositiveIntegerField(default=0)
    # Raising it ends every set-password link.
    link_epoch = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_per_name_in_any_case")]

    @property
    def display_name(self) -> str:
        """What pages call them. Logins, REST, commands, exports and the audit trail use the user name."""
        return self.get_full_name() or self.username

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}:{self.session_epoch}"


class ApiToken(models.Model):
    class Scope(models.TextChoices):
        READ = "read", "Read only"
        WRITE = "write", "Read and write"

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12)
    label = models.CharField(max_length=80, blank=True)
    scope = models.CharField(max_length=5, choices=Scope, default=Scope.WRITE)
    # Null for all of its owner's studies.
    study = models.ForeignKey("annotation.Study", models.CASCADE, null=True, blank=True, related_name="+")
    # Whether its owner had a second factor when it was made, and has not given that up since.
    second_factor = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    # A day, not a moment, so that keeping it costs one write a day. The day of making counts as a use.
    last_active_on = models.DateField(default=timezone.localdate)
    revoked_at = models.DateTimeField(null=True, blank=True)


class FailedLogins(models.Model):
    """Recent wrong guesses at one account from one address. Enough of them are a lock-out."""

    # For either field, in the wider counts that `services.lockouts` keeps.
    ANY = "*"

    # The user's id, or a short keyed hash of a name that nobody has.
    account = models.CharField(max_length=24)
    # Blank for wrong second-factor codes, which are counted from all addresses together.
    address = models.CharField(max_length=64, blank=True)
    count = models.PositiveIntegerField(default=0)
    last_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("account", "address", name="one_count_per_account_and_address")
        ]


class KnownAddress(models.Model):
    """An address from which a user recently logged in. Failed logins from elsewhere do not lock it out."""

    user = models.ForeignKey(User, models.CASCADE, related_name="known_addresses", db_index=False)
    address = models.CharField(max_length=64)
    last_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("user", "address", name="one_row_per_user_and_address")]
