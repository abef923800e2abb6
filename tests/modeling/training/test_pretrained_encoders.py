import json

import pytest

from annotation.models import Job
from modeling.training.services import retrain
from modeling.versions.queries import versions_of
from tests.harness.cast import command, locked
from tests.harness.encoders import tiny_encoder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


def test_only_an_administrator_names_a_new_encoder(lab, folder):
    def ask(**fields):
        return lab.api(lab.lead).post(lab.api_url("models/"), fields, format="json").status_code

    assert [ask(model="encoder"), ask(encoder=folder), ask(model="encoder", encoder=folder)] == [403] * 3
    page = lab.browser(lab.lead).post(lab.url("models/"), {"model": "encoder", "encoder": folder})
    assert "only an administrator may name" in page.text
    assert not lab.study.jobs.filter(state=Job.State.QUEUED, title="Training").exists()

    trained = json.loads(command("train", "ams", "--model", "encoder", "--encoder", folder, "--json"))
    assert trained["tasks"]["ams"]["model"] == "encoder"
    assert [ask(model="encoder"), ask(encoder=folder), ask(encoder=folder + "2")] == [202, 202, 403]


def test_it_is_retrained_as_it_was_and_named_in_the_study_report(lab, folder):
    command("train", "ams", "--model", "encoder", "--encoder", folder, "--fine-tune", "--max-epochs", 2)
    with locked(lab.study):
        retrain(lab.study)
    lab.work()
    settings = [version.summary["settings"] for version in versions_of(lab.study)]
    assert [(each["encoder"], each["fine_tune"]) for each in settings] == [(folder, True)] * 2
    assert "was fine-tuned" in command("report", "ams", "--json")
