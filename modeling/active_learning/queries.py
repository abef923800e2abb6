"""What active learning draws from, what it has drawn, and whether more labels still help."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from annotation.batches.queries import pool
from annotation.models import Assignment, Job, Report, Round, Split, Study
from modeling.core import job_kinds
from modeling.core.job_queries import latest_of
from modeling.models import ActiveDraw, ModelVersion, StandingQueue
from modeling.versions.queries import versions_of

# A frame's `chosen_by`, for a draw made before there were labels enough for a model.
BY_LOT = "Lot, with no model yet"
HELD_OUT = (Split.DEV.value, Split.TEST.value)


def train_pool(study: Study) -> QuerySet[Report]:
    return pool(study).filter(patient__split=Split.TRAIN)


def draws_of(study: Study) -> QuerySet[ActiveDraw]:
    return study.active_draws.select_related("batch", "sample", "version")


def totals(study: Study) -> dict[str, int]:
    """How many draws there have been, and how many reports they took as `chosen` and as `random`."""
    return study.active_draws.aggregate(
        draws=Count("pk"), chosen=Sum("chosen", default=0), random=Sum("random", default=0)
    )


@dataclass(frozen=True)
class Backlog:
    unfinished: int
    not_started: int


def backlog(study: Study) -> Backlog:
    """The drawn reports that still wait for a reader."""
    draws, seats = study.active_draws, Assignment.objects.filter(round=OuterRef("pk"))
    rounds = Round.objects.filter(
        Q(batch__in=draws.values("batch")) | Q(batch__in=draws.values("sample")),
        open=True,
        report__excluded=False,
        report__hidden=False,
    )
    begun = Exists(seats.filter(state__in=[Assignment.State.LEASED, Assignment.State.DONE]))
    return Backlog(**rounds.aggregate(unfinished=Count("pk"), not_started=Count("pk", filter=~begun)))


def describe_draw(draw: ActiveDraw) -> dict[str, Any]:
    return {
        "id": draw.pk,
        "chosen": draw.chosen,
        "batch": draw.batch_id,
        "chosen_by": draw.batch.frame["chosen_by"] if draw.batch else "",
        "version": draw.version.number if draw.version else None,
        "random": draw.random,
        "sample": draw.sample_id,
        "standing": draw.standing,
        "created_at": draw.created_at.isoformat(),
    }


def status(study: Study) -> dict[str, Any]:
    queue, curved = StandingQueue.of(study), version_with_curve(study)
    names = ("running", "size", "random_percent", "budget", "stopped_because")
    curves = (curved and curved.learning_curve) or {}
    return {
        **totals(study),
        "unfinished": backlog(study).unfinished,
        "train_pool": train_pool(study).count(),
        "queue": {name: getattr(queue, name) for name in names},
        "curve_version": curved.number if curved else None,
        "outlook": {
            key: {name: curve[-1][name] for name in ("reports", "macro_f1", "gain", "outlook")}
            for key, curve in curves.items()
            if curve and "gain" in curve[-1] and key in study.targets
        },
    }


def version_with_curve(study: Study) -> ModelVersion | None:
    """The newest version whose learning curve has been drawn."""
    return versions_of(study).filter(learning_curve__isnull=False).first()


def jobs_to_show(study: Study) -> list[Job]:
    return latest_of(study, job_kinds.ACTIVE_DRAW, job_kinds.LEARNING_CURVE)
