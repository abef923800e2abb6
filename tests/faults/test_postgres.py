"""PostgreSQL restarted, and crashed, under running processes. None of them needs restarting."""

import pytest

from tests.faults.reader import Reader
from tests.faults.work import Import, Training
from tests.running import Client, running, wait_until

pytestmark = [
    pytest.mark.faults,
    pytest.mark.processes,
    pytest.mark.parametrize("site", ["cluster"], indirect=True),
]


def assert_outage_is_explained(site, reader):
    wait_until(lambda: "unavailable" in reader.setbacks, "the reader to be told")
    assert Client(site.port).get("/healthz").status == 200
    assert Client(site.port).get("/readyz").status == 503
    page = site.browser.get("/studies/reading/jobs/")
    assert page.status == 503
    assert "The database is busy or unavailable" in page.text


@pytest.mark.parametrize("how", ["stop", "crash"])
def test_in_a_submit(site, how):
    with Reader(site) as reader:
        with reader.caught_in_a_submit() as report:
            getattr(site.postgres, how)()
        try:
            assert_outage_is_explained(site, reader)
        finally:
            site.postgres.start()
    assert report in reader.acknowledged
    assert set(reader.setbacks) == {"unavailable"}


@pytest.mark.parametrize(("kind", "how"), [(Import, "crash"), (Training, "stop")])
def test_in_a_job(site, kind, how):
    family, before = site.server.family() + site.worker.family(), site.events("job.interrupted", site.worker)
    with Reader(site):
        work = kind(site)
        with work.caught_halfway():
            getattr(site.postgres, how)()
        try:
            wait_until(lambda: site.events("job.interrupted", site.worker) != before, "the job to notice")
        finally:
            site.postgres.start()
        assert work.finishes()["attempt"] > 1
    assert running(family) == family
