"""The example script, a generated client and a webhook, against a real server."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness.receiver import Receiver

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
