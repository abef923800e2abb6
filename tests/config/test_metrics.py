from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from annotation.models import Job


def test_metrics_are_off_until_there_is_a_token_and_then_need_it(db, settings):
    assert Client().get("/metrics", HTTP_AUTHORIZATION="Bearer ").status_code == 404
    settings.OVERREAD_METRICS_TOKEN = "secret"
    assert Client().get("/metrics").status_code == 401
    assert Client().get("/metrics", HTTP_AUTHORIZATION="Bearer sécret").status_code == 401


def test_metrics_count_requests_and_jobs_and_name_nothing(ams, settings):
    def scrape():
        text = Client().get("/metrics", HTTP_AUTHORIZATION="Bearer secret").text
        assert [word for word in ("/ams/", "private", "ann") if word in text] == []
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return {(sample.name, *sorted(sample.labels.values())): sample.value for sample in samples}

    settings.OVERREAD_METRICS_TOKEN = "secret"
    before, long_ago = scrape(), timezone.now() - timedelta(minutes=10)
    for state in (Job.State.QUEUED, Job.State.QUEUED, Job.State.FAILED, Job.State.DONE):
        ams.study.jobs.create(title="private", handler="import.run", state=state, created_at=long_ago)
    ams.api(ams.ann).post(ams.api_url("next/?private"))
    Client().get("/private/")

    after = scrape()
    asked = ("overread_request_seconds_count", "/api/v1/studies/<slug:study>/next/", "204", "POST")
    assert after[asked] - before.get(asked, 0) == 1
    assert after["overread_jobs", "queued", "quick"] == 2
    assert after["overread_jobs", "running", "training"] == 0
    assert after["overread_oldest_job_seconds", "queued", "quick"] == pytest.approx(600, abs=60)
    assert after["overread_failed_jobs", "import.run"] == 1
