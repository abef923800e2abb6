"""What a released version stored opens whole, and can be worked on."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest

from tests.released.keep import STUDY, TEXT, kinds_exported, logged_in, predicted, shown
from tests.running import RunningInstallation

pytestmark = pytest.mark.processes


@pytest.fixture(params=["1.0", "1.1"])
def kept(request, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(f"{request.param}.zip")) as archive:
        archive.extractall(tmp_path)
    return json.loads((tmp_path / "expected.json").read_text(encoding="utf-8")) | {"version": request.param}


def assert_kept(old, new, where="all"):
    """A later version may add keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where}.{key}"
            assert_kept(value, new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, value in enumerate(old):
            assert_kept(value, new[index], f"{where}.{index}")
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old), where


def test_the_data_folder_opens_and_the_study_goes_on(kept, tmp_path):
    with RunningInstallation(tmp_path, DATABASE_URL="", REDIS_URL="") as site:
        site.serve()
        assert_kept(kept["shown"], shown(site))
        assert_kept(kept["predicted"], predicted(site))
        if "kinds" in kept:
            assert_kept(kept["kinds"], kinds_exported(site))

        annotator, adjudicator = logged_in(site, "annotator"), logged_in(site, "adjudicator")
        offer = annotator.post("next/").json
        assert offer["suggestions"]["ams"]["attention" if kept["version"] == "1.0" else "evidence"]
        assert (
            annotator.post(f"assignments/{offer['assignment']}/submit/", {"answers": {"ams": "1"}}).status
            == 200
        )
        dispute = adjudicator.get("disagreements/").json["results"][0]
        ruling = {"answers": {"ams": "0"}, "revision": dispute["revision"]}
        assert adjudicator.post(f"reports/{dispute['report']['id']}/adjudication/", ruling).status == 200

        known = kept["shown"]["export"][-1]["source_id"]
        [again] = logged_in(site, "lead").post("reports/", [{"source_id": known, "text": TEXT}]).json
        assert (again["id"], again["status"]) == (kept["shown"]["export"][-1]["id"], "updated")

        site.run("release", "download", STUDY, "first", "--output", tmp_path / "release.zip")
        release = (tmp_path / "release.zip").read_bytes()
        assert hashlib.sha256(release).hexdigest() == kept["shown"]["releases/"]["results"][0]["sha256"]
        assert json.loads(site.run("train", STUDY, "--model", "svm", "--json"))["version"] == 2
        # An upgrade does not turn the rules on.
        assert json.loads(site.run("phrases", STUDY, "--json"))["on"] == (kept["version"] != "1.0")
        assert json.loads(site.run("phrases", STUDY, "--on", "--json"))["on"]
        site.run("audit", "verify")


def test_the_backup_restores_into_either_database(kept, tmp_path):
    (tmp_path / "restored").mkdir()
    with RunningInstallation(tmp_path / "restored") as site:
        site.run("restore", tmp_path / "backup")
        site.serve()
        assert_kept(kept["shown"], shown(site))
        site.run("audit", "verify")


def test_the_bundle_predicts_as_it_did(kept, tmp_path):
    from modeling.ml.bundle import load_bundle

    [prediction] = load_bundle(tmp_path / "bundle.zip").model.predict([TEXT])
    assert_kept(kept["predicted"]["ams"]["probabilities"], dict(prediction["ams"].probabilities))
