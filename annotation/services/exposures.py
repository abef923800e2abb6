"""Showing someone a report's answers, and what follows from their having seen them."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import blindness
from annotation.chunks import chunked
from annotation.models import Assignment, Exposure, Report, Round, Study, Suggestion, User
from annotation.permissions import Actor
from annotation.refusals import WouldUnblind
from annotation.services import audit, seats
from annotation.services.finals import settle
from annotation.services.locking import lock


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
    if not in_full and not blindness.is_annotator(actor, study):
        # Someone who may become an annotator later is swayed only on reports that are still to be read,
        # or that they once read and could correct. This keeps a plain export from writing a row per report.
        reports = reports.filter(
            ~Q(state=Report.State.FINAL) | Q(Exists(actor.annotations.filter(report=OuterRef("pk"))))
        )
    for chunk in chunked(list(reports.values_list("pk", flat=True))):
        with transaction.atomic():
            lock(study)
            record_exposures(actor, study, chunk)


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
