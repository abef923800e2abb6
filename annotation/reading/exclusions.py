"""Taking a report out of the study, and putting it back. Its answers are kept either way."""

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, as_user, require_member, require_role
from annotation.core.validation import clean_note
from annotation.models import Assignment, Exclusion, Report, Role, Study, User
from annotation.reading import seats
from annotation.reading.claiming import own_seat
from annotation.reading.finals import settle


@transaction.atomic
def exclude_assigned(*, actor: User, study: Study, assignment_id: int, reason: str, note: str = "") -> None:
    """Let a reader exclude the report that they hold."""
    lock(study)
    require_member(actor, study, Role.ANNOTATOR)
    seat = own_seat(actor, study, assignment_id)
    report = seat.round.report
    _check_reason(reason)
    if report.excluded or (seat.personal and seat.state == Assignment.State.CLOSED):
        return
    if seat.state != Assignment.State.LEASED:
        raise Conflict("You no longer hold this report, so you cannot exclude it. Tell the study's lead.")
    if seat.personal:
        # Calibration, gold and repeats test the reader; what they say there must not undo a final label.
        seats.give_up(study, [seat], Assignment.State.CLOSED)
        settle(study, [report.pk], revised=False)
        audit.record(actor, "report.declined", report, reason=reason)
    else:
        _exclude(actor, study, report, reason, note)


@transaction.atomic
def exclude(*, actor: Actor, study: Study, report: Report, reason: str, note: str = "") -> None:
    lock(study)
    require_role(actor, study, Role.LEAD, Role.ADJUDICATOR)
    _check_reason(reason)
    report.refresh_from_db()
    if not report.excluded:
        _exclude(actor, study, report, reason, note)


@transaction.atomic
def restore(*, actor: Actor, study: Study, report: Report) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    if report.exclusions.filter(lifted_at=None).update(lifted_at=timezone.now()):
        Report.objects.filter(pk=report.pk).update(excluded=False)
        settle(study, [report.pk])
        audit.record(actor, "report.restored", report)


def _check_reason(reason: str) -> None:
    if reason not in Exclusion.Reason.values:
        raise Invalid(f"The reason must be one of: {', '.join(Exclusion.Reason.values)}.", "reason")


def _exclude(actor: Actor, study: Study, report: Report, reason: str, note: str) -> None:
    Exclusion.objects.create(report=report, reason=reason, note=clean_note(note), excluded_by=as_user(actor))
    Report.objects.filter(pk=report.pk).update(excluded=True)
    settle(study, [report.pk])
    audit.record(actor, "report.excluded", report, reason=reason)
