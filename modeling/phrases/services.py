"""Editing a study's rules, turning them on and off, and keeping their model in step with the scheme."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from django.db import transaction

from annotation import audit
from annotation.agreement.queries import task_named
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.models import Role, Split, Study, Task
from annotation.reading import suggestions
from annotation.studies.scheme_changes import update_scheme
from modeling.ml.presets import PHRASES
from modeling.ml.rulebook import Rulebook
from modeling.models import ModelVersion, Workbench
from modeling.phrases.queries import Phrases, rulebook_for, tasks_with_a_starter, with_phrases
from modeling.training import services as training
from modeling.versions.queries import active_version, preprocessing_of
from modeling.versions.scores import score_rules
from modeling.versions.services import make_active


@dataclass(frozen=True)
class Edit:
    """A change to one task's rules. What is None stays as it is."""

    phrases: Phrases | None = None
    starter: bool | None = None


@transaction.atomic
def edit_rules(*, actor: Actor, study: Study, edits: Mapping[str, Edit]) -> None:
    """Change the study's rules. `edits` are by task key."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    tasks = {key: task.as_dict() for key, task in study.scheme.items()}
    workbench, available = Workbench.of(study), tasks_with_a_starter(study)
    started = set(workbench.starter_tasks)
    for key, edit in edits.items():
        task = task_named(study, key)
        if edit.phrases is not None:
            tasks[key] = with_phrases(task, edit.phrases)
        if edit.starter and key not in available:
            raise Invalid(f"There are no starter rules for “{task.title}”.", "starter")
        if edit.starter is not None:
            started = started | {key} if edit.starter else started - {key}
    if switched := started.symmetric_difference(workbench.starter_tasks):
        workbench.starter_tasks = sorted(started)
        workbench.save()
        audit.record(actor, "model.starter_rules_changed", study, tasks=sorted(switched))
    update_scheme(actor=actor, study=study, tasks=list(tasks.values()))
    _publish(actor, study)


@transaction.atomic
def switch_rules(*, actor: Actor, study: Study, on: bool) -> None:
    """Turn the rules on or off. A study with none gets its starter rules, and phrases are kept while off."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    workbench = Workbench.of(study)
    if on == (workbench.current_rules_id is not None):
        return
    if on and not _rulebook(study, workbench):
        workbench.starter_tasks = tasks_with_a_starter(study)
        if not workbench.starter_tasks:
            raise Conflict("This study has no rules to turn on. Write some phrases first.")
    workbench.rules_off = not on
    workbench.save()
    audit.record(actor, "model.rules_turned_on" if on else "model.rules_turned_off", study)
    _publish(actor, study)


@needs_lock
def start_study(actor: Actor, study: Study, *, rules: bool) -> None:
    Workbench.objects.create(study=study, rules_off=not rules, starter_tasks=tasks_with_a_starter(study))
    _publish(actor, study)


@needs_lock
def follow_scheme(actor: Actor, study: Study, before: Mapping[str, Task]) -> None:
    """Update the rules after a change of scheme. `before` holds the tasks as they were."""
    edited = {
        key
        for key, task in study.scheme.items()
        if task.phrases != (before[key].phrases if key in before else {})
    }
    if edited and study.reports.filter(patient__split=Split.TRAIN).exists():
        workbench = Workbench.of(study)
        workbench.edited_tasks = sorted(edited.union(workbench.edited_tasks))
        workbench.save()
    _publish(actor, study)


def _rulebook(study: Study, workbench: Workbench) -> Rulebook:
    return rulebook_for(study, (task.as_dict() for task in study.scheme.values()), workbench.starter_tasks)


def _publish(actor: Actor, study: Study) -> None:
    """If the rules have changed, store them. Readers get them at once, unless a model is in use."""
    workbench = Workbench.of(study)
    rulebook = Rulebook() if workbench.rules_off else _rulebook(study, workbench)
    earlier = workbench.current_rules
    if (earlier.checksum if earlier else Rulebook().digest) == rulebook.digest:
        return
    rules = workbench.current_rules = _add_rules(actor, study, rulebook) if rulebook else None
    workbench.save()

    active = active_version(study)
    if active and not _only_rules(active):
        if study.retrain_every and active.trained_here and set(active.shows.values()) != {"model"}:
            training.retrain(study)
    elif rules and (active or not study.suggestion_sources.filter(active=True).exists()):
        make_active(actor, study, rules.source)
    if rules:
        score_rules(actor, study)
    else:
        versions = study.model_versions.only("origin", "summary", "source", "study")
        suggestions.retire(study, [version.source_id for version in versions if _only_rules(version)])


def _only_rules(version: ModelVersion) -> bool:
    """Whether readers get nothing from it that was learnt."""
    return version.is_rules or (version.trained_here and "model" not in version.shows.values())


def _add_rules(actor: Actor, study: Study, rulebook: Rulebook) -> ModelVersion:
    from modeling.ml.untrained import rules_model

    taken = set(study.suggestion_sources.values_list("name", flat=True))
    names = (f"{PHRASES}-{number}" for number in count(1))
    name = next(name for name in names if name not in taken)
    return study.model_versions.create(
        source=study.suggestion_sources.create(name=name),
        origin=ModelVersion.Origin.RULES,
        rulebook=rulebook.to_json(),
        checksum=rulebook.digest,
        summary=rules_model(rulebook).summary.to_json(),
        preprocessing=preprocessing_of(study),
        created_by=as_user(actor),
    )
