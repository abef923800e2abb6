"""Starting, resuming and cancelling experiments, and handing their cells to workers."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction

from annotation import audit
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock, needs_lock
from annotation.core.permissions import OPERATOR, Actor, as_user, require_role
from annotation.jobs import fan_out
from annotation.jobs.registry import JobKind
from annotation.jobs.services import cancel_unfinished, enqueue
from annotation.models import Job, Role, Split, Study
from modeling.core import job_kinds
from modeling.core.errors import as_user_errors
from modeling.core.examples import Labels, examples_by_text, labels_in, last_report_id, tasks_of
from modeling.experiments.queries import has_originals, jobs_of
from modeling.ml.experiments.plan import DEIDENTIFIED, ObeidOptions, ShinOptions, plan, uses_originals
from modeling.models import Experiment, ExperimentCell
from modeling.rules.queries import rules_of

WAITING_CELLS = 2
MAX_CELLS = 2000
MAX_VALUES = 30
DEFAULTS = {"shin": asdict(ShinOptions()), "obeid": asdict(ObeidOptions())}
_KINDS = {bool: "true or false", int: "whole numbers", float: "numbers", str: "names"}


def start_experiment(
    *, actor: Actor, study: Study, name: str, options: Mapping[str, Any] | None = None
) -> Experiment:
    require_role(actor, study, Role.LEAD)
    options = completed_options(study, name, options or {})
    for option in options.keys() & DEFAULTS.get(name, {}).keys():
        _check_kind(option, options[option], DEFAULTS[name][option])
    with as_user_errors():
        cells = plan(name, options)
    if len(cells) > MAX_CELLS:
        raise Invalid(f"These options make {len(cells):,} cells, and the limit is {MAX_CELLS:,}.")
    originals = any(map(uses_originals, cells))
    if originals and not has_originals(study):
        raise Conflict("This study has no original text to compare with. Use de-identified text alone.")
    labels = {split: labels_in(study, split, to_score=True) for split in Split.values}
    _require_learnable(study, labels[Split.TRAIN])
    if name == "shin" and not all(labels.values()):
        raise Conflict(
            "The shin experiment needs final labels in all three sets of reports. Label more first."
        )
    frozen = [[text_id, dict(tasks)] for by_text in labels.values() for text_id, tasks in by_text.items()]

    with transaction.atomic():
        lock(study)
        experiment = study.experiments.create(
            name=name,
            options=options,
            rules={key: rules.to_json() for key, rules in rules_of(study).items()},
            labels=frozen,
            labelled_reports=len(frozen),
            last_report=last_report_id(study),
            created_by=as_user(actor),
        )
        ExperimentCell.objects.bulk_create(ExperimentCell(experiment=experiment, plan=cell) for cell in cells)
        advance(experiment)
        audit.record(actor, "experiment.started", study, experiment=experiment.pk, originals=originals)
    return experiment


def _require_learnable(study: Study, train_labels: Labels) -> None:
    """Refuse an experiment with too few labels. Unlike a training, it cannot fall back on the rules."""
    from modeling.ml.dataset import distinct, trainable

    examples = distinct(examples_by_text(train_labels, Split.TRAIN).values())
    ready, skipped = trainable(tasks_of(study), examples)
    if not ready:
        raise Conflict(" ".join(skipped.values()))


def _check_kind(option: str, given: object, default: object) -> None:
    listed = isinstance(default, tuple)
    kind = type(default[0] if isinstance(default, tuple) else default)
    values = given if listed and isinstance(given, list) else [given]
    if not all(type(value) is kind or (type(value), kind) == (int, float) for value in values):
        raise Invalid(f"The option {option} takes {_KINDS[kind]}.", f"options.{option}")
    if len(values) > MAX_VALUES:
        raise Invalid(f"The option {option} takes at most {MAX_VALUES} values.", f"options.{option}")


def completed_options(study: Study, name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    without_originals = name == "obeid" and "texts" not in options and not has_originals(study)
    return {**options, "texts": [DEIDENTIFIED]} if without_originals else dict(options)


@transaction.atomic
def resume_experiment(*, actor: Actor, study: Study, experiment: Experiment) -> None:
    """Go on after a failure or a cancellation. Cells that have finished are not run again."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    experiment.refresh_from_db()
    if experiment.finished_at:
        raise Conflict("This experiment has finished.")
    broken = list(fan_out.broken(jobs_of(experiment)).values_list("pk", flat=True))
    experiment.cells.filter(job__in=broken).update(job=None)
    if experiment.job_id in broken:
        experiment.job = None
        experiment.save(update_fields=["job"])
    advance(experiment)
    audit.record(actor, "experiment.resumed", study, experiment=experiment.pk)


@transaction.atomic
def cancel_experiment(*, actor: Actor, study: Study, experiment: Experiment) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    if cancel_unfinished(jobs_of(experiment)):
        audit.record(actor, "experiment.cancelled", study, experiment=experiment.pk)


@needs_lock
def advance(experiment: Experiment) -> None:
    """Queue the next cells or, once all are done, their combining."""
    if fan_out.broken(jobs_of(experiment)).exists():
        return
    cells = experiment.cells.filter(done=False)
    kind = job_kinds.EXPERIMENT_CELL
    fan_out.hand_out(
        cells, WAITING_CELLS, lambda cell: _enqueue(experiment, cell.plan["title"], kind, cell=cell.pk)
    )
    if not cells.exists() and experiment.job_id is None:
        experiment.job = _enqueue(experiment, "tables and plots", job_kinds.EXPERIMENT_TABLES)
        experiment.save(update_fields=["job"])


def _enqueue(experiment: Experiment, title: str, kind: JobKind, **arguments: int) -> Job:
    return enqueue(
        actor=experiment.created_by or OPERATOR,
        study=experiment.study,
        title=f"Experiment {experiment.pk}: {title}",
        kind=kind,
        arguments={"experiment": experiment.pk, **arguments},
    )
