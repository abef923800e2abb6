"""Workers as on several hosts: each has a data folder of its own, and all share the rest."""

import pytest

from annotation.core import keys
from tests.faults.site import frozen_with_supervisor
from tests.faults.work import Import, Training
from tests.running import wait_until

pytestmark = [
    pytest.mark.faults,
    pytest.mark.processes,
    pytest.mark.parametrize("site", ["cluster"], indirect=True),
]


@pytest.fixture
def other_host(site, tmp_path, monkeypatch):
    """Commands now start as on a host that has only the environment, and no secret.keys."""
    shared = (site.home / "secret.keys").read_text(encoding="ascii").strip()
    monkeypatch.setitem(site.environment, "OVERREAD_KEYS", shared)
    monkeypatch.setitem(site.environment, "OVERREAD_HOME", str(tmp_path / "home"))
    first = len(site.services)
    yield
    for service in site.services[first:]:
        service.kill()


@pytest.mark.parametrize(
    ("given", "cause"), [(keys.generate(), "not the ones"), ("", "are not here")], ids=["wrong", "none"]
)
def test_a_worker_without_the_right_keys_refuses_to_start(site, other_host, given, cause):
    site.environment["OVERREAD_KEYS"] = given
    refused = site.attempt("worker")
    assert refused.returncode == 1
    assert cause in refused.stderr
    assert "Traceback" not in refused.stderr


def jobs_started_by(site, worker):
    return [entry["job"] for entry in site.events("job.started", worker)]


def test_another_host_takes_over_from_a_frozen_one_which_then_publishes_nothing(site, other_host, tmp_path):
    work = Training(site)
    with work.caught_halfway():
        other = site.launch("worker", "--health-file", tmp_path / "healthy")
        work.finishes()
    assert work.job in jobs_started_by(site, other)
    wait_until(
        lambda: work.job in [e["job"] for e in site.events("job.ended", site.worker)], "the stale attempt"
    )
    work.check()
    assert (tmp_path / "healthy").exists()

    # The upload is written by the web server, and read and decrypted on the other host.
    with frozen_with_supervisor(site.process("quick worker")):
        upload = Import(site)
        upload.finishes()
    assert upload.job in jobs_started_by(site, other)


def test_a_report_is_preannotated_while_a_training_has_not_finished(site):
    lead = site.lead["models"]
    Training.once(site)
    work = Training(site)
    with work.caught_halfway():
        [added] = lead.post(
            "reports/?queue=false", [{"source_id": "late", "text": "Confused and drowsy."}]
        ).json
        wait_until(lambda: lead.get(f"reports/{added['id']}/").json["suggestions"], "a suggestion", 300)
        assert work.versions() == work.before
    work.finishes()
