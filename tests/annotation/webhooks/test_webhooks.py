import json
import time

import pytest
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from annotation.deid_review.text_versions import refresh_texts
from annotation.jobs.services import cancel
from annotation.models import WebhookMessage
from annotation.webhooks import sending
from annotation.webhooks.addresses import is_allowed
from tests.harness.cast import command, run_jobs
from tests.harness.receiver import Receiver


@pytest.fixture
def receiver(settings):
    with Receiver() as receiver:
        settings.OVERREAD_WEBHOOK_URLS = [receiver.url]
        yield receiver


def add(cast, url, **fields):
    return cast.api(cast.lead).post(cast.api_url("webhooks/"), {"url": url, **fields}).json()


def log(cast, hook):
    return cast.api(cast.lead).get(cast.api_url(f"webhooks/{hook['id']}/messages/")).json()["results"]


def cancel_a_job(cast):
    cancel(actor=cast.lead, study=cast.study, job=refresh_texts(actor=cast.lead, study=cast.study))


def send_early():
    WebhookMessage.objects.update(due_at=timezone.now())
    sending.send_due()


def test_each_event_is_signed_and_holds_only_ids_and_counts(ams, receiver, tmp_path):
    ams.add_reports()
    ams.read(ams.ann), ams.read(ams.bob)
    hook = add(ams, f"{receiver.url}/ams?key=1")
    [report] = ams.add_reports(["A zebra."])
    ams.read(ams.ann, ams="1")
    sending.send_due()
    assert receiver.requests == []
    ams.read(ams.bob, ams="0")
    sending.send_due()
    (tmp_path / "a.csv").write_text(f"id,ams\n{report.public_id},1\n")
    command("import-predictions", "ams", tmp_path / "a.csv", "--name", "zebra", "--show")
    ams.api(ams.lead).post(ams.api_url("releases/"), {"name": "v1"})
    run_jobs()
    for _ in range(2):
        sending.send_due()

    batch, model, release, job = receiver.verified(hook["secret"])
    counts = {"reports": 1, "readings": 2, "final": 0, "disputed": 1}
    assert batch["data"] == {"study": "ams", "batch": report.batch_items.get().batch_id, **counts}
    assert (model["type"], model["data"]["model"][:8]) == ("model.activated", "outside-")
    assert (release["data"]["release"], release["data"]["reports"]) == ("v1", 1)
    assert (job["data"]["kind"], job["data"]["state"]) == ("release.build", "done")
    assert {path for path, _, _ in receiver.requests} == {"/hooks/ams?key=1"}
    assert not any(b"zebra" in body for _, _, body in receiver.requests)
    assert "secret" not in ams.api(ams.lead).get(ams.api_url("webhooks/")).json()["results"][0]
    with pytest.raises(WebhookVerificationError):
        receiver.verified(add(ams, receiver.url)["secret"])


def test_a_message_is_tried_again_under_its_id_and_follows_no_redirect(ams, receiver, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 1.0)
    hook, unasked = add(ams, receiver.url), add(ams, receiver.url, events=["release.frozen"])
    receiver.statuses = [500, 307, "drip"]
    cancel_a_job(ams)
    for _ in range(2):
        sending.send_due()
    assert len(receiver.requests) == 1
    began = time.monotonic()
    for _ in range(4):
        send_early()
    assert time.monotonic() - began < 15
    [message] = log(ams, hook)
    assert (message["state"], [a["status"] for a in message["attempts"]]) == (
        "delivered",
        [500, 307, None, 204],
    )
    assert {(path, headers["webhook-id"]) for path, headers, _ in receiver.requests} == {
        ("/hooks", message["id"])
    }
    assert log(ams, unasked) == []


@pytest.mark.parametrize("statuses", [[410], [503] * 10])
def test_a_message_that_was_given_up_can_be_sent_again(ams, receiver, statuses):
    hook = json.loads(command("webhook", "add", "ams", receiver.url, "--json"))
    receiver.statuses = list(statuses)
    cancel_a_job(ams)
    for _ in range(12):
        send_early()
    assert len(receiver.requests) == len(statuses)
    assert "failed" in command("webhook", "log", "ams", hook["id"])
    command("webhook", "resend", "ams", hook["id"])
    sending.send_due()
    assert log(ams, hook)[0]["state"] == "delivered"
    command("webhook", "remove", "ams", hook["id"])
    assert command("webhook", "list", "ams") == ""


def test_nothing_goes_to_an_address_that_is_not_or_no_longer_allowed(ams, receiver, settings):
    assert add(ams, receiver.url.replace("hooks", "other"))["field"] == "url"
    hook = add(ams, receiver.url)
    settings.OVERREAD_WEBHOOK_URLS = []
    assert add(ams, receiver.url)["field"] == "url"
    cancel_a_job(ams)
    sending.send_due()
    assert receiver.requests == []
    assert log(ams, hook)[0]["attempts"][0]["error"] == "The address is no longer allowed."


def test_an_allowed_address_admits_only_what_lies_under_it(settings):
    """Only strings are compared here."""
    settings.OVERREAD_WEBHOOK_URLS = ["https://hooks.example/ct/", " "]
    allowed = ["https://hooks.example/ct", "https://HOOKS.example:443/ct/a?b=1"]
    refused = [
        "http://hooks.example/ct",
        "https://hooks.example:8443/ct",
        "https://hooks.example/ctx",
        "https://hooks.example/ct/../admin",
        "https://hooks.example/ct/%2e%2e/admin",
        "https://hooks.example.other.example/ct",
        "https://hooks.example@other.example/ct",
        "https://name@hooks.example/ct",
        "https://hooks.example/ct/a\r\nHost: other.example",
        "ftp://hooks.example:443/ct",
        "https://[/ct",
        "",
    ]
    assert [url for url in allowed + refused if is_allowed(url)] == allowed
