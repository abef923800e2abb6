"""Scoring a version or an outside model on the study's final labels, and counting looks at the test split."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import needs_lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.jobs.services import enqueue
from annotation.models import Job, Role, Split, Study, SuggestionSource
from annotation.reading.answers import final_labels
from modeling.core import job_kinds
from modeling.models import Experiment, Scorecard


@transaction.atomic
def request_scoring(*, actor: Actor, study: Study, source: SuggestionSource, split: str) -> Job:
    require_role(actor, study, Role.LEAD)
    if split not in (Split.DEV, Split.TEST):
        raise Invalid("A model is scored on dev or on test.", "split")
    if not final_labels(study).filter(report__patient__split=split).exists():
        raise Conflict(f"No {split} report has a final label yet, so there is nothing to score on.")
    audit.record(actor, "model.scoring_requested", study, source=source.pk, split=split)
    return enqueue_scoring(actor, study, source, split)


def enqueue_scoring(actor: Actor, study: Study, source: SuggestionSource, split: str) -> Job:
    return enqueue(
        actor=actor,
        study=study,
        title=f"Scoring {source.name} on {split}",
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
