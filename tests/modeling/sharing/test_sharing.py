import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.studies.scheme_changes import update_scheme
from modeling.ml.bundle import load_bundle
from modeling.versions.queries import active_version, load, version_named
from tests.harness.cast import Cast, command


def test_a_bundle_is_reviewed_exported_imported_scored_and_used(lab, new_lab, tmp_path):
    lab.label(2, "train", "Seen with Quill.")
    ours, path = lab.train_nam(), tmp_path / "ams.zip"
    assert command("model", "vocabulary", "ams", "1").split() == list(load(ours).words)
    assert "quill" in load(ours).words
    command("model", "export", "ams", "1", "--output", path, "--strike", "Quill")
    with zipfile.ZipFile(path) as bundle:
        assert not any(b"quill" in bundle.read(name).lower() for name in bundle.namelist())
    assert "quill" not in str(list(lab.study.jobs.values()) + list(lab.study.audit_events.values())).lower()

    other = new_lab("elsewhere")
    other.label(12, "dev")
    assert "Imported as version 1" in command("model", "import", "elsewhere", path)
    theirs = version_named(other.study, 1)
    assert (theirs.source.active, theirs.source.scorecards.get().scores["ams"]["n"]) == (False, 12)
    assert "according to its bundle" in other.browser(other.lead).get(other.url("models/v1/")).text
    with pytest.raises(CommandError, match="imported before, as version 1"):
        command("model", "import", "elsewhere", path)

    command("model", "activate", "elsewhere", "1")
    [(report, _)] = other.notes(1, "train")
    other.work()
    text = report.text_versions.get()
    assert text.suggestions.get().labels == {"ams": load(ours).predict([text.text])[0]["ams"].label}


def test_the_page_asks_for_a_review_and_then_offers_the_bundle(lab):
    lab.train()
    browser, url = lab.browser(lab.lead), lab.url("models/v1/share/")
    assert "drowsy" in browser.get(url).text
    assert browser.post(url, {"strike": "drowsy"}).status_code == 400
    assert "Word 2 of those" in browser.post(url, {"strike": "drowsy, drowzy", "reviewed": "on"}).text
    assert browser.get(lab.url("models/v1/bundle.zip")).status_code == 404
    browser.post(url, {"strike": "drowsy", "reviewed": "on"})
    lab.work()
    bundle = load_bundle(browser.get(lab.url("models/v1/bundle.zip")).getvalue())
    assert "drowsy" not in bundle.model.words
    assert bundle.scheme["tasks"] == [lab.study.scheme["ams"].as_dict()]
    assert lab.events("model.bundle_downloaded") == [{"version": 1}]


def test_a_damaged_or_unfitting_bundle_is_refused_and_leaves_nothing(lab, tmp_path):
    active, path = lab.train(), tmp_path / "ams.zip"
    command("model", "export", "ams", "1", "--output", path)
    before = lab.files()
    altered = io.BytesIO()
    with zipfile.ZipFile(path) as bundle, zipfile.ZipFile(altered, "w") as copy:
        for name in bundle.namelist():
            copy.writestr(name, bundle.read(name).replace(b"drowsy", b"sleepy"))

    api = lab.api(lab.lead)
    for content in (b"not a zip", path.read_bytes()[:-99], altered.getvalue()):
        sent = {"bundle": SimpleUploadedFile("model.zip", content)}
        accepted = api.post(lab.api_url("models/import/"), sent, format="multipart")
        lab.work()
        assert "Get a fresh copy" in api.get(accepted["Location"]).json()["error"]
    Cast("head-ct")
    with pytest.raises(CommandError, match="question ams, which this study lacks"):
        command("model", "import", "head-ct", path)
    assert (active_version(lab.study), lab.files()) == (active, before)


def test_a_bundle_whose_codes_mean_something_else_is_refused(lab, new_lab, tmp_path):
    lab.train()
    command("model", "export", "ams", "1", "--output", path := tmp_path / "ams.zip")
    other = new_lab("opposite")
    task = other.study.scheme["ams"].as_dict()
    names = [label["name"] for label in task["labels"]]

    def name_labels(*names):
        labels = [{"code": str(code), "name": name} for code, name in enumerate(names)]
        update_scheme(actor=other.lead, study=other.study, tasks=[task | {"labels": labels}])

    name_labels(*reversed(names))
    with pytest.raises(CommandError, match=f"means “{names[0]}” in the bundle and “{names[1]}” in this"):
        command("model", "import", "opposite", path)
    name_labels(*map(str.upper, names))
    assert "Imported as version 1" in command("model", "import", "opposite", path)
