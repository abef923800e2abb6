"""A lead's keyword patterns and ICD codes, which are scored as baselines beside each new version."""

from collections.abc import Iterable, Mapping

from django.db import transaction

from annotation import audit
from annotation.core.errors import Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, require_role
from annotation.models import Role, Study
from annotation.questions.base import titles_with_keys
from modeling.core.errors import as_user_errors
from modeling.ml.rules import Rules
from modeling.models import Workbench

KINDS = ("keywords", "codes")
MAX_ENTRIES = 1000
MAX_LENGTH = 100
# By task key, then by one of KINDS, then by label code.
Lists = Mapping[str, Mapping[str, Mapping[str, Iterable[str]]]]


@transaction.atomic
def set_rules(*, actor: Actor, study: Study, lists: Lists) -> None:
    """Replace the lists of the tasks that are named. A refusal's field reads "task.kind.label"."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    workbench = Workbench.of(study)
    for key, by_kind in lists.items():
        if key not in study.targets:
            listed = titles_with_keys(study.targets.values())
            raise Invalid(f"There is no question “{key}”. The questions are: {listed}.", key)
        workbench.rules[key] = {
            kind: {
                label: _checked(study, key, kind, label, entries)
                for label, entries in by_kind.get(kind, {}).items()
            }
            for kind in KINDS
        }
    workbench.save()
    audit.record(actor, "model.rules_changed", study, tasks=list(lists))


@transaction.atomic
def restore_rules(*, actor: Actor, study: Study) -> None:
    """Go back to the shipped lists."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    Workbench.objects.filter(study=study).update(rules={})
    audit.record(actor, "model.rules_restored", study)


def _checked(study: Study, key: str, kind: str, label: str, entries: Iterable[str]) -> list[str]:
    field = f"{key}.{kind}.{label}"
    if label not in study.targets[key].names:
        raise Invalid(f"“{study.targets[key].title}” has no label {label}.", field)
    tidy = list(dict.fromkeys(" ".join(entry.split()) for entry in entries if entry.strip()))
    if len(tidy) > MAX_ENTRIES or any(len(entry) > MAX_LENGTH for entry in tidy):
        raise Invalid(f"A list holds at most {MAX_ENTRIES:,} entries of {MAX_LENGTH} characters each.", field)
    with as_user_errors(field):
        Rules.from_json({kind: {label: tidy}})
    return tidy
