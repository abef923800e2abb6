"""What readers are shown of a model, and how two models are compared."""

import json

import pytest
from django.core.management import CommandError

from annotation.reading.suggestions import shown_on
from modeling.phrases.services import switch_rules
from modeling.study_report.services import make_report
from tests.harness.cast import command


def test_a_model_that_does_not_beat_the_commonest_label_shows_nothing_and_says_why(lab, tmp_path):
    lab.configure(suggestion_policy="all")
    lab.notes(1, "train", queue=True)
    assert lab.train(model="majority").source.active
    assert shown_on(lab.claim(lab.ann)) is None
    assert (
        "does not show that it beats the commonest label"
        in lab.browser(lab.lead).get(lab.url("models/")).text
    )
    (path := tmp_path / "new.csv").write_text("id,text\na,Confused.\n", encoding="utf-8")
    assert json.loads(command("predict", "ams", path))["suggestions"]["ams"]["withheld"]
    command("cohort", "classify", "ams")
    assert "Do not rely on its predictions" in lab.browser(lab.lead).get(lab.url("cohort/")).text

    lab.train(model="svm")
    assert shown_on(lab.claim(lab.bob))["ams"]["source"] == "v2"


def test_a_model_that_does_not_beat_the_rules_leaves_readers_with_them(lab):
    lab.configure(suggestion_policy="all")
    switch_rules(actor=lab.lead, study=lab.study, on=True)
    lab.notes(1, "train", queue=True)
    lab.train(model="svm")
    shown = shown_on(lab.claim(lab.ann))["ams"]
    assert (shown["source"], shown["by_rules"]) == ("v1", True)
    assert "The question keeps its rules." in lab.browser(lab.analyst).get(lab.url("models/")).text


def test_a_dev_split_of_one_label_gives_no_score(new_lab):
    lab = new_lab()
    lab.label(24, "train")
    for report, label in lab.notes(10, "dev"):
        if label == "0":
            lab.import_labels(report, ams="0")
    card = lab.train().source.scorecards.get()
    assert card.scores["ams"]["macro_f1"] is None

    def pages():
        return "".join(lab.browser(lab.lead).get(lab.url(path)).text for path in ("models/", "models/v1/"))

    assert pages().count("has the same label") >= 2
    # This is what release 1.0 stored for such a split.
    one = {"value": 1.0, "low": 1.0, "high": 1.0}
    card.scores["ams"] |= {"macro_f1": 0.987, "f1": {"0": 1.0, "1": None}}
    card.evaluations["ams"] |= {"accuracy": one, "macro_f1": {**one, "value": 0.987}}
    del card.evaluations["ams"]["kappa"]
    card.save()
    assert "0.987" not in pages()


def test_an_outside_model_is_scored_on_every_label_outside_the_test_split(lab):
    reports = [*lab.train_reports, *lab.dev_reports, *lab.test_reports]
    lab.outside("Guess", {report: place % 2 for place, report in enumerate(reports)})
    score = json.loads(command("model", "score", "ams", "Guess", "--json"))["tasks"]["ams"]["dev"]
    assert (score["n"], score["with_train"], score["accuracy"]) == (44, True, 1.0)


def test_any_two_models_are_compared_on_the_same_reports(lab):
    lab.train()
    lab.outside("Yes", dict.fromkeys([*lab.dev_reports[:10], *lab.train_reports], 1))
    found = json.loads(command("model", "compare", "ams", "1", "Yes", "--json"))["tasks"]["ams"]
    difference = found["difference"]
    assert (difference["n"], difference["only_first_right"], found["with_train"]) == (10, 5, False)
    assert [difference["labels"]["1"][name]["value"] for name in ("sensitivity", "specificity")] == [0, 1]
    assert "10 of the 20" in difference["warnings"][-1]
    assert lab.study.looks.count() == 0

    pair = {"first": "v1", "second": "v1:majority", "split": "test"}
    assert lab.api(lab.lead).post(lab.api_url("models/compare/"), pair).status_code == 202
    lab.work()
    assert lab.study.looks.count() == 1
    page = lab.browser(lab.analyst).get(lab.url("models/compare/")).text
    assert "On 8 test reports, Version 1 alone was right on 4" in page
    rows = make_report(actor=lab.lead, study=lab.study).as_json()["tables"]["model-comparisons"]["rows"]
    assert ["Version 1 less Yes", "Validation"] in [row[1:3] for row in rows]
    with pytest.raises(CommandError, match="no model named gpt"):
        command("model", "compare", "ams", "1", "1:gpt")


def test_cancel_returns_to_the_page_that_it_was_pressed_on(lab):
    browser = lab.browser(lab.lead)
    browser.post(lab.url("models/"), {"model": "svm"})
    cancel = lab.url(f"jobs/{lab.study.jobs.get().pk}/cancel/")
    assert cancel in browser.get(lab.url("models/")).text
    assert browser.post(cancel, {"next": lab.url("models/")}).url == lab.url("models/")
    assert browser.post(cancel, {"next": "//elsewhere.example/"}).url == lab.url("jobs/")
    assert lab.study.jobs.get().state == "cancelled"
