"""Ruling on disputes, and reopening final labels."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import audit
from annotation.adjudication.queries import disputed_keys, open_to, read_by
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict, Invalid, NotAllowed, NotFound
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.core.validation import check_answers, check_task_keys, clean_note
from annotation.models import Adjudication, Dispute, FinalLabel, Report, Role, Ruling, Study, User
from annotation.questions import Values
from annotation.questions.conditions import labels_of, with_followers
from annotation.reading import blindness
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.exposures import record_exposures
from annotation.reading.finals import settle, standing_labels
from annotation.reading.text_answers import deidentified

# Short, since a ruling takes a minute or two and a held dispute is kept from everyone else.
HOLD = timedelta(minutes=10)


@transaction.atomic
def hold(*, actor: User, study: Study, report: Report) -> Dispute:
    """Take a dispute, so that no other adjudicator works on it meanwhile. Any earlier hold ends."""
    lock(study)
    dispute = _own_dispute(actor, study, report)
    renewed = study.disputes.filter(pk=dispute.pk, holder=actor, lease_ends_at__gt=timezone.now()).exists()
    study.disputes.filter(holder=actor).update(holder=None, lease_ends_at=None)
    dispute.holder, dispute.lease_ends_at = actor, timezone.now() + HOLD
    dispute.save(update_fields=["holder", "lease_ends_at"])
    if renewed:
        record_exposures(actor, study, [report.pk])
    else:
        disclose(actor, study, "dispute.viewed", report, Shows.ANSWERS)
    return dispute


@transaction.atomic
def hold_first(*, actor: User, study: Study, disputes: QuerySet[Dispute]) -> Dispute | None:
    """Take the first of these disputes, under the lock so that two adjudicators cannot take the same."""
    lock(study)
    first = disputes.select_related("report").first()
    study.disputes.filter(holder=actor).exclude(pk=first.pk if first else 0).update(
        holder=None, lease_ends_at=None
    )
    return hold(actor=actor, study=study, report=first.report) if first else None


@transaction.atomic
def adjudicate(
    *,
    actor: User,
    study: Study,
    report: Report,
    answers: Values,
    revision: int,
    note: str = "",
    replace: bool = False,
) -> Adjudication:
    """Settle a report's disputed tasks, as they stood at `revision`. Earlier rulings are kept.

    Each needs an answer unless another rules it out. An agreed task that follows from one may have one.
    With `replace`, this may follow the actor's own ruling on that revision, as when its reply was lost.
    """
    lock(study)
    require_role(actor, study, Role.ADJUDICATOR)
    made = report.adjudications.filter(actor=actor, kind=Adjudication.Kind.RULING, report_revision=revision)
    earlier = made.last()
    ruled = dict(earlier.rulings.values_list("task__key", "label")) if earlier else {}
    if earlier and clean_note(note) in ("", earlier.note):
        with suppress(Invalid):
            if ruled == _labels(study, report, answers, list(ruled)):
                return earlier

    try:
        report.refresh_from_db()
    except Report.DoesNotExist:
        raise NotFound("This report has been erased from the study. Go on to the next one.") from None
    # Each ruling raises the report's revision by one, so any other change since shows in the sum.
    if replace and earlier and report.revision == revision + made.count():
        keys = list(ruled)
    else:
        keys = disputed_keys(study, _own_dispute(actor, study, report))
        if revision != report.revision:
            raise Conflict(
                "The readings of this report have changed since you opened it. Look at them again."
            )
    labels = _labels(study, report, answers, keys)
    adjudication = _decide(actor, study, report, revision, Adjudication.Kind.RULING, labels, note)
    record_exposures(actor, study, [report.pk])
    audit.record(actor, "report.adjudicated", report, adjudication=adjudication.pk, tasks=list(answers))
    return adjudication


def _labels(study: Study, report: Report, answers: Values, keys: list[str]) -> dict[str, str]:
    offered = with_followers(study.questions, keys)
    optional = set(offered) - set(keys)
    standing = standing_labels(study, report.pk) if optional else {}
    kept = {key: label for key, label in standing.items() if key in optional}
    checked = check_answers(study, answers, offered, optional, kept)
    return labels_of(study.questions, deidentified(study, report.pk, checked))


def ruled_answers(adjudication: Adjudication) -> Values:
    rulings = adjudication.rulings.select_related("task").order_by("pk")
    return {ruling.task.key: ruling.task.question.decode(ruling.label) for ruling in rulings}


@transaction.atomic
def reopen(*, actor: Actor, study: Study, report: Report, tasks: Collection[str], note: str = "") -> None:
    """Send final labels, agreed ones too, to the adjudicators. Their history is kept."""
    lock(study)
    require_role(actor, study, Role.LEAD, Role.ADJUDICATOR)
    if not tasks:
        raise Invalid("Choose at least one question to reopen.", "tasks")
    check_task_keys(study, tasks, "tasks")
    _require_sight(actor, study, report)
    final = set(report.final_labels.filter(current=True).values_list("task__key", flat=True))
    if missing := [key for key in tasks if key not in final]:
        raise Conflict(f"“{study.scheme[missing[0]].title}” has no final label to reopen.")
    report.refresh_from_db()
    blank = dict.fromkeys(tasks, "")
    adjudication = _decide(actor, study, report, report.revision, Adjudication.Kind.REOPENED, blank, note)
    audit.record(actor, "label.reopened", report, adjudication=adjudication.pk, tasks=list(tasks))


@needs_lock
def send_for_second_look(actor: Actor, study: Study, labels: Sequence[FinalLabel]) -> list[Ruling]:
    """Reopen these final labels, and queue them in about this order.

    Each label's reopening is returned, by which it can be called off.
    """
    report_ids = list(dict.fromkeys(label.report_id for label in labels))
    revisions = dict(Report.objects.filter(pk__in=report_ids).values_list("pk", "revision"))
    kind = Adjudication.Kind.SECOND_LOOK
    made = Adjudication.objects.bulk_create(
        Adjudication(report_id=pk, kind=kind, actor=as_user(actor), report_revision=revisions[pk])
        for pk in report_ids
    )
    by_report = dict(zip(report_ids, made, strict=True))
    reopenings = Ruling.objects.bulk_create(
        Ruling(adjudication=by_report[label.report_id], task_id=label.task_id) for label in labels
    )
    for few in chunked(report_ids, 10):  # A few at a time, since a dispute's id is its place in the queue.
        settle(study, few)
    return reopenings


@needs_lock
def call_off_second_looks(study: Study, reopening_ids: Collection[int]) -> None:
    """Cancel second looks, making the labels final again with their earlier source."""
    reopenings = Ruling.objects.filter(pk__in=reopening_ids, adjudication__kind=Adjudication.Kind.SECOND_LOOK)
    reopenings.update(retired=True)
    settle(study, set(reopenings.values_list("adjudication__report", flat=True)))


def _decide(
    actor: Actor, study: Study, report: Report, revision: int, kind: str, labels: Mapping[str, str], note: str
) -> Adjudication:
    adjudication = Adjudication.objects.create(
        report=report, kind=kind, actor=as_user(actor), note=clean_note(note), report_revision=revision
    )
    Ruling.objects.bulk_create(
        Ruling(adjudication=adjudication, task=study.scheme[key], label=label)
        for key, label in labels.items()
    )
    settle(study, [report.pk])
    return adjudication


def _require_sight(actor: Actor, study: Study, report: Report) -> None:
    if not blindness.visible(actor, study, study.reports.filter(pk=report.pk)).exists():
        raise Conflict("You may still be given this report to read, so its answers are kept from you.")


def _own_dispute(actor: User, study: Study, report: Report) -> Dispute:
    require_role(actor, study, Role.ADJUDICATOR)
    dispute = open_to(actor, study).filter(report=report).select_related("report").first()
    if dispute is not None:
        return dispute
    # These two come first, so that a reader cannot learn from the refusal whether the report is disputed.
    _require_sight(actor, study, report)
    if not study.readers_may_adjudicate and study.reports.filter(read_by(actor.pk), pk=report.pk).exists():
        raise NotAllowed("You read this report, so somebody else must adjudicate it.")
    if study.disputes.filter(report=report).exists():
        raise Conflict("Another adjudicator has this report open. Take the next one.")
    raise Conflict("This report has no disputed question. It may just have been settled.")
