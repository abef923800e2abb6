"""Setting answers aside, for good or to have their reports read again. They stay on record."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet

from annotation import audit
from annotation.core.chunks import chunked
from annotation.core.errors import Conflict
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, require_role
from annotation.jobs import study_wide
from annotation.models import Annotation, Answer, Batch, Report, Role, Round, Ruling, Study
from annotation.questions.conditions import with_followers
from annotation.reading.finals import settle
from annotation.reading.further_rounds import open_further_rounds


@transaction.atomic
def read_again(*, actor: Actor, study: Study, report: Report) -> None:
    """Open a new, blind round on the report's current text, as after a correction by its author."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    standing = Answer.objects.filter(
        annotation__report=report, annotation__round__kind__in=Round.DECIDING, retired=""
    )
    if not standing.exists():
        raise Conflict("This report has no reading to replace.")
    retire_answers(
        actor, study, study.reports.filter(pk=report.pk), list(study.scheme), Answer.Retired.REREAD
    )
    audit.record(actor, "report.sent_to_reread", report)


@needs_lock
def retire_all_answers(actor: Actor, study: Study, keys: list[str], reason: str) -> None:
    """Retire every answer that has been given to these tasks so far."""
    last = Annotation.objects.aggregate(last=Max("pk"))["last"] or 0
    title = "Retiring the earlier answers"
    study_wide.apply(actor, study, title, retire_answers, keys=keys, reason=reason, last_annotation=last)


@needs_lock
def retire_answers(
    actor: Actor,
    study: Study,
    reports: QuerySet[Report],
    keys: list[str],
    reason: str,
    last_annotation: int | None = None,
) -> None:
    """Stop using the answers to these tasks and to those that follow from them, and the rulings on them.

    Rounds that were begun after `last_annotation` are left alone.
    """
    keys = with_followers(study.questions, keys)
    standing = Answer.objects.filter(annotation__report__in=reports, task__key__in=keys, retired="")
    if last_annotation is not None:
        earlier = Annotation.objects.filter(round=OuterRef("annotation__round"), pk__lte=last_annotation)
        standing = standing.filter(Exists(earlier))
    followers = {key: with_followers(study.questions, [key]) for key in keys}
    round_ids, answered = set(), defaultdict(set)
    # Other checks on the readers use labels that were already there, and leave them as they are.
    batches = study.batches.filter(kind=Batch.Kind.CALIBRATION)
    ruled_on = {batch.pk for batch in batches if batch.frame["from_pool"]}
    for report_id, round_id, kind, batch_id, key in standing.values_list(
        "annotation__report",
        "annotation__round",
        "annotation__round__kind",
        "annotation__round__batch",
        "task__key",
    ):
        round_ids.add(round_id)
        answered[report_id].update(followers[key] if kind in Round.DECIDING or batch_id in ruled_on else [])
    standing.update(retired=reason)

    for chunk in chunked(round_ids):
        rounds = list(Round.objects.filter(pk__in=chunk))
        for round_ in rounds:
            round_.retired_tasks = {key: reason for key in keys if key in round_.tasks} | round_.retired_tasks
        Round.objects.bulk_update(rounds, ["retired_tasks"])
    for key in keys:
        for chunk in chunked(report_id for report_id in answered if key in answered[report_id]):
            Ruling.objects.filter(task=study.scheme[key], adjudication__report__in=chunk).update(retired=True)
    if reason == Answer.Retired.REREAD:
        tasks = {pk: [key for key in keys if key in answered[pk]] for pk in answered if answered[pk]}
        open_further_rounds(actor, study, tasks, Round.Kind.REREAD)
    settle(study, answered)
