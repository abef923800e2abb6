"""Redis stopped, frozen and flushed. Readers never notice, and no job is lost."""

from contextlib import ExitStack, contextmanager

import pytest

from tests.faults.reader import Reader
from tests.faults.site import frozen, frozen_with_supervisor
from tests.faults.work import Import
from tests.running import Client, wait_until

pytestmark = [
    pytest.mark.faults,
    pytest.mark.processes,
    pytest.mark.parametrize("site", ["cluster"], indirect=True),
]


@contextmanager
def stopped(redis):
    redis.stop()
    try:
        yield
    finally:
        redis.start()


def frozen_still(redis):
    return frozen(redis.process)


@pytest.mark.parametrize("outage", [stopped, frozen_still])
def test_reading_goes_on_and_jobs_wait_while_redis_is_down(site, outage):
    def stalls():
        return len(site.events("jobs.stalled", site.worker))

    with Reader(site) as reader, ExitStack() as fault:
        under_way, before = Import(site), stalls()
        with under_way.caught_halfway():
            fault.enter_context(outage(site.redis))
        under_way.finishes()

        waiting = Import(site)
        wait_until(lambda: stalls() > before, "the dispatcher to miss Redis")
        reader.goes_on()
        assert site.job(waiting.job)["state"] == "queued"
        assert "Waiting for a worker" in site.browser.get("/studies/reading/jobs/").text
        probe = Client(site.port).get("/readyz")
        assert (probe.status, probe.json["checks"]["redis"]) == (200, False)

        fault.close()
        waiting.finishes()
    assert reader.setbacks == []


def test_a_job_whose_message_was_flushed_is_sent_again(site):
    with Reader(site) as reader:
        with frozen_with_supervisor(site.process("quick worker")):
            # A worker that was held while it listened has one message on its way already.
            first = site.lead["reading"].post("releases/", {"name": "before-the-flush"})
            assert first.status == 202, first.text
            work = Import(site)
            sent = f"SELECT sent_at FROM annotation_job WHERE id = {work.job}"
            wait_until(lambda: site.value(sent) and site.redis.waiting_messages(), "the message to arrive")
            with frozen(site.process("dispatcher")):
                site.redis.client.flushall()
                assert site.redis.waiting_messages() == 0
        work.finishes()
    assert site.lead["reading"].get("releases/before-the-flush/").json["state"] == "ready"
    assert reader.setbacks == []
