"""The jobs of `annotation`, each with its rule for retrying. All use the quick queue."""

from annotation.jobs.registry import JobKind
from annotation.models import Import, Job


def _upload_is_gone(job: Job) -> str:
    waiting = job.study.imports.filter(job=job, state=Import.State.RUNNING, uploads__isnull=False)
    return "" if waiting.exists() else "The uploaded files are no longer waiting. Upload them again."


def _undo_has_ended(job: Job) -> str:
    if job.study.imports.filter(job=job, state=Import.State.UNDOING).exists():
        return ""
    return "This import is no longer being undone. Its page shows what became of it."


def _release_is_gone(job: Job) -> str:
    wanted = job.study.releases.filter(job=job, withdrawn_at=None)
    return "" if wanted.exists() else "This release was withdrawn or replaced. Make it again."


def _serves_originals(job: Job) -> str:
    reason = "This job shows readers the originals, so it must be asked for and confirmed again."
    return reason if job.arguments["serve_originals"] else ""


IMPORT = JobKind(
    "import.run",
    "annotation.importing.uploads.run",
    why_not_retriable=_upload_is_gone,
    old_name="annotation.services.uploads.run",
)
UNDO_IMPORT = JobKind(
    "import.undo",
    "annotation.importing.undo.run",
    why_not_retriable=_undo_has_ended,
    old_name="annotation.services.import_undo.run",
)
BUILD_RELEASE = JobKind(
    "release.build",
    "annotation.exporting.release_job.build",
    why_not_retriable=_release_is_gone,
    old_name="annotation.services.release_building.build",
)
DELETE_RELEASE_FILES = JobKind(
    "release.delete_files",
    "annotation.exporting.releases.delete_withdrawn_files",
    old_name="annotation.services.releases.delete_withdrawn_files",
)
REFRESH_TEXTS = JobKind(
    "texts.refresh",
    "annotation.deid_review.text_versions.run_refresh",
    why_not_retriable=_serves_originals,
    old_name="annotation.services.text_versions.run_refresh",
)
PURGE_ORIGINALS = JobKind(
    "originals.purge",
    "annotation.deid_review.purging.run_purge",
    why_not_retriable=lambda job: "Purging cannot be undone, so it must be asked for and confirmed again.",
    old_name="annotation.services.purging.run_purge",
)
DESTROY_STUDY = JobKind(
    "study.destroy",
    "annotation.governance.destruction.erase",
    old_name="annotation.services.destruction.erase",
)
STUDY_WIDE = JobKind(
    "study.change", "annotation.jobs.study_wide.run", old_name="annotation.services.stepwise.run"
)

# The changes that STUDY_WIDE can take to every report, by the name in its `step` argument.
STUDY_WIDE_STEPS = {
    "ask_new_tasks": "annotation.studies.scheme_changes.ask_new_tasks",
    "decide_again": "annotation.studies.services.decide_again",
    "reorder_disputes": "annotation.studies.scheme_changes.reorder_disputes",
    "retire_answers": "annotation.reading.retiring.retire_answers",
}
