"""Reporting a leak, which hides the report, and closing it again."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import audit
from annotation.core import keys
from annotation.core.errors import NotFound
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, require_member, require_role
from annotation.core.validation import clean_note
from annotation.exporting.releases import withdraw_releases_holding
from annotation.models import Leak, Membership, Release, Report, Role, Study, TextVersion, User
from annotation.reading.earlier_reports import version_shown
from annotation.reading.finals import settle


@transaction.atomic
def report_leak(*, actor: User, study: Study, report: Report, note: str = "") -> None:
    """Hide a report until a lead has looked at it. Saying the same again changes nothing."""
    lock(study)
    seen = _text_seen(require_member(actor, study), report)
    note = clean_note(note)
    earlier = open_leaks(report).filter(reporter=actor)
    if not any(note in ("", note_of(leak)) for leak in earlier):
        open_leak(actor, study, seen, reporter=actor, note=note)


def _text_seen(membership: Membership, report: Report) -> TextVersion:
    rounds = report.rounds.filter(
        assignments__annotator=membership.user_id, assignments__claimed_at__isnull=False
    )
    if latest := rounds.order_by("number").last():
        return latest.text_version
    if number := version_shown(membership.user_id, report):
        return report.text_versions.get(number=number)
    if not any(membership.holds(role) for role in (Role.LEAD, Role.ADJUDICATOR, Role.ANALYST)):
        # The same words as for an unknown id, so that a reader cannot probe for reports.
        raise NotFound("This study has no report with that id.")
    return report.text_versions.get(current=True)


@needs_lock
def open_leak(
    actor: Actor, study: Study, text: TextVersion, *, reporter: User | None, note: str = ""
) -> None:
    leak = study.leaks.create(
        report_id=text.report_id,
        text_version=text,
        reporter=reporter,
        sealed_note=keys.encrypt(note.encode()) if note else None,
    )
    Report.objects.filter(pk=text.report_id).update(hidden=True)
    settle(study, [text.report_id], revised=False)
    withdraw_releases_holding(
        actor=actor, study=study, report_ids=[text.report_id], reason=Release.Reason.LEAK
    )
    audit.record(actor, "leak.reported", text.report, leak=leak.pk)


def open_leaks(report: Report, up_to: int | None = None) -> QuerySet[Leak]:
    """A report's open leaks. `up_to` is the newest that the lead has seen, and later ones are left out."""
    leaks = report.leaks.filter(outcome=Leak.Outcome.OPEN).order_by("pk")
    return leaks if up_to is None else leaks.filter(pk__lte=up_to)


def note_of(leak: Leak) -> str:
    """Decrypt a leak's note. Showing it to anyone must be audited."""
    return "" if leak.sealed_note is None else keys.decrypt(leak.sealed_note).decode()


@transaction.atomic
def dismiss_leaks(*, actor: Actor, study: Study, report: Report, last_leak: int | None = None) -> None:
    """Close a report's leaks as false alarms, and show the report again unchanged."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    close_leaks(actor, study, report, Leak.Outcome.DISMISSED, last_leak)


@needs_lock
def close_leaks(actor: Actor, study: Study, report: Report, outcome: str, last_leak: int | None) -> None:
    closed = open_leaks(report, last_leak).update(outcome=outcome, sealed_note=None, closed_at=timezone.now())
    if closed:
        Report.objects.filter(pk=report.pk).update(hidden=open_leaks(report).exists())
        settle(study, [report.pk], revised=False)
        audit.record(actor, f"leak.{outcome}", report, leaks=closed)
