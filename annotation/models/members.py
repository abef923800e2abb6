from django.db import models
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.studies import Study


class Role(models.TextChoices):
    LEAD = "lead"
    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    ANALYST = "analyst"


class Membership(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    roles = models.JSONField(default=list)
    active = models.BooleanField(default=True)
    quota = models.PositiveIntegerField(null=True, blank=True)
    # Stored, so that checking the quota does not get slower as a reader reads.
    readings = models.PositiveIntegerField(default=0)
    guideline_seen = models.PositiveIntegerField(default=0)
    # When they last took more final labels at once than are recorded as exposures one by one.
    bulk_view_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_membership_per_person")]

    def holds(self, role: Role) -> bool:
        return self.active and role in self.roles

    @property
    def quota_reached(self) -> bool:
        return self.quota is not None and self.readings >= self.quota
