from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from annotation.core.sql import Query
from annotation.questions import Question, question_of
from annotation.questions.targets import Target, targets_of
from annotation.text.sections import SECTIONS, offered_to

MAX_READERS = 20
_OWN_COLUMNS = ("key", "title", "ordinal", "labels")
_TASKS = Query("SELECT task.* FROM annotation_task task WHERE study_id = :study ORDER BY position")


class SuggestionPolicy(models.TextChoices):
    ONE = "one", "At most one reader of a report"
    NONE = "none", "No reader"
    ALL = "all", "Every reader"


class Study(models.Model):
    class Consensus(models.TextChoices):
        UNANIMITY = "unanimity", "All readers must agree"
        MAJORITY = "majority", "More than half must agree"

    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        # From the moment that destruction is asked for. The row stays, for the audit trail and the receipt.
        DESTROYED = "destroyed"

    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=200)
    built_in_scheme = models.CharField(max_length=20, blank=True)
    synthetic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=9, choices=State, default=State.OPEN)
    closed_at = models.DateTimeField(null=True, blank=True)
    protocol = models.CharField(max_length=100, blank=True)
    retain_until = models.DateField(null=True, blank=True)

    readers = models.PositiveSmallIntegerField(
        default=2, validators=[MinValueValidator(1), MaxValueValidator(MAX_READERS)]
    )
    consensus = models.CharField(max_length=10, choices=Consensus, default=Consensus.UNANIMITY)
    readers_may_adjudicate = models.BooleanField(default=False)
    lease_minutes = models.PositiveIntegerField(
        default=30, validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)]
    )
    # How many of the patient's earlier reports are shown beside each one, at most.
    earlier_reports = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(50)])
    suggestion_policy = models.CharField(max_length=4, choices=SuggestionPolicy, default=SuggestionPolicy.ONE)
    blind_percent = models.PositiveSmallIntegerField(default=10, validators=[MaxValueValidator(100)])
    # Whether the active model is the second reader of train reports, and when it first was.
    second_reader = models.BooleanField(default=False, db_default=False)
    second_reader_since = models.DateTimeField(null=True, blank=True)
    check_percent = models.PositiveSmallIntegerField(
        default=10, db_default=10, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    retrain_every = models.PositiveIntegerField(default=50, validators=[MaxValueValidator(1_000_000)])
    dev_percent = models.PositiveSmallIntegerField(default=15)
    test_percent = models.PositiveSmallIntegerField(default=15)

    deidentify = models.BooleanField(default=True)
    deid_options = models.JSONField(default=dict, blank=True)
    sections = models.JSONField(default=list, blank=True)

    # Grows whenever answers, final labels or the scheme change, so a figure computed from them can be cached.
    revision = models.PositiveBigIntegerField(default=0)
    final_labels_made = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(readers__gte=1), name="study_has_a_reader"),
            models.CheckConstraint(
                condition=Q(dev_percent__lt=100 - F("test_percent")),
                name="study_keeps_a_train_split",
                violation_error_message="Validation and test together must leave some patients for training.",
            ),
        ]

    def sites(self) -> list[str]:
        """The names under which hospitals' reports have been imported."""
        # A look-up for each, since DISTINCT would read the whole index.
        named = self.reports.filter(site__gt="").order_by("site").values_list("site", flat=True)
        sites = [""]
        while site := named.filter(site__gt=sites[-1]).first():
            sites.append(site)
        return sorted(sites[1:])

    @property
    def offered_sections(self) -> list[tuple[str, str]]:
        """The key and title of each section that the scheme is meant for, until any is chosen or read."""
        keys = [] if self.sections else offered_to(self.built_in_scheme)
        return [(key, SECTIONS[key]) for key in keys] if keys and not self.annotations.exists() else []

    @property
    def closed(self) -> bool:
        return self.state == self.State.CLOSED

    @property
    def retention_passed(self) -> bool:
        return self.retain_until is not None and self.retain_until < timezone.localdate()

    @cached_property
    def scheme(self) -> dict[str, "Task"]:
        """The tasks by key, in the order asked."""
        return {task.key: task for task in _TASKS.column(study=self.pk)}

    @property
    def questions(self) -> dict[str, Question]:
        return {key: task.question for key, task in self.scheme.items()}

    @property
    def targets(self) -> dict[str, Target]:
        """What classifiers answer, by key: each choice, and each label of a `multiple` as a yes or no."""
        return {target.key: target for task in self.scheme.values() for target in task.targets}


class Task(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="tasks")
    key = models.CharField(max_length=40)
    title = models.CharField(max_length=200)
    ordinal = models.BooleanField(default=False)
    labels = models.JSONField()
    # The rest of the task as its scheme gives it: its kind, that kind's settings, and its condition.
    settings = models.JSONField(default=dict)
    position = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_task_per_key")]

    @cached_property
    def names(self) -> dict[str, str]:
        """Label names by code, in the scheme's order."""
        return {label["code"]: label["name"] for label in self.labels}

    @cached_property
    def question(self) -> Question:
        return question_of(self.as_dict())

    @property
    def phrases(self) -> dict[str, list[str]]:
        """By code, the phrases of the labels that have some."""
        return {label["code"]: label["phrases"] for label in self.labels if label.get("phrases")}

    @cached_property
    def targets(self) -> list[Target]:
        return targets_of(self.question)

    def holding(self, codes: Sequence[str]) -> Q:
        """Matches this task's answers, rulings or final labels that hold any of these codes."""
        if self.question.categorical:
            return Q(label__in=codes)
        return Q(label__regex=self.question.pattern(codes))

    def as_dict(self) -> dict[str, Any]:
        return {**{name: getattr(self, name) for name in _OWN_COLUMNS}, **self.settings}

    @staticmethod
    def fields_of(task: dict[str, Any]) -> dict[str, Any]:
        """The fields that store one task of a checked scheme."""
        settings = {name: value for name, value in task.items() if name not in _OWN_COLUMNS}
        return {**{name: task[name] for name in _OWN_COLUMNS if name in task}, "settings": settings}
