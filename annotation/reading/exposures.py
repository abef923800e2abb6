"""Showing someone a report's answers, and what follows from their having seen them."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core.chunks import chunked
from annotation.core.errors import WouldUnblind
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor
from annotation.models import (
    Assignment,
    Exposure,
    FinalLabel,
    Membership,
    Report,
    Role,
    Round,
    Study,
    Suggestion,
    User,
)
from annotation.reading import blindness, seats
from annotation.reading.finals import settle

_RECORDED_SINGLY = 1000


@allow_closed()
def reveal(
    *, actor: Actor, study: Study, reports: QuerySet[Report], unblind: bool = False, in_full: bool = False
) -> None:
    """Call before showing these reports' answers or final labels, or, `in_full`, their suggestions too.

    It refuses if the actor could still read one of them blind, unless they chose to `unblind`.
    """
    if not isinstance(actor, User):
        return
    telling = blindness.answered()
    if in_full:
        telling |= Q(Exists(Suggestion.objects.filter(text_version__report=OuterRef("pk"))))
    reports = reports.filter(telling)
    if not unblind and (count := reports.filter(blindness.blind_to(actor, study)).count()):
        raise WouldUnblind(
            f"You could still read {'this report' if count == 1 else f'{count:,} of these reports'} blind. "
            f"If you go on, you will no longer be given {'it' if count == 1 else 'them'} to read."
        )
    if not blindness.is_annotator(actor, study) and reports[_RECORDED_SINGLY:].exists():
        # Their final reports matter only if they become an annotator, and `record_bulk_view` records them
        # then. This keeps a plain export from writing a row per report.
        study.memberships.filter(user=actor).update(bulk_view_at=timezone.now())
        reports = reports.exclude(state=Report.State.FINAL)
    for chunk in chunked(list(reports.values_list("pk", flat=True))):
        with transaction.atomic():
            lock(study)
            record_exposures(actor, study, chunk)


def reveal_listed(*, actor: User, study: Study, reports: Collection[Report]) -> set[int]:
    """For a list that shows states and final labels: the ids of the reports for which it may."""
    # Not `study.reports`: SQLite would take a study to be smaller than the list, and walk all of it.
    listed = Report.objects.filter(pk__in=[report.pk for report in reports])
    visible = set(blindness.visible(actor, study, listed).values_list("pk", flat=True))
    # To one of its readers, the bare fact of a dispute says what the other answered.
    decided = Q(state=Report.State.DISPUTED) | Q(Exists(FinalLabel.objects.filter(report=OuterRef("pk"))))
    reveal(actor=actor, study=study, reports=listed.filter(decided, pk__in=visible))
    audit.record(actor, "reports.listed", study, reports=[report.public_id for report in reports])
    return visible


def record_bulk_view(membership: Membership) -> None:
    """Call, holding the study's lock, when someone may have become an annotator."""
    if membership.bulk_view_at is None or not membership.holds(Role.ANNOTATOR):
        return
    study = membership.study
    labels = FinalLabel.objects.filter(report=OuterRef("pk"), created_at__lte=membership.bulk_view_at)
    for chunk in chunked(list(study.reports.filter(Exists(labels)).values_list("pk", flat=True))):
        record_exposures(membership.user, study, chunk)
    membership.bulk_view_at = None
    membership.save(update_fields=["bulk_view_at"])


def record_exposures(user: User, study: Study, report_ids: Collection[int]) -> None:
    """The caller holds the study's lock."""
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
