"""The audit trail. Every change, and every view of answers or originals, is recorded with its transaction."""

from annotation.models import AuditEvent, Report, Study
from annotation.permissions import Actor, as_user


def record(actor: Actor, event: str, subject: Study | Report | None = None, **details: object) -> None:
    """`event` reads "topic.what_happened". `details` may hold ids, keys and counts, but never text."""
    study_id, report = (subject.pk if subject else None), ""
    if isinstance(subject, Report):
        study_id, report = subject.study_id, subject.public_id
    AuditEvent.objects.create(
        study_id=study_id, actor=as_user(actor), event=event, report=report, details=details
    )
