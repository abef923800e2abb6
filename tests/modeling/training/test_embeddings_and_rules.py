import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.test import TestCase

from modeling.rules.queries import rules_of
from modeling.versions.queries import active_version, load, version_named
from tests.harness.cast import command

VECTORS = b"confused 1 0 0\nalert 0 1 0\ncalm 0 1 1\n"


def test_embeddings_are_reused_until_the_corpus_has_changed(lab):
    assert not lab.train_nam(max_epochs=1).reused_embeddings
    lab.notes(2, "train")
    assert lab.train_nam(max_epochs=1).reused_embeddings
    lab.notes(30, "train")
    assert not lab.train_nam(max_epochs=1).reused_embeddings
    assert lab.files().count("embeddings.zip") == 1


def test_uploaded_vectors_serve_this_training_and_the_automatic_ones(lab):
    form = {"model": "cnn", "embedding": "file", "max_epochs": 1}
    browser = lab.browser(lab.lead)
    assert "none has been supplied" in browser.post(lab.url("models/"), form).text
    browser.post(lab.url("models/"), {**form, "vectors": SimpleUploadedFile("my vectors.txt", VECTORS)})
    lab.work()
    lab.configure(retrain_every=1)
    lab.label(1, "train")
    lab.work()
    version = version_named(lab.study, 2)
    assert (version.origin, version.vectors.name) == ("automatic", "my_vectors.txt")
    assert load(version).summary.settings["embedding"] == "file"


def test_bad_vectors_are_named_and_discarded_and_the_active_model_stays(lab, tmp_path):
    active = lab.train()
    (tmp_path / "bad.txt").write_bytes(VECTORS + b"drowsy 1 x 0\n")
    with (
        TestCase.captureOnCommitCallbacks(execute=True),
        pytest.raises(CommandError, match=r"^bad\.txt: .*4"),
    ):
        command("train", "ams", "--model", "cnn", "--vectors", tmp_path / "bad.txt")
    with pytest.raises(CommandError, match=r"absent\.txt cannot be read"):
        command("train", "ams", "--vectors", tmp_path / "absent.txt")
    assert (active_version(lab.study), lab.files()) == (active, ["model.zip"])


def test_edited_lists_are_the_next_trainings_baselines(lab):
    def accuracies():
        others = lab.train().source.scorecards.get().others["ams"]
        return [others[name]["accuracy"]["value"] for name in ("keywords", "icd")]

    assert accuracies() == [1.0, 1.0]
    browser, url = lab.browser(lab.lead), lab.url("models/rules/")
    browser.post(url, {"ams.keywords.1": " Drows*,\r\nnot  there;", "ams.codes.1": "r55 R40.x"})
    assert rules_of(lab.study)["ams"].to_json() == {
        "keywords": {"1": ["Drows*", "not there"]},
        "codes": {"1": ["r55", "R40.x"]},
    }
    assert accuracies() == [0.75, 0.5]
    browser.post(url, {"restore": ""})
    assert "confus*" in rules_of(lab.study)["ams"].keywords["1"]


@pytest.mark.parametrize(
    ("tasks", "field"),
    [
        ({"ams": {"codes": {"1": ["confused"]}}}, "ams.codes.1"),
        ({"ams": {"keywords": {"1": ["*used"]}}}, "ams.keywords.1"),
        ({"ams": {"keywords": {"7": ["coma"]}}}, "ams.keywords.7"),
        ({"bleed": {}}, "bleed"),
    ],
)
def test_a_bad_list_names_its_place_and_changes_nothing(ams, tasks, field):
    before = rules_of(ams.study)
    reply = ams.api(ams.lead).patch(ams.api_url("models/rules/"), {"tasks": tasks})
    assert (reply.status_code, reply.json()["field"], rules_of(ams.study)) == (400, field, before)
