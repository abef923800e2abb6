"""Suggestions by rules, from a study's first report."""

import csv
import json

import pytest
from django.core.management import CommandError

from annotation import schemes
from annotation.core.errors import Conflict, Invalid
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.governance.closing import close_study
from annotation.models import Exposure, Job
from annotation.reading.suggestions import latest_for, shown_on
from annotation.studies.scheme_changes import update_scheme
from modeling.active_learning.services import request_draw
from modeling.models import Workbench
from modeling.phrases.services import Edit, edit_rules, switch_rules
from modeling.study_report.services import make_report
from modeling.versions.queries import active_version
from modeling.versions.services import activate
from tests.harness.cast import Cast, command, run_jobs

SCHEME = b"""
[[tasks]]
key = "effusion"
title = "Pleural effusion"
labels = [{ code = "0", name = "Absent" }, { code = "1", name = "Present", phrases = ["effusion*"] }]

[[tasks]]
key = "edema"
title = "Edema"
labels = [{ code = "0", name = "Absent" }, { code = "1", name = "Present" }]
"""
PRESENT, NEGATED = "Small bilateral EFFUSIONS.", "Heart is normal. No pleural effusion."
HEDGED, SILENT = "Possible left effusion.", "There is fluid at the left base."


class Chest(Cast):
    def __init__(self, **settings):
        options = {"rules": True, "deidentify": False, "suggestion_policy": "all", **settings}
        super().__init__(schemes.from_file("chest.toml", SCHEME), "chest", **options)

    def add(self, *texts, split="train", queue=False):
        first = self.study.reports.count()
        records = [Record(f"r{n}", text, f"p{n}", split) for n, text in enumerate(texts, first)]
        return self.add_reports(records, queue=queue)

    def edit(self, *phrases, key="effusion"):
        edit_rules(actor=self.lead, study=self.study, edits={key: Edit({"1": phrases})})

    def matches(self, user=None, **draft):
        url = self.api_url("models/phrases/matches/")
        return self.api(user or self.lead).post(url, {"task": "effusion", **draft}, format="json")


@pytest.fixture
def chest(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return Chest()


def label_of(report):
    suggestion = latest_for(report.text_versions.get().pk)
    return suggestion and suggestion.labels.get("effusion")


def test_the_first_reader_gets_a_suggestion_before_any_worker_has_run(chest):
    chest.add(NEGATED, queue=True)
    page = chest.browser(chest.ann).get(chest.url("read/")).text
    assert page.count("Suggested by rules</small>") == page.count("Suggested") == 1
    [(key, shown)] = shown_on(chest.claim(chest.ann)).items()
    assert (key, shown["label"], shown["source"], shown["by_rules"]) == ("effusion", "0", "rules-1", True)
    assert [NEGATED[span["start"] : span["end"]] for span in shown["evidence"]] == ["No pleural effusion"]


@pytest.mark.parametrize(
    ("split", "policy", "assisted"),
    [("dev", "all", 0), ("test", "all", 0), ("train", "none", 0), ("train", "one", 1), ("train", "all", 2)],
)
def test_rules_reach_only_the_readers_that_a_model_would(db, split, policy, assisted):
    chest = Chest(suggestion_policy=policy, blind_percent=0)
    chest.add(PRESENT, split=split, queue=True)
    assert sum(bool(shown_on(chest.claim(user))) for user in (chest.ann, chest.bob)) == assisted


def test_predict_and_train_need_no_labels(chest, tmp_path):
    (path := tmp_path / "new.csv").write_text(f"id,text\na,{PRESENT}\nb,{NEGATED}\n", encoding="utf-8")

    def predicted():
        lines = [json.loads(line)["suggestions"] for line in command("predict", "chest", path).splitlines()]
        return [(line["effusion"]["source"], line["effusion"]["label"]) for line in lines]

    assert predicted() == [("rules-1", "1"), ("rules-1", "0")]
    result = json.loads(command("train", "chest", "--json"))
    assert (result["version"], result["active"], result["tasks"]["effusion"]["shows"]) == (1, True, "rules")
    assert predicted() == [("v1", "1"), ("v1", "0")]
    chest.edit("bilateral", "heart")
    assert predicted() == [("rules-2", "1"), ("rules-2", "1")]


def test_the_keywords_baseline_needs_no_labels(new_lab, tmp_path):
    new_lab()
    command("train", "ams", "--model", "keywords")
    (path := tmp_path / "new.csv").write_text("id,text\na,Not confused.\n", encoding="utf-8")
    suggestion = json.loads(command("predict", "ams", path))["suggestions"]["ams"]
    assert (suggestion["label"], suggestion["by_rules"]) == ("1", True)


def test_editing_renews_the_queue_and_turning_off_ends_the_suggestions(chest):
    [report] = chest.add(SILENT, queue=True)
    run_jobs()
    assert label_of(report) == "0"
    first = active_version(chest.study)
    chest.edit("effusion*", "fluid")
    run_jobs()
    assert label_of(report) == "1"
    with pytest.raises(Conflict, match="since been edited"):
        activate(actor=chest.lead, study=chest.study, source=first.source)

    command("phrases", "chest", "--off")
    assert label_of(report) is None
    assert shown_on(chest.claim(chest.ann)) is None
    assert command("phrases", "chest", "--on").splitlines()[:2] == [
        "The rules are on.",
        "effusion: 1 = effusion*, fluid",
    ]
    assert shown_on(chest.claim(chest.bob))["effusion"]["label"] == "1"


def test_a_study_from_before_the_rules_has_none_until_its_lead_turns_them_on(new_lab):
    lab = new_lab(suggestion_policy="all")
    Workbench.objects.all().delete()
    [(report, _)] = lab.notes(1, "train", queue=True)
    tasks = [{**task.as_dict(), "title": "Reworded"} for task in lab.study.scheme.values()]
    update_scheme(actor=lab.lead, study=lab.study, tasks=tasks)
    lab.work()
    assert shown_on(lab.claim(lab.ann)) is None
    with pytest.raises(CommandError, match="no rules"):
        command("train", "ams", "--model", "rules")
    assert "turn the rules on" in lab.browser(lab.lead).get(lab.url("models/")).text

    reply = lab.api(lab.lead).patch(lab.api_url("models/phrases/"), {"on": True}, format="json")
    assert reply.json() == {"on": True, "tasks": {"ams": {"phrases": {}, "starter": True}}}
    lab.work()
    assert latest_for(report.text_versions.get().pk).labels == {"ams": "0"}


def test_a_task_can_do_without_its_starter_rules(db):
    cast = Cast(rules=True)
    edit_rules(actor=cast.lead, study=cast.study, edits={"bleed": Edit(starter=False)})
    assert active_version(cast.study).shows.keys() == cast.study.scheme.keys() - {"bleed"}


def test_rules_do_not_displace_a_model_that_has_earned_its_place(lab):
    version = lab.train()
    switch_rules(actor=lab.lead, study=lab.study, on=True)
    assert active_version(lab.study) == version
    assert "The rules have changed since version 1" in lab.browser(lab.lead).get(lab.url("models/")).text


def test_the_scheme_page_keeps_phrases(chest):
    page, url = chest.browser(chest.lead), chest.url("scheme/")
    draft = [
        each | {"title": f"Any {each['key']}?"} for each in page.get(url).context["script_data"]["draft"]
    ]
    assert page.post(url, {"draft": json.dumps(draft)}).status_code == 302
    assert chest.study.tasks.get(title="Any effusion?").phrases == {"1": ["effusion*"]}
    assert active_version(chest.study).source.name == "rules-1"


@pytest.mark.parametrize("phrase", ["*", "eff*sion", "(a|b)+", "word " * 13, "x" * 101])
def test_a_bad_phrase_gets_a_message_and_changes_nothing(chest, phrase):
    with pytest.raises(Invalid, match="phrase"):
        chest.edit("fluid", phrase)
    assert chest.matches(phrases={"1": [phrase]}).status_code == 400
    page = chest.browser(chest.lead).post(chest.url("models/phrases/"), {"label-1": phrase, "save": ""})
    assert (page.status_code, phrase.strip() in page.text) == (400, True)
    assert chest.study.tasks.get(key="effusion").phrases == {"1": ["effusion*"]}


def test_the_preview_reads_train_reports_alone_and_saves_nothing(chest):
    chest.add(PRESENT, NEGATED, HEDGED, SILENT)
    chest.add("Zebra effusion.", split="dev")
    chest.add("Okapi effusion.", split="test")
    found = chest.matches(phrases={"1": ["effusion*", "zebra", "okapi"]}).json()
    assert (found["reports"], found["labels"], found["unmatched"]) == (
        4,
        {"0": 3, "1": 1},
        ["zebra", "okapi"],
    )
    quoted = [
        (g["title"], e["before"], e["cue_before"], e["phrase"])
        for g in found["groups"]
        for e in g["excerpts"]
    ]
    assert quoted == [
        ("Present", "Small bilateral ", "", "EFFUSIONS"),
        ("Negated", "", "No pleural ", "effusion"),
        ("Uncertain", "", "Possible left ", "effusion"),
    ]
    assert chest.study.model_versions.count() == 1


def test_the_preview_keeps_a_lead_who_reads_blind(chest):
    both = chest.join("both", "lead", "annotator")
    reports = [*chest.add(PRESENT, queue=True), *chest.add(NEGATED)]
    found = chest.matches(both).json()
    assert (found["withheld"], found["labels"]) == (True, chest.matches().json()["labels"])
    assert [group["excerpts"] for group in found["groups"]] == [[], []]
    assert not Exposure.objects.filter(user=both).exists()

    assert [len(group["excerpts"]) for group in chest.matches(both, unblind=True).json()["groups"]] == [1, 1]
    assert {exposure.report for exposure in Exposure.objects.filter(user=both)} == set(reports)
    assert chest.claim(both) is None


def test_rules_are_scored_on_train_and_dev_until_they_are_edited(chest):
    for split, labels in (("train", "101"), ("dev", "10"), ("test", "10")):
        for report, label in zip(chest.add(PRESENT, NEGATED, SILENT, split=split), labels, strict=False):
            chest.import_labels(report, effusion=label, edema=label)

    def scores():
        tasks = json.loads(command("model", "score", "chest", "rules", "--json"))["tasks"]
        return {key: (task["dev"]["n"], task["dev"].get("with_train", False)) for key, task in tasks.items()}

    assert scores() == {"effusion": (5, True)}
    page = chest.browser(chest.analyst).get(chest.url("models/rules-1/")).text
    assert ("Specificity" in page, "AUC" in page) == (True, False)
    errors = chest.api(chest.lead).get(chest.api_url("models/rules-1/errors/?task=effusion")).json()
    assert [(error["text"], error["probability"]) for error in errors["mistakes"]] == [(SILENT, None)]
    report = make_report(actor=chest.lead, study=chest.study).as_html().decode()
    assert "Labels for “Pleural effusion” came from rules" in report

    chest.edit("fluid", key="edema")
    assert scores() == {"effusion": (5, True), "edema": (2, False)}
    assert chest.study.looks.count() == 0


def test_a_cohort_by_rules_shows_no_probability(chest, tmp_path):
    *_, hedged = chest.add(PRESENT, NEGATED, SILENT, HEDGED)
    command("cohort", "classify", "chest")
    browser = chest.browser(chest.lead)
    assert browser.get(chest.url("cohort/")).text.count("predicted by rules") == 4
    command("cohort", "export", "chest", "--label", "effusion=1", "--output", tmp_path / "cohort.csv")
    [row] = csv.DictReader((tmp_path / "cohort.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["suggestions.effusion.label"], row["suggestions.effusion.probabilities.1"]) == ("1", "")
    browser.post(chest.url("cohort/send/"), {"size": 1})
    assert chest.claim(chest.ann).round.report == hedged


def test_active_learning_starts_with_what_the_rules_doubt_and_find(chest):
    others = [f"Lines and tubes as on day {day}. {NEGATED}" for day in range(20)]
    hedged, present, *_ = chest.add(HEDGED, PRESENT, *others)
    job = request_draw(actor=chest.lead, study=chest.study, size=2, random_percent=0)
    run_jobs()
    job.refresh_from_db()
    assert (job.error, job.result["chosen_by"]) == ("", "The rules")
    assert set(chest.study.reports.filter(state="reading")) == {hedged, present}


def test_waiting_suggestions_do_not_keep_a_study_from_closing(chest):
    chest.add(PRESENT)
    close_study(actor=OPERATOR, study=chest.study)
    assert chest.study.jobs.get().state == Job.State.CANCELLED
