"""The jobs of `modeling`. Long ones use the training queue, so that imports and pre-annotation never wait."""

from annotation.jobs.registry import JobKind
from annotation.models import Job
from modeling.models import ClassificationChunk, Experiment, ExperimentCell

_SLOW = Job.Queue.TRAINING


def _was_replaced(job: Job) -> str:
    """Refuse to retry a job whose work was given to a new one when its experiment or cohort resumed."""
    if any(
        owner.objects.filter(job=job).exists() for owner in (ClassificationChunk, Experiment, ExperimentCell)
    ):
        return ""
    return "This work has been resumed or replaced since, so this job is out of date."


TRAIN = JobKind(
    "model.train",
    "modeling.training.jobs.train_version",
    _SLOW,
    old_name="modeling.jobs.training.train_version",
)
LEARNING_CURVE = JobKind(
    "model.learning_curve",
    "modeling.training.jobs.draw_learning_curve",
    _SLOW,
    old_name="modeling.jobs.training.draw_learning_curve",
)
SCORE = JobKind(
    "model.score",
    "modeling.versions.jobs.scores.score_source",
    old_name="modeling.jobs.scores.score_source",
    dispensable=True,
)
PREANNOTATE = JobKind(
    "model.preannotate",
    "modeling.versions.jobs.preannotation.preannotate",
    old_name="modeling.jobs.preannotation.preannotate",
    dispensable=True,
)
COMPARE = JobKind("model.compare", "modeling.versions.jobs.comparison.compare_models")
MAKE_BUNDLE = JobKind(
    "bundle.make", "modeling.sharing.jobs.make_bundle", old_name="modeling.jobs.sharing.make_bundle"
)
IMPORT_BUNDLE = JobKind(
    "bundle.import", "modeling.sharing.jobs.import_bundle", old_name="modeling.jobs.sharing.import_bundle"
)
ACTIVE_DRAW = JobKind(
    "active_learning.draw",
    "modeling.active_learning.jobs.draw",
    old_name="modeling.jobs.active_learning.draw",
)
CHECK_LABELS = JobKind(
    "second_looks.check_labels",
    "modeling.second_looks.jobs.check_labels",
    old_name="modeling.jobs.second_looks.check_labels",
)
EXPERIMENT_CELL = JobKind(
    "experiment.cell",
    "modeling.experiments.jobs.run_one_cell",
    _SLOW,
    _was_replaced,
    old_name="modeling.jobs.experiments.run_one_cell",
)
EXPERIMENT_TABLES = JobKind(
    "experiment.tables",
    "modeling.experiments.jobs.combine_cells",
    _SLOW,
    _was_replaced,
    old_name="modeling.jobs.experiments.combine_cells",
)
CLASSIFY_CHUNK = JobKind(
    "cohort.classify",
    "modeling.cohorts.jobs.classify_chunk",
    _SLOW,
    _was_replaced,
    old_name="modeling.jobs.cohorts.classify_chunk",
)
ASK_LANGUAGE_MODEL = JobKind(
    "prompt.ask", "modeling.language.jobs.ask_language_model", Job.Queue.LANGUAGE, dispensable=True
)
TAKE_IN = JobKind("cohort.take_in", "modeling.cohorts.jobs.take_in", _SLOW, dispensable=True)

# Those that the pages of models list. Experiments and cohorts show their own progress.
OF_MODELS = (
    TRAIN,
    LEARNING_CURVE,
    SCORE,
    COMPARE,
    PREANNOTATE,
    MAKE_BUNDLE,
    IMPORT_BUNDLE,
    ACTIVE_DRAW,
    CHECK_LABELS,
    ASK_LANGUAGE_MODEL,
)
