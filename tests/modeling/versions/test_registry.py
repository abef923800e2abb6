import json
from pathlib import Path

import pytest
from django.core.management import CommandError

from annotation.core.errors import Conflict
from annotation.jobs import running
from annotation.jobs.services import cancel
from annotation.models import Exposure, Job
from annotation.reading.suggestions import latest_for
from modeling.models import Workbench
from modeling.sharing.services import request_bundle
from modeling.training import jobs as training_job
from modeling.training.services import request_training
from modeling.versions import queries as versions
from modeling.versions.queries import active_version
from modeling.versions.services import activate
from tests.harness.cast import command


def damage(version):
    path = Path(version.file.path)
    path.write_bytes(path.read_bytes()[:-40])
    versions._load.cache_clear()


def test_a_worse_version_is_kept_but_not_activated_until_a_lead_says_so(lab):
    good, poor = lab.train(), lab.train(model="majority", seed=5)
    assert active_version(lab.study) == good
    assert poor.verdict.startswith("It did not replace version 1. Its average F1 is 0.3333 against")
    assert poor.summary["settings"]["seed"] == 5
    assert poor.summary["fingerprint"] == good.summary["fingerprint"]
    assert "torch" in poor.summary["libraries"]

    command("model", "activate", "ams", "2")
    assert active_version(lab.study) == poor
    lab.browser(lab.lead).post(lab.url("models/v1/activate/"))
    assert active_version(lab.study) == good
    listed = json.loads(command("model", "list", "ams", "--json"))["models"]
    assert [(each["id"], each["active"]) for each in listed] == [("v2", False), ("v1", True)]
    assert command("model", "list", "ams").splitlines()[2].split() == ["v1", "active", "asked", "1.000"]


def test_versions_are_compared_on_todays_dev_reports_not_on_their_stored_scores(lab):
    first = lab.train()
    lab.label(10, "dev", relabel=lambda label: "1")
    second = lab.train()
    stored = [v.source.scorecards.get().scores["ams"]["macro_f1"] for v in (first, second)]
    assert stored[1] < stored[0]
    assert second.source.active


def test_a_lead_who_activates_during_the_comparison_gets_a_fresh_one(lab, monkeypatch):
    good, poor = lab.train(), lab.train(model="majority")
    activate(actor=lab.lead, study=lab.study, source=poor.source)
    compare = training_job.compare

    def compare_and_roll_back(*arguments):
        activate(actor=lab.lead, study=lab.study, source=good.source)
        return compare(*arguments)

    monkeypatch.setattr(training_job, "compare", compare_and_roll_back)
    assert lab.train(model="majority").verdict.startswith("It did not replace version 1.")


def test_a_cancelled_training_leaves_no_version_or_file(lab, monkeypatch):
    job = request_training(actor=lab.lead, study=lab.study, choices={"model": "svm"})

    def cancel_at_the_last_moment(*arguments):
        cancel(actor=lab.lead, study=lab.study, job=job)
        return True, ""

    monkeypatch.setattr(training_job, "_judge", cancel_at_the_last_moment)
    running.run(job.pk)
    assert (lab.study.model_versions.count(), lab.files()) == (0, [])


def test_a_label_with_one_example_and_an_empty_dev_split_give_a_result(new_lab):
    lab = new_lab()
    lab.label(14, "train", relabel=lambda label: "0")
    with pytest.raises(CommandError, match="at least 2 different labels"):
        command("train", "ams")
    lab.label(1, "train", relabel=lambda label: "1")
    first = lab.train(model="auto", width=8, max_epochs=1)
    second = lab.train(test=True, model="svm")
    assert active_version(lab.study) == first
    assert "No validation report has a final label" in second.verdict
    assert lab.study.looks.count() == 0
    for path in ("models/", "models/v1/", "models/v2/?split=test", "models/v1/errors/"):
        assert lab.browser(lab.lead).get(lab.url(path)).status_code == 200


def test_a_damaged_file_gets_a_sentence_and_cannot_become_active(lab, tmp_path):
    first, second = lab.train(), lab.train()
    damage(first)
    with pytest.raises(Conflict, match="version 1 is damaged"):
        activate(actor=lab.lead, study=lab.study, source=first.source)
    (tmp_path / "new.csv").write_text("id,text\na,Confused.\n", encoding="utf-8")
    with pytest.raises(CommandError, match="version 1 is damaged"):
        command("predict", "ams", tmp_path / "new.csv", "--model-version", "1")
    assert active_version(lab.study) == second


def test_training_again_cures_a_damaged_active_file(lab):
    damage(lab.train())
    [(report, _)] = lab.notes(1, "train", queue=True)
    lab.work()
    assert "version 1 is damaged" in lab.browser(lab.lead).get(lab.url("models/")).text
    assert lab.train().verdict == "It replaced version 1, whose file could not be read."
    assert latest_for(report.text_versions.get().pk).source.name == "v2"
    assert "is damaged" not in lab.browser(lab.lead).get(lab.url("models/")).text


def test_a_withdrawal_flags_just_the_versions_that_learnt_from_the_patient(lab):
    before = lab.train()
    [(pooled, _)] = lab.notes(1, "train")
    after = lab.train_nam()
    lab.withdraw(lab.test_reports[0])
    assert Workbench.of(lab.study).embeddings

    lab.withdraw(pooled)
    later = lab.train()
    for version in (before, after):
        version.refresh_from_db()
    assert [bool(version.flagged_at) for version in (before, after, later)] == [False, True, False]
    assert "embeddings.zip" not in lab.files()
    with pytest.raises(Conflict, match="since been withdrawn"):
        request_bundle(actor=lab.lead, study=lab.study, version=after)


def test_dev_errors_keep_blindness_and_forget_a_withdrawn_patient(lab):
    wrong, gone = lab.label(2, "dev", "Odd.", relabel=lambda label: str(1 - int(label)))
    [(unread, label)] = lab.notes(1, "dev", queue=True)
    version = lab.train()
    card = version.source.scorecards.get()
    card.evaluations["ams"]["errors"].append(
        {"id": unread.public_id, "label": label, "predicted": "0", "probability": 0.9}
    )
    card.save()
    lab.withdraw(gone)
    card.refresh_from_db()
    assert gone.public_id not in json.dumps(card.evaluations)

    def errors(user):
        reply = lab.api(user).get(lab.api_url("models/v1/errors/?task=ams")).json()
        return {error["id"] for error in reply["mistakes"]}, reply["withheld"]

    both = lab.join("both", "lead", "annotator")
    assert errors(both) == ({wrong.public_id}, True)
    assert list(Exposure.objects.filter(user=both).values_list("report", flat=True)) == [wrong.pk]
    assert errors(lab.analyst) == ({wrong.public_id, unread.public_id}, False)
    assert "Odd." in lab.browser(lab.analyst).get(lab.url("models/v1/errors/")).text
    assert wrong.public_id not in lab.api(both).get(lab.api_url("models/v1/")).text


def test_an_outside_model_is_scored_like_ours_and_can_be_what_readers_see(lab):
    [(queued, _)] = lab.notes(1, "train", queue=True)
    shares = {report: 0.9 if place % 2 else 0.2 for place, report in enumerate(lab.dev_reports[:10])}
    source = lab.outside("Local LLM", shares | {lab.dev_reports[0]: 0.6, queued: 0.7})
    lab.train()
    found = source.scorecards.get().evaluations["ams"]
    assert (found["n"], found["accuracy"]["value"], found["labels"]["1"]["auc"]["value"]) == (10, 0.9, 1.0)
    assert [(error["id"], error["probability"]) for error in found["errors"]] == [
        (lab.dev_reports[0].public_id, 0.6)
    ]
    assert "no suggestion for 34 of the 44" in found["warnings"][-1]
    assert "0.899" in lab.browser(lab.analyst).get(lab.url("models/")).text

    command("model", "activate", "ams", "Local LLM")
    assert "outside model" in lab.train().verdict
    assert latest_for(queued.text_versions.get().pk).source == source
    assert "Calibration" in lab.browser(lab.analyst).get(lab.url(f"models/outside-{source.pk}/")).text


def test_labels_without_probabilities_get_no_auc_and_test_scores_are_a_look(lab):
    source = lab.outside("Rules", {report: place % 2 for place, report in enumerate(lab.test_reports)})
    scores = json.loads(command("model", "score", "ams", "Rules", "--test", "--json"))
    assert scores["tasks"]["ams"]["test"]["accuracy"] == 1.0
    assert source.scorecards.get().evaluations["ams"]["labels"]["1"]["auc"]["value"] is None
    assert lab.study.looks.get().source == source


def test_the_page_shows_test_scores_only_after_a_lead_asks(lab):
    lab.train()
    browser, url = lab.browser(lab.lead), lab.url("models/v1/")
    assert "By label" not in browser.get(f"{url}?split=test").text
    browser.post(f"{url}scores/", {"split": "test"})
    browser.post(f"{url}learning-curve/")
    lab.work()
    assert (
        f"Label “{lab.study.scheme['ams'].names['1']}” is on 4 of these reports"
        in browser.get(f"{url}?split=test").text
    )
    assert "Learning curve of average F1: " in browser.get(url).text
    assert lab.study.looks.get().actor == lab.lead
    assert not lab.study.jobs.exclude(state=Job.State.DONE).exists()


def test_training_by_rest(lab):
    api = lab.api(lab.lead)
    refused = api.post(lab.api_url("models/"), {"model": "gpt"})
    assert (refused.status_code, refused.json()["field"]) == (400, "model")
    assert "seed must be a whole number" in api.post(lab.api_url("models/"), {"seed": -1}).json()["detail"]
    accepted, again = (api.post(lab.api_url("models/"), {"model": "svm", "test": True}) for _ in range(2))
    assert (accepted.status_code, again.json()["id"]) == (202, accepted.json()["id"])
    lab.work()
    job = api.get(accepted["Location"]).json()
    assert (job["state"], job["result"]["tasks"]["ams"]["test"]["n"]) == ("done", 8)
    listed = api.get(lab.api_url("models/")).json()
    assert (listed["next"], listed["results"][0]["id"], listed["test_looks"]) == (None, "v1", 1)
    shown = api.get(lab.api_url("models/1/")).json()
    assert shown["baselines"]["dev"]["ams"]["majority"]["accuracy"]["value"] == 0.5
