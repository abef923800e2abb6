"""Publishing a version of the guideline, and what becomes of answers given under the last."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db import transaction

from annotation.chunks import chunked
from annotation.models import Answer, Guideline, Membership, Role, Round, Ruling, Study, User
from annotation.permissions import Actor, as_user, require_role
from annotation.refusals import Conflict, Invalid
from annotation.selectors.guidelines import current_guideline
from annotation.services import audit
from annotation.services.finals import settle
from annotation.services.further_rounds import open_further_rounds
from annotation.services.locking import lock
from annotation.services.validation import check_task_keys

MAX_PART_LENGTH = 50_000
Earlier = Guideline.EarlierAnswers


@transaction.atomic
def publish_guideline(
    *,
    actor: Actor,
    study: Study,
    general: str,
    by_task: Mapping[str, str],
    summary: str = "",
    changed_tasks: Collection[str] = (),
    earlier_answers: str = Earlier.KEEP,
    based_on: int | None = None,
) -> Guideline:
    """Naming `changed_tasks` makes it a change of substance, which readers must see before they read on."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    check_task_keys(study, by_task, "by_task")
    check_task_keys(study, changed_tasks, "changed_tasks")
    current = current_guideline(study)
    general = _tidy(general)
    by_task = {key: _tidy(by_task[key]) for key in study.scheme if by_task.get(key, "").strip()}
    if (general, by_task) == (current.general, current.by_task):
        raise Invalid("The text is the same as that of the current version, so there is nothing to publish.")
    if based_on is not None and based_on != current.version:
        raise Conflict("Somebody published another version while you wrote. Compare it with yours first.")
    if earlier_answers not in Earlier.values or (earlier_answers != Earlier.KEEP and not changed_tasks):
        raise Invalid(
            "Name the tasks whose earlier answers are to be retired or read again.", "changed_tasks"
        )
    guideline = study.guidelines.create(
        version=current.version + 1,
        general=general,
        by_task=by_task,
        summary=summary.strip()[:500],
        changed_tasks=[key for key in study.scheme if key in changed_tasks],
        earlier_answers=earlier_answers,
        author=as_user(actor),
    )
    if earlier_answers != Earlier.KEEP:
        _retire(actor, study, guideline.changed_tasks, Answer.Retired(earlier_answers))
    audit.record(
        actor,
        "guideline.published",
        study,
        version=guideline.version,
        tasks=guideline.changed_tasks,
        earlier_answers=earlier_answers,
    )
    return guideline


def _tidy(markdown: str) -> str:
    if len(markdown) > MAX_PART_LENGTH:
        raise Invalid(f"Each part of a guideline may have {MAX_PART_LENGTH:,} characters at most.")
    return markdown.replace("\r\n", "\n").strip()


def _retire(actor: Actor, study: Study, keys: list[str], reason: Answer.Retired) -> None:
    standing = Answer.objects.filter(task__study=study, task__key__in=keys, retired="")
    round_ids, answered = set(), defaultdict(set)
    for report_id, round_id, kind, key in standing.values_list(
        "annotation__report", "annotation__round", "annotation__round__kind", "task__key"
    ):
        round_ids.add(round_id)
        # Checks on the readers decide no label, so they leave their report's rulings as they are.
        answered[report_id].update([key] if kind in Round.DECIDING else [])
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


def note_seen(*, actor: User, study: Study, version: int) -> None:
    seen = min(version, current_guideline(study).version)
    Membership.objects.filter(study=study, user=actor, guideline_seen__lt=seen).update(guideline_seen=seen)
