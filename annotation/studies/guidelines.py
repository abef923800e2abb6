"""Publishing a version of the guideline, and what becomes of answers given under the last."""

from collections.abc import Collection, Mapping

from django.db import transaction

from annotation import audit
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.core.validation import check_task_keys
from annotation.models import Answer, Guideline, Membership, Role, Study, User
from annotation.reading.guidelines import current_guideline
from annotation.reading.retiring import retire_all_answers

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
    """Publish a guideline version. With `changed_tasks`, readers must see the change before they read on."""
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
            "Name the questions whose earlier answers are to be retired or read again.", "changed_tasks"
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
        retire_all_answers(actor, study, guideline.changed_tasks, Answer.Retired(earlier_answers))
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


def note_seen(*, actor: User, study: Study, version: int) -> None:
    seen = min(version, current_guideline(study).version)
    Membership.objects.filter(study=study, user=actor, guideline_seen__lt=seen).update(guideline_seen=seen)
