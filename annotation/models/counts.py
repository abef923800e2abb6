from django.db import models


class Tally(models.Model):
    """A stored count. The database's own triggers keep it: see `annotation.core.counters`."""

    class Kind(models.TextChoices):
        REPORTS = "reports"  # Of a study, by state.
        ITEMS = "items"  # Of a batch: "kept" or "returned".
        SEATS = "seats"  # Of a batch: "done" or "left".
        READINGS = "readings"  # Of a study, by period and reader. The total is in hundredths of a second.
        ORIGINALS = "originals"  # Of a study: those not purged.
        REPLACED = "replaced"  # Of a study's current texts, by class. The total is of spans.

    PERIOD_SECONDS = 900

    kind = models.CharField(max_length=9, choices=Kind)
    # A study's or a batch's id. It is no foreign key, since deleting either one still moves its counts.
    owner = models.BigIntegerField()
    # Quarter hours since 1970, which add up to whole days in every time zone.
    period = models.BigIntegerField()
    key = models.TextField()
    count = models.BigIntegerField()
    total = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "owner", "period", "key"], name="one_tally_per_key")
        ]
