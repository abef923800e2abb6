"""What follows from a person's having seen a report's answers: they may no longer read it."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef

from annotation import audit
from annotation.core.chunks import chunked
from annotation.core.locking import needs_lock
from annotation.models import (
    Assignment,
    Exposure,
    FinalLabel,
    Membership,
    Role,
    Round,
    Study,
    User,
)
from annotation.reading import seats
from annotation.reading.finals import settle


@needs_lock
def record_bulk_view(membership: Membership) -> None:
    """When a member becomes an annotator, record the final labels that they exported before."""
    if membership.bulk_view_at is None or not membership.holds(Role.ANNOTATOR):
        return
    study = membership.study
    labels = FinalLabel.objects.filter(report=OuterRef("pk"), created_at__lte=membership.bulk_view_at)
    for chunk in chunked(list(study.reports.filter(Exists(labels)).values_list("pk", flat=True))):
        record_exposures(membership.user, study, chunk)
    membership.bulk_view_at = None
    membership.save(update_fields=["bulk_view_at"])


@needs_lock
def record_exposures(user: User, study: Study, report_ids: Collection[int]) -> None:
    """Record that the user has seen these reports' answers, and bar them from their open rounds."""
    Exposure.objects.bulk_create(
        [Exposure(report_id=report_id, user=user) for report_id in report_ids],
        update_conflicts=True,
        unique_fields=["report", "user"],
        update_fields=["last_at"],
    )
    open_rounds = Round.objects.filter(report__in=report_ids, open=True)
    rounds = [round_ for round_ in open_rounds if user.pk not in round_.barred]
    if not rounds:
        return
    for round_ in rounds:
        round_.barred.append(user.pk)
    Round.objects.bulk_update(rounds, ["barred"])
    held = list(Assignment.objects.filter(round__in=rounds, annotator=user, state__in=Assignment.PENDING))
    seats.give_up(study, held, Assignment.State.CLOSED)
    seats.relane(study, [round_.pk for round_ in rounds])
    if held:
        settle(study, {round_.report_id for round_ in rounds}, revised=False)
    audit.record(user, "reader.unblinded", study, reports=len(rounds))
