from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.accounts import User
from annotation.models.batches import Batch
from annotation.models.guidelines import Guideline
from annotation.models.reports import Report, TextVersion
from annotation.models.studies import Study
from annotation.models.suggestions import Suggestion


class Round(models.Model):
    class Kind(models.TextChoices):
        FIRST = "first"
        CALIBRATION = "calibration"
        GOLD = "gold"
        REPEAT = "repeat"
        REREAD = "re-read", "Re-read"

    # The rounds that give final labels and enter headline agreement.
    DECIDING = (Kind.FIRST, Kind.REREAD)
    # A round that was cancelled asks nothing. It remains as the record of who was shown its report.
    CANCELLED = Q(tasks=[])

    report = models.ForeignKey(Report, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=11, choices=Kind)
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rounds")
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="rounds")
    tasks = models.JSONField()
    # Task key to `Answer.Retired`: tasks whose answers in this round no longer count.
    retired_tasks = models.JSONField(default=dict)
    # What an unclaimed seat would still be asked. Derived by `reading.finals.settle`, as is `open`.
    open_tasks = models.JSONField()
    open = models.BooleanField(default=True)
    # User ids of people who may not take a seat, having seen the report's answers.
    barred = models.JSONField(default=list)
    # Under the policy of one assisted reader: their seat, or null for a wholly blind report.
    assisted_seat = models.PositiveSmallIntegerField(null=True)
    # Whether a model's agreement stands in for the second reading.
    with_model = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["report", "number"], name="one_round_per_number")]
        indexes = [models.Index(fields=["report"], condition=~Q(kind="first"), name="further_rounds")]


class Lane(models.Model):
    """The open seats that the same people may take.

    Finding a reader's next report looks only at the head of each lane, so it never walks past the reports
    that they have read, however far ahead they are. Lanes that have emptied are dropped.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="lanes", db_index=False)
    key = models.CharField(max_length=64)
    # User ids. An empty `only` admits every annotator who is not barred.
    only = models.JSONField(default=list)
    barred = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_lane_per_key")]

    def admits(self, user_id: int) -> bool:
        return user_id not in self.barred and (not self.only or user_id in self.only)


class Assignment(models.Model):
    """One seat in a round. A seat that is given up keeps its row, as history, and gets a fresh one."""

    class State(models.TextChoices):
        OPEN = "open"
        # Unclaimed, while its report is set aside, its tasks await a parent's label or a model may take it.
        PAUSED = "paused"
        LEASED = "leased"
        DONE = "done"
        LAPSED = "lapsed"
        SKIPPED = "skipped"
        CLOSED = "closed"

    UNCLAIMED = (State.OPEN, State.PAUSED)
    PENDING = (*UNCLAIMED, State.LEASED)

    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="assignments")
    seat = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=7, choices=State, default=State.OPEN)
    # It means nothing once the seat is claimed or closed.
    lane = models.ForeignKey(Lane, models.RESTRICT, null=True, related_name="assignments", db_index=False)
    position = models.BigIntegerField()
    # Set from the start on a personal seat, and otherwise when the seat is claimed.
    annotator = models.ForeignKey(User, models.PROTECT, null=True, related_name="assignments", db_index=False)
    personal = models.BooleanField(default=False)
    tasks = models.JSONField(default=list)
    text_version = models.ForeignKey(TextVersion, models.CASCADE, null=True, related_name="+")
    guideline = models.ForeignKey(Guideline, models.CASCADE, null=True, related_name="+", db_index=False)
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="assignments")
    assisted = models.BooleanField(default=False)
    # The patient's earlier reports that the reader had beside this one, as `ShownReport`s.
    earlier_shown = models.JSONField(null=True)
    claimed_at = models.DateTimeField(null=True)
    lease_ends_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["round", "seat"],
                condition=Q(state__in=["open", "paused", "leased", "done"]),
                name="one_assignment_per_seat",
            ),
            models.UniqueConstraint(
                fields=["round", "annotator"],
                condition=Q(state__in=["open", "paused", "leased", "done"], annotator__isnull=False),
                name="one_seat_per_person",
            ),
            models.UniqueConstraint(
                fields=["study", "annotator"], condition=Q(state="leased"), name="one_lease_per_person"
            ),
            models.CheckConstraint(
                condition=~Q(state__in=["leased", "done"]) | Q(annotator__isnull=False),
                name="claimed_seat_has_a_reader",
            ),
            models.CheckConstraint(
                condition=~Q(state="open") | Q(lane__isnull=False), name="open_seat_has_a_lane"
            ),
        ]
        indexes = [
            models.Index(
                fields=["lane", "state", "position", "seat", "round"],
                condition=Q(lane__isnull=False),
                name="seats_by_lane",
            ),
            models.Index(fields=["study", "annotator"], condition=Q(state="skipped"), name="skipped_seats"),
        ]
