"""The example script, a generated client and a webhook, against a real server."""

import importlib
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.receiver import Receiver
from tests.running import wait_until

pytestmark = pytest.mark.processes
DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def token(site, receiver):
    """Of the lead of another study, who may therefore create one."""
    site.environment["OVERREAD_WEBHOOK_URLS"] = receiver.url
    site.run("study", "create", "scripts", "--scheme", "ams")
    site.run("user", "add", "scripter", "--study", "scripts", "--role", "lead")
    site.start()
    return site.run("user", "token", "scripter").strip()


def test_the_example_runs_a_study_to_its_final_labels(site, token):
    command = [sys.executable, DOCS / "examples" / "whole_study.py", site.url, token]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    assert done.returncode == 0, done.stderr
    rows = [line.split()[:2] for line in done.stdout.splitlines()]
    assert rows == [["source_id", "effusion"], ["A1", "1"], ["A2", "0"], ["A3", "1"]]
    assert "Seen on [DATE]." in done.stdout


def test_a_generated_client_makes_the_main_calls(site, token, receiver, tmp_path, monkeypatch):
    (tmp_path / "config.yaml").write_text("post_hooks: []\n")
    options = ["--path", DOCS / "openapi.yaml", "--meta", "none", "--config", "config.yaml"]
    command = [
        sys.executable,
        "-m",
        "openapi_python_client",
        "generate",
        "--output-path",
        "generated",
        *options,
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300, check=True)
    assert b"will not be generated" not in done.stdout + done.stderr
    monkeypatch.syspath_prepend(tmp_path)
    models, types = map(importlib.import_module, ("generated.models", "generated.types"))
    client = importlib.import_module("generated").AuthenticatedClient(
        site.url, token, headers={"Prefer": "handling=strict"}
    )

    def call(operation, *path, **named):
        [file] = tmp_path.glob(f"generated/api/*/{operation}.py")
        module = importlib.import_module(f"generated.api.{file.parent.name}.{operation}")
        reply = module.sync_detailed(*path, client=client, **named)
        assert reply.status_code < 300, reply.content
        return reply.content if reply.parsed is None else reply.parsed

    def send(operation, shape, *path, **body):
        return call(operation, *path, body=getattr(models, f"{shape}Request").from_dict(body))

    study = send("studies_create", "NewStudy", slug="generated", scheme="head-ct", readers=1).slug
    send("members_create", "Invitation", study, name="scripter", roles=["annotator"])
    secret = send("webhooks_create", "Webhook", study, url=receiver.url, events=["batch.finished"]).secret
    table = types.File(io.BytesIO(b"k,body\n1,Acute subdural hematoma.\n2,No hematoma.\n"), "a.csv")
    upload = models.ReportsUploadRequest(file=[table], id="k", text=["body"], queue=False)
    number = call("imports_create", study, body=upload).id
    wait_until(lambda: call("imports_retrieve", study, number).state == "done", "the import")

    [found] = call(
        "reports_list", study, phrase="hematoma", mention=models.ReportsListMention.AFFIRMED
    ).results
    assert send("batches_create", "NewBatch", study, method="chosen", where={"id": [found.id]}).reports == 1
    offer = call("next_create", study)
    answers = dict.fromkeys(offer.tasks, "1")
    send("assignments_submit_create", "Reading", study, offer.assignment, answers=answers)
    assert call("reports_retrieve", study, found.id).labels.to_dict() == answers
    assert call("progress_retrieve", study).reports["final"] == 1
    [predicted] = send("predict_create", "Predicting", study, reports=[{"text": "No bleed."}]).predictions
    assert predicted.suggestions["bleed"].label == "0"

    assert json.loads(call("export_jsonl", study, phrase="subdural"))["labels"] == answers
    assert found.id in call("export_csv", study)

    wait_until(lambda: receiver.requests, "the webhook's message")
    assert receiver.verified(secret)[0]["data"]["final"] == 1
