"""Asking for the paired difference between two models, and finding the answers."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotation import audit
from annotation.core.errors import Invalid, NotFound
from annotation.core.permissions import Actor, require_role
from annotation.jobs.registry import of_kind
from annotation.jobs.services import enqueue
from annotation.models import Job, Role, Study, SuggestionSource
from modeling.core import job_kinds
from modeling.ml.presets import TITLES
from modeling.versions.kinds import kind_of
from modeling.versions.queries import source_named
from modeling.versions.score_queries import unseen_tasks
from modeling.versions.scores import require_labels


@dataclass(frozen=True)
class Contender:
    """A model as it answers or, with `member`, a baseline or candidate that a version holds."""

    source: SuggestionSource
    member: str = ""

    @property
    def address(self) -> str:
        return f"{self.source.address}:{self.member}".removesuffix(":")

    @property
    def title(self) -> str:
        own = kind_of(self.source).title
        return (
            f"{TITLES.get(self.member, self.member)}, in {self.source.version.title}" if self.member else own
        )


def members_of(source: SuggestionSource) -> list[str]:
    """The baselines and other candidates that a version was trained with."""
    tasks = () if source.outside else source.version.summary["tasks"].values()
    return list(dict.fromkeys(name for task in tasks for name in task["others"]))


def contender_named(study: Study, name: str) -> Contender:
    """Find a model to compare by its name, which ":svm" may follow to name one of its members."""
    if whole := study.suggestion_sources.filter(name=name, outside=True).first():
        return Contender(whole)
    model, _, member = name.partition(":")
    source = source_named(study, model)
    if member and member not in (members := members_of(source)):
        raise NotFound(
            f"{model} holds no model named {member}. It holds: {', '.join(members) or 'no other'}."
        )
    return Contender(source, member)


def unseen_by_both(study: Study, first: Contender, second: Contender) -> set[str]:
    return unseen_tasks(study, first.source) & unseen_tasks(study, second.source)


@transaction.atomic
def request_comparison(*, actor: Actor, study: Study, first: Contender, second: Contender, split: str) -> Job:
    """Queue a comparison of two models. A use of the test split is counted."""
    require_role(actor, study, Role.LEAD)
    if first == second:
        raise Invalid("Choose two different models.", "second")
    kind_of(first.source).check_usable()
    kind_of(second.source).check_usable()
    require_labels(study, split, unseen_by_both(study, first, second))
    arguments = {"first": first.address, "second": second.address, "split": split}
    audit.record(actor, "model.comparison_requested", study, **arguments)
    return enqueue(
        actor=actor,
        study=study,
        title=f"Comparing {first.address} with {second.address}",
        kind=job_kinds.COMPARE,
        arguments=arguments,
        key=f"compare {first.address} {second.address} {split}",
    )


def comparisons_of(study: Study) -> QuerySet[Job]:
    """The jobs whose results are comparisons, newest first."""
    return study.jobs.filter(of_kind(job_kinds.COMPARE), state=Job.State.DONE).order_by("-pk")
