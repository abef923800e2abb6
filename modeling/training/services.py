"""Asking for a training, or for a version's learning curve."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.core.errors import Conflict, Invalid, NotAllowed
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import OPERATOR, Actor, is_administrator, require_role
from annotation.jobs.services import cancel_unfinished, enqueue
from annotation.models import Import, Job, Role, Split, Study, SuggestionSource
from modeling.core import job_kinds
from modeling.core.errors import as_user_errors
from modeling.core.examples import NOTHING_TO_CLASSIFY, examples_in, tasks_of, unlabelled_train_texts
from modeling.core.wording import named
from modeling.ml.presets import AUTO, AUTO_MEMBERS, DEFAULT_ENCODER, ENCODER, LISTS, PHRASES
from modeling.ml.settings import Settings
from modeling.models import ModelVersion, VectorFile, Workbench
from modeling.rules.queries import current_rules, rulebook_in, rules_of

AUTOMATIC = "retrain"
# The settings that a lead may choose. The rest come from the study.
CHOICES = (
    "model",
    "seed",
    "embedding",
    "width",
    "attention_filters",
    "max_epochs",
    "shared_encoder",
    "encoder",
    "fine_tune",
)


def request_training(
    *,
    actor: Actor,
    study: Study,
    choices: Mapping[str, Any] | None = None,
    vectors: VectorFile | None = None,
    test: bool = False,
    teacher: SuggestionSource | None = None,
) -> Job:
    """Queue a training. With `test`, the version is scored on the test split, and that use is counted.

    It also learns from the `teacher`'s labels on unlabelled train reports. Those never become final labels.
    """
    require_role(actor, study, Role.LEAD)
    chosen = {name: value for name, value in (choices or {}).items() if value not in (None, "")}
    if vectors:
        chosen.setdefault("embedding", "file")
    elif chosen.get("embedding") == "file":
        vectors = study.vector_files.order_by("supplied_at").last()
        if vectors is None:
            raise Invalid(
                "The file embedding needs a file of vectors, and none has been supplied.", "vectors"
            )
    if not chosen.get("fine_tune"):
        chosen.pop("fine_tune", None)
    if chosen.get("model") == ENCODER:
        chosen.setdefault("encoder", next(iter(encoders_of(study)), DEFAULT_ENCODER))
    settings = settings_for(study, chosen, vectors, current_rules(study))
    if teacher:
        _check_teacher(study, teacher, settings)
    if sentence := shortfall(study, settings):
        raise Conflict(sentence)
    if settings.encoder:
        _check_encoder(actor, study, settings.encoder)

    arguments = {"choices": chosen, "vectors": vectors and vectors.pk, "test": test}
    if teacher:
        arguments["teacher"] = teacher.pk
    key = hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).hexdigest()
    with transaction.atomic():
        lock(study)
        cancel_waiting_retraining(study)
        job = _enqueue(actor, study, "Training", arguments, f"train {key}")
        audit.record(
            actor, "model.training_requested", study, job=job.pk, test=test, source=teacher and teacher.pk
        )
    return job


def encoders_of(study: Study) -> list[str]:
    """The pretrained encoders that an administrator has trained with in this study, latest first."""
    own = study.model_versions.exclude(origin=ModelVersion.Origin.IMPORTED)
    named = own.filter(summary__settings__has_key="encoder").order_by("-pk")
    return list(
        dict.fromkeys(settings["encoder"] for settings in named.values_list("summary__settings", flat=True))
    )


def _check_encoder(actor: Actor, study: Study, name: str) -> None:
    from modeling.ml.encoder_source import read_config

    if not is_administrator(actor) and name not in encoders_of(study):
        raise NotAllowed(
            "The server downloads and loads whatever encoder is named, so only an administrator may name a "
            "new one. Once they have trained with it in this study, any lead may."
        )
    with as_user_errors():
        read_config(name)


def _check_teacher(study: Study, teacher: SuggestionSource, settings: Settings) -> None:
    if not settings.starts_from_rules:
        names = ", ".join([AUTO, *AUTO_MEMBERS])
        raise Invalid(f"Only these can learn from another model's labels: {names}.", "teacher")
    if teacher.outside:
        if not unlabelled_train_texts(study).filter(suggestions__source=teacher).exists():
            raise Conflict(
                f"{teacher.name} has answered no unlabelled training report, so it has nothing to teach."
            )
    elif teacher.version.is_rules:
        raise Invalid("A model learns from the rules without being told to.", "teacher")
    elif teacher.version.flagged_at:
        raise Conflict(
            f"{teacher.name} learnt from reports that have since been erased, so it may not teach."
        )
    if sentence := labels_lacking(study):
        raise Conflict(f"People's labels are needed too, to check what is learnt. {sentence}")


@needs_lock
def retrain_if_due(study: Study) -> None:
    if not study.retrain_every or labels_since_training(study) < study.retrain_every:
        return
    # An import stores its labels chunk by chunk, and one training at its end learns from them all.
    imports = study.imports.filter(kind=Import.Kind.LABELS, state=Import.State.RUNNING)
    if all(each.present_state != Import.State.RUNNING for each in imports):
        retrain(study)


@needs_lock
def retrain(study: Study) -> None:
    """Train again with the active version's settings, unless no task can be learnt yet."""
    _enqueue(OPERATOR, study, "Retraining", {"automatic": True}, AUTOMATIC)


@needs_lock
def cancel_waiting_retraining(study: Study) -> None:
    """Call it for a training that has yet to read the labels, which that retraining would only repeat."""
    cancel_unfinished(study.jobs.filter(key=AUTOMATIC, state=Job.State.QUEUED))


def labels_since_training(study: Study) -> int:
    return study.final_labels_made - Workbench.of(study).labels_at_training


@needs_lock
def reset_label_count(study: Study) -> None:
    Workbench.objects.update_or_create(study=study, defaults={"labels_at_training": study.final_labels_made})


def shortfall(study: Study, settings: Settings) -> str:
    """If a training could answer no task, a sentence that says what it lacks."""
    from modeling.ml.untrained import written_tasks

    if written_tasks(tasks_of(study), settings) or (settings.rulebook and settings.model not in LISTS):
        return ""
    if settings.model == PHRASES:
        return "This study has no rules. Write phrases, or turn the rules on, under Phrases."
    return labels_lacking(study)


def labels_lacking(study: Study) -> str:
    """If no task has enough labels to learn from, a sentence that says how many are needed."""
    from modeling.ml.dataset import distinct, trainable

    if not study.targets:
        return NOTHING_TO_CLASSIFY
    ready, skipped = trainable(tasks_of(study), distinct(examples_in(study, Split.TRAIN)))
    return "" if ready else " ".join(named(why, study.targets[key]) for key, why in skipped.items())


def choices_of(version: ModelVersion) -> dict[str, Any]:
    return {name: value for name, value in version.summary["settings"].items() if name in CHOICES}


def settings_for(
    study: Study, choices: Mapping[str, Any], vectors: VectorFile | None, rules: ModelVersion | None
) -> Settings:
    for name in sorted(choices.keys() - set(CHOICES)):
        raise Invalid(f"There is no training setting named {name}. Choose from {', '.join(CHOICES)}.")
    with as_user_errors():
        return Settings(
            **choices,
            rules=rules_of(study),
            rulebook=rulebook_in(rules),
            vectors_file=vectors.file.path if vectors else None,
        )


@transaction.atomic
def request_learning_curve(*, actor: Actor, study: Study, version: ModelVersion) -> Job:
    require_role(actor, study, Role.LEAD)
    if version.imported:
        raise Conflict("An imported version was not trained on this study's labels, so it has no curve here.")
    if version.is_rules:
        raise Conflict(
            "Rules do not learn from labels, so they have no learning curve. Train a version first."
        )
    job = enqueue(
        actor=actor,
        study=study,
        title=f"Learning curve of version {version.number}",
        kind=job_kinds.LEARNING_CURVE,
        arguments={"version": version.number},
        key=f"source {version.source_id} curve",
    )
    audit.record(actor, "model.curve_requested", study, version=version.number)
    return job


def _enqueue(actor: Actor, study: Study, title: str, arguments: Mapping[str, Any], key: str) -> Job:
    reset_label_count(study)
    return enqueue(
        actor=actor,
        study=study,
        title=title,
        kind=job_kinds.TRAIN,
        arguments=arguments,
        key=key,
    )
