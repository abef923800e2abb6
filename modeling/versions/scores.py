"""Scoring a version or an outside model on the study's final labels, and counting looks at the test split."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.jobs.services import enqueue
from annotation.models import Job, Role, Split, Study, SuggestionSource
from modeling.core import job_kinds
from modeling.models import Experiment, Scorecard
from modeling.rules.queries import current_rules
from modeling.versions.kinds import kind_of
from modeling.versions.score_queries import has_labels_to_score, unedited_tasks, unseen_tasks


@transaction.atomic
def request_scoring(*, actor: Actor, study: Study, source: SuggestionSource, split: str) -> Job:
    require_role(actor, study, Role.LEAD)
    require_labels(study, split, unseen_tasks(study, source))
    audit.record(actor, "model.scoring_requested", study, source=source.pk, split=split)
    return enqueue_scoring(actor, study, source, split)


def require_labels(study: Study, split: str, unseen: Collection[str]) -> None:
    """Refuses a split with nothing to score on. On dev, the `unseen` tasks may use train labels too."""
    if split not in (Split.DEV, Split.TEST):
        raise Invalid("A model is scored on one of two sets: dev (for validation) or test.", "split")
    if not has_labels_to_score(study, split, unseen):
        name = "validation" if split == Split.DEV else "test"
        raise Conflict(f"No {name} report has a final label yet, so there is nothing to score on.")


@needs_lock
def score_rivals(actor: Actor, study: Study) -> None:
    """Score the rules and the outside models, so that they stand beside a new version on today's labels."""
    for source in study.suggestion_sources.filter(outside=True):
        if kind_of(source).is_rival():
            enqueue_scoring(actor, study, source, Split.DEV)
    score_rules(actor, study)


@needs_lock
def score_rules(actor: Actor, study: Study) -> None:
    if (rules := current_rules(study)) and has_labels_to_score(study, Split.DEV, unedited_tasks(study)):
        enqueue_scoring(actor, study, rules.source, Split.DEV)


def enqueue_scoring(actor: Actor, study: Study, source: SuggestionSource, split: str) -> Job:
    return enqueue(
        actor=actor,
        study=study,
        title=f"Scoring {source.name}" + " on test" * (split == Split.TEST),
        kind=job_kinds.SCORE,
        arguments={"source": source.pk, "split": split},
        key=f"source {source.pk} {split}",
    )


@needs_lock
def keep_scores(actor: Actor, source: SuggestionSource, split: str, fields: Mapping[str, Any]) -> None:
    Scorecard.objects.update_or_create(
        source=source, split=split, defaults={**fields, "scored_at": timezone.now()}
    )
    if split == Split.TEST and any(score["n"] for score in fields["scores"].values()):
        count_look(actor, source.study, source=source)


def count_look(
    actor: Actor,
    study: Study,
    *,
    source: SuggestionSource | None = None,
    experiment: Experiment | None = None,
) -> None:
    study.looks.create(source=source, experiment=experiment, actor=as_user(actor))
    audit.record(
        actor,
        "model.test_looked_at",
        study,
        source=source and source.pk,
        experiment=experiment and experiment.pk,
    )
