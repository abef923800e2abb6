"""`overread demo --sample`: the files that docs/tutorial.md imports."""

import json

import pytest
from django.core.management import CommandError

from modeling.demo import sample
from tests.harness.cast import command


def test_the_files_import_unaided_and_leave_a_pool_and_a_few_disputes(cast, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "REPORTS", 60)
    monkeypatch.setattr(sample, "READ", 50)
    monkeypatch.setattr(sample, "DISPUTES_LEFT", 2)
    reports, readings = command("demo", "--sample", tmp_path / "new" / "folder").splitlines()

    assert json.loads(command("import", cast.study.slug, reports, "--no-queue", "--json"))["created"] == 60
    assert json.loads(command("import-labels", cast.study.slug, readings, "--json"))["skipped"] == 0

    counts = cast.api(cast.lead).get(cast.api_url("progress/")).json()["reports"]
    assert {state: n for state, n in counts.items() if n} == {"pool": 10, "disputed": 2, "final": 48}
    assert cast.study.patients.count() < 60


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(CommandError, match="Give another folder"):
        command("demo", "--sample", tmp_path / "file")
    assert (tmp_path / "file").read_text() == "mine"
