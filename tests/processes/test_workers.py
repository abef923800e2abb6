"""Jobs, in real worker processes."""

import os
from pathlib import Path

import psutil
import pytest

from annotation.importing import uploads
from tests.processes.handlers import add_job, outcome
from tests.running import kill, running, wait_until

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def site(site):
    site.environment["OVERREAD_JOB_LEASE_SECONDS"] = "4"
    site.environment["PYTHONPATH"] = str(Path(__file__).with_name("startup"))
    site.add_study("jobs", "ams", {})
    abandoned = site.home / "files" / uploads.FOLDER / "abandoned"
    abandoned.parent.mkdir(parents=True, exist_ok=True)
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    return site.start()


def test_a_worker_deletes_an_abandoned_upload(site):
    folder = site.home / "files" / uploads.FOLDER
    wait_until(lambda: not (folder / "abandoned").exists(), "the upload to be deleted")


def runner_of(site, name, attempt):
    path = site.folder / f"{name}.attempt{attempt}"
    pid = wait_until(
        lambda: path.exists() and path.read_text(encoding="ascii"), f"attempt {attempt} of {name}"
    )
    return psutil.Process(int(pid))


def test_a_job_survives_the_killing_of_its_worker_and_delays_no_quick_job(site):
    training = site.call(add_job, str(site.folder), "training", "training")
    first = runner_of(site, "training", attempt=1)
    assert first in site.worker.family()

    (site.folder / "quick.release").touch()
    site.call(add_job, str(site.folder), "quick", "quick")
    assert runner_of(site, "quick", attempt=1) != first

    kill([first])
    assert runner_of(site, "training", attempt=2) in site.worker.family()
    (site.folder / "training.release").touch()
    result = {"in_celery_worker": bool(site.redis_url)}
    assert site.call(outcome, training) == {"state": "done", "attempt": 2, "result": result}
    assert "The training worker stopped with exit code -9" in site.worker.output


def test_a_job_cut_short_by_a_shutdown_is_finished_by_a_worker_started_later(site):
    job = site.call(add_job, str(site.folder), "interrupted", "training")
    runner_of(site, "interrupted", attempt=1)
    family = site.worker.family()
    assert site.worker.stop() == 0
    wait_until(lambda: not running(family), "every process to end", 10)

    (site.folder / "interrupted.release").touch()
    worker = site.launch("worker", "--queue", "training")
    assert site.call(outcome, job)["state"] == "done"
    assert runner_of(site, "interrupted", attempt=2) in worker.family()
    assert worker.stop() == 0
    assert "Traceback" not in worker.output
