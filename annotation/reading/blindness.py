"""Who may see a report's answers and final labels.

Nobody does while they hold, or could take, a seat in one of its open rounds. Whatever shows answers goes
through `disclosure.disclose`, which asks here and records what was seen.
"""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.core.permissions import Actor
from annotation.core.sql import Query
from annotation.models import Annotation, Assignment, FinalLabel, Membership, Report, Role, Study, User

_LANES = Query("SELECT lane.* FROM annotation_lane lane WHERE study_id = :study")


def lanes_admitting(user: User, study: Study) -> list[int]:
    return [lane.pk for lane in _LANES.column(study=study.pk) if lane.admits(user.pk)]


def is_annotator(actor: Actor, study: Study) -> bool:
    if not isinstance(actor, User):
        return False
    membership = Membership.objects.filter(study=study, user=actor).first()
    return membership is not None and membership.holds(Role.ANNOTATOR)


def blind_to(actor: Actor, study: Study, report: str = "pk", kinds: Collection[str] = ()) -> Q:
    """Matches the rows whose report, reached by the field `report`, the actor must still read blind.

    `kinds` narrows that to rounds of those kinds.
    """
    if not isinstance(actor, User) or not is_annotator(actor, study):
        return Q(pk__in=[])
    seats = Assignment.objects.filter(
        Q(state=Assignment.State.LEASED, annotator=actor)
        | Q(state__in=Assignment.UNCLAIMED, lane__in=lanes_admitting(actor, study)),
        round__report=OuterRef(report),
    )
    return Q(Exists(seats.filter(round__kind__in=kinds) if kinds else seats))


def answered() -> Q:
    """Matches the reports that have an answer or a final label to give away."""
    return Q(Exists(Annotation.objects.filter(report=OuterRef("pk")))) | Q(
        Exists(FinalLabel.objects.filter(report=OuterRef("pk")))
    )


def visible(actor: Actor, study: Study, reports: QuerySet[Report]) -> QuerySet[Report]:
    return reports.exclude(blind_to(actor, study))
