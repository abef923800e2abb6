"""Jobs that release 1.0 left waiting or failed still run, under its rules for retrying.

The archive holds a data folder and a backup. Release 1.0's own code wrote both, from synthetic notes.
"""

import zipfile
from pathlib import Path

import pytest

from tests.running import RunningInstallation

pytestmark = pytest.mark.processes

WAITING = {
    "annotation.services.import_undo.run",
    "annotation.services.uploads.run",
    "annotation.services.release_building.build",
    "annotation.services.stepwise.run",
    "annotation.services.text_versions.run_refresh",
    "modeling.jobs.scores.score_source",
    "modeling.jobs.sharing.make_bundle",
    "modeling.jobs.cohorts.classify_chunk",
    "modeling.jobs.preannotation.preannotate",
    "modeling.jobs.active_learning.draw",
}
FAILED_TRAINING, FAILED_PURGE = 20, 9


def work_through():
    from annotation.core.permissions import OPERATOR
    from annotation.jobs import running, study_wide
    from annotation.jobs.dispatch import run_jobs
    from annotation.jobs.queries import why_not_retriable
    from annotation.jobs.services import retry
    from annotation.models import Destruction, Job

    waiting = list(Job.objects.filter(state="queued", study__slug="ams").values_list("pk", flat=True))
    training = Job.objects.get(pk=FAILED_TRAINING)
    study = training.study
    retry(actor=OPERATOR, study=study, job=training)
    # The release would be refused while this change has not reached every report.
    [change] = study_wide.unfinished(study)
    running.run(change.pk)
    run_jobs()
    ended = Job.objects.filter(pk__in=[*waiting, training.pk])
    return {
        "jobs": {job.handler: job.error or job.state for job in ended},
        "purge": why_not_retriable(Job.objects.get(pk=FAILED_PURGE)),
        "imports": list(study.imports.order_by("pk").values_list("state", flat=True)),
        "destroyed": Destruction.objects.exclude(finished_at=None).count(),
    }


@pytest.mark.parametrize("kept_in", ["home", "backup"])
def test_they_run(kept_in, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("jobs-left-by-1.0.zip")) as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.startswith(kept_in)])
    environment = {"DATABASE_URL": ""} if kept_in == "home" else {}
    with RunningInstallation(tmp_path, REDIS_URL="", **environment) as site:
        if kept_in == "backup":
            site.run("restore", tmp_path / "backup")
        found = site.call(work_through)
    assert found["jobs"] == dict.fromkeys({*WAITING, "modeling.jobs.training.train_version"}, "done")
    assert "must be asked for and confirmed again" in found["purge"]
    assert found["imports"] == ["undone", "done"]
    assert found["destroyed"] == 1
