"""A model leaves one installation for another, a patient withdraws, and the first study is destroyed."""

import csv
import json

import pytest

from annotation.synthetic import emergency_notes
from tests.running import RunningInstallation

pytestmark = [pytest.mark.processes, pytest.mark.postgresql]


def test_a_bundle_predicts_alike_elsewhere_and_outlives_the_study_that_made_it(site, tmp_path):
    notes, table, bundle = list(emergency_notes(80)), tmp_path / "notes.csv", tmp_path / "model.zip"
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = [(note.source_id, f"mrn{n}", note.text, note.labels["ams"]) for n, note in enumerate(notes)]
        csv.writer(file).writerows([("id", "mrn", "text", "ams"), *rows])
    # Without a broker, each command runs its own job.
    site.environment["REDIS_URL"] = ""
    site.run("study", "create", "origin", "--scheme", "ams")
    site.run("import", "origin", table, "--no-queue")
    site.run("import-labels", "origin", table)
    site.run("train", "origin", "--model", "nam", "--width", 32)
    site.run("model", "export", "origin", 1, "--output", bundle)
    predicted = site.run("predict", "origin", table, "--model-version", 1)

    erased = json.loads(site.run("withdraw", "origin", "--source-patient", "MRN7", "--yes", "--json"))
    assert erased["reports"] == 1
    model_file = max(site.home.glob("**/studies/*/models/*"), key=lambda path: path.stat().st_mtime)
    receipt = site.run("study", "destroy", "origin", "--confirm", "origin", "--json")
    assert json.loads(receipt)["study"] == "origin"
    assert not model_file.exists()

    with RunningInstallation(tmp_path, REDIS_URL="") as other:
        other.run("study", "create", "elsewhere", "--scheme", "ams")
        other.run("model", "import", "elsewhere", bundle)
        assert other.run("predict", "elsewhere", table, "--model-version", 1) == predicted
    assert len(predicted.splitlines()) == len(notes)
