import json
import re

import pytest
from django.core.management import CommandError
from django.urls import reverse
from scipy.stats import binomtest

from annotation.agreement.queries import agreement
from annotation.core.permissions import OPERATOR
from annotation.reading import claiming, model_readings, suggestions
from annotation.second_reader.queries import figures
from annotation.second_reader.services import configure
from annotation.stats.checks import error_share
from modeling.core.examples import examples_in, examples_to_score
from tests.harness.cast import Cast, command, finals, run_jobs, state


class Trial(Cast):
    """An `ams` study whose active model says what it is told to."""

    def __init__(self, **settings):
        super().__init__("ams", deidentify=False, **settings)
        self.source = self.study.suggestion_sources.create(name="reader", outside=True)
        suggestions.activate(self.source)
        configure(actor=self.lead, study=self.study, enabled=True)
        self.lot = 0.5  # Below 0.1, the report is drawn as a check.

    def random(self):
        return self.lot

    def report(self, says="1", split="train", **more):
        [report] = self.add_reports(1, split=split)
        if says:
            suggestions.store(self.source, {report.text_versions.get().pk: {"ams": {"label": says, **more}}})
        return report

    def outcomes(self):
        return {name: count for name, count in figures(self.study)["outcomes"].items() if count}

    def one_of_each(self):
        """A report that stood, one on which the model differed, and two checks, the last in dispute."""
        reports = []
        for lot, first, second in ((0.5, "1", None), (0.5, "0", "0"), (0, "1", "1"), (0, "1", "0")):
            reports.append(self.report())
            self.lot = lot
            self.read(self.ann, ams=first)
            if second:
                self.read(self.bob, ams=second)
        return reports


@pytest.fixture
def new_trial(db, monkeypatch):
    def make(**settings):
        made = Trial(**settings)
        monkeypatch.setattr(model_readings, "random", made)
        return made

    return make


@pytest.fixture
def trial(new_trial):
    return new_trial(suggestion_policy="all")


def test_a_blind_reading_that_the_model_agrees_with_is_final_and_nobody_else_takes_it_meanwhile(trial):
    report = trial.report()
    seat = trial.claim(trial.ann)
    assert seat.suggestion is None
    assert trial.claim(trial.bob) is None
    trial.submit(trial.ann, seat, ams="1")
    assert (finals(report), state(report)) == ({"ams": ("1", "with_model")}, "final")
    assert trial.claim(trial.bob) is None
    assert report.annotations.count() == 1


@pytest.mark.parametrize(
    ("suggested", "unsure", "outcome"),
    [
        ({"says": "0"}, False, "differed"),
        ({"says": None}, False, "unanswered"),
        ({"says": "a code since removed"}, False, "unanswered"),
        ({"unquoted": True}, False, "unanswered"),
        ({}, True, "unsure"),
    ],
)
def test_otherwise_a_second_person_reads_blind(trial, suggested, unsure, outcome):
    report = trial.report(**suggested)
    trial.read(trial.ann, unsure=unsure, ams="1")
    assert (finals(report), trial.outcomes()) == ({}, {outcome: 1})
    assert not trial.read(trial.bob, ams="1").assisted
    assert finals(report) == ({} if unsure else {"ams": ("1", "agreed")})


@pytest.mark.parametrize(("split", "readers"), [("dev", 2), ("test", 2), ("train", 3)])
def test_it_reads_only_train_reports_that_have_two_readers(new_trial, split, readers):
    trial = new_trial(readers=readers)
    report = trial.report(split=split)
    people = [trial.ann, trial.bob, trial.join("cy", "annotator")][:readers]
    for person, seat in [(person, trial.claim(person)) for person in people]:
        trial.submit(person, seat, ams="1")
    assert (finals(report), trial.outcomes()) == ({"ams": ("1", "agreed")}, {})


def test_a_reader_who_saw_its_suggestion_gets_a_second_person(trial):
    configure(actor=OPERATOR, study=trial.study, enabled=False)
    report = trial.report()
    seat = trial.claim(trial.ann)
    configure(actor=OPERATOR, study=trial.study, enabled=True)
    assert trial.submit(trial.ann, seat, ams="1").assisted
    assert (finals(report), trial.outcomes()) == ({}, {})


def test_a_skipped_report_goes_to_another_reader_and_then_to_the_model(trial):
    report = trial.report()
    claiming.skip(actor=trial.ann, study=trial.study, assignment_id=trial.claim(trial.ann).pk)
    trial.read(trial.bob, ams="1")
    assert finals(report) == {"ams": ("1", "with_model")}


def test_a_corrected_reading_no_longer_rests_on_the_model_even_once_it_is_off(trial):
    report = trial.report()
    reading = trial.read(trial.ann, ams="1")
    configure(actor=OPERATOR, study=trial.study, enabled=False)
    trial.correct(reading, ams="0")
    assert (finals(report), trial.outcomes()) == ({}, {"corrected": 1})
    assert trial.claim(trial.ann) is None
    trial.read(trial.bob, ams="0")
    assert finals(report) == {"ams": ("0", "agreed")}


def test_turning_it_off_frees_a_seat_that_was_kept_for_it(trial):
    report = trial.report()
    seat = trial.claim(trial.ann)
    configure(actor=OPERATOR, study=trial.study, enabled=False)
    trial.submit(trial.ann, seat, ams="1")
    trial.read(trial.bob, ams="1")
    assert finals(report) == {"ams": ("1", "agreed")}


@pytest.mark.parametrize(("ruled", "wrong"), [(None, 1), ("0", 1), ("1", 0)])
def test_checks_give_its_error_and_a_dispute_counts_until_it_is_ruled_on(trial, ruled, wrong):
    *_, disputed = trial.one_of_each()
    if ruled:
        trial.rule(disputed, ams=ruled)
    found, expected = figures(trial.study), binomtest(wrong, 2).proportion_ci()
    assert trial.outcomes() == {"stood": 1, "differed": 1, "checked": 2}
    assert (found["readings_saved"], found["share_saved"], found["models"]) == (1, 1 / 8, ["reader"])
    assert found["error"] == pytest.approx(
        {"value": wrong / 2, "low": expected.low, "high": expected.high, "n": 2}
    )


def test_a_check_that_was_less_likely_to_be_drawn_weighs_more():
    assert error_share([(True, 0.1), *[(False, 1)] * 10])["value"] == pytest.approx(0.5)


def test_kappa_is_between_people_and_says_what_it_rests_on(trial):
    trial.one_of_each()
    task = agreement(trial.study)["tasks"]["ams"]
    assert (task["n"], task["left_out"]["single_reads"]) == (3, 1)
    assert "lacks 1 training report on which a model agreed" in task["notes"][-1]
    assert {each["annotator"]: each["final"]["n"] for each in task["readers"]} == {"ann": 2, "bob": 2}


def test_reports_that_it_read_are_learnt_from_but_score_no_model(trial):
    trial.one_of_each()
    alone = trial.report(says=None)
    trial.read(trial.ann), trial.read(trial.bob)
    assert [each.scorable for each in examples_in(trial.study, "train")] == [False, False, False, True]
    assert [each.id for each in examples_to_score(trial.study, "dev", ["ams"]).values()] == [alone.public_id]


def test_its_labels_say_so_wherever_they_go(trial, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    trial.one_of_each()
    lead, api = trial.browser(trial.lead), trial.api(trial.lead)
    pages = [lead.get(trial.url(page)).text for page in ("", "models/second-reader/")]
    for text in (*pages, command("report", "ams", "--json")):
        assert "saved 1 reading, or 12.5%" in text
        assert "50.0% of reports (95% interval 1.3% to 98.7%)" in text
    assert "1 was from one reader with whom a model agreed" in text
    assert "between people only" in text
    assert "between people only" in lead.get(trial.url("agreement/")).text
    lines = map(json.loads, command("export", "ams").splitlines())
    assert [line["label_sources"]["ams"] for line in lines] == ["with_model", "agreed", "agreed"]
    command("cohort", "classify", "ams")
    reports = api.get(trial.api_url("cohort/reports/")).json()["results"]
    assert [line["origins"].get("ams") for line in reports].count("with_model") == 1
    patients = api.get(trial.api_url("cohort/patients/")).json()["results"]
    assert sum(line["reports_with_model"] for line in patients) == 1
    api.post(trial.api_url("releases/"), {"name": "v1"}, format="json")
    run_jobs()
    card = trial.study.releases.get().card
    assert "*with_model*" in card
    assert "saved 1 reading" in card


def test_a_lead_opts_in_by_page_rest_or_command(ams):
    def setting():
        found = json.loads(command("second-reader", "ams", "--json"))
        return found["enabled"], found["check_percent"]

    assert setting() == (False, 10)
    ams.browser(ams.lead).post(ams.url("models/second-reader/"), {"enabled": "on", "check_percent": 20})
    assert setting() == (True, 20)
    ams.api(ams.lead).patch(ams.api_url("second-reader/"), {"check_percent": 30}, format="json")
    assert setting() == (True, 30)
    assert "is off" in command("second-reader", "ams", "--off")
    with pytest.raises(CommandError, match="greater than or equal to 1"):
        command("second-reader", "ams", "--on", "--check-percent", 0)
    assert setting() == (False, 30)


def test_its_page_is_one_of_the_models_tabs(ams):
    page = ams.browser(ams.analyst).get(reverse("second-reader", args=["ams"])).text
    assert re.findall(r'aria-current="page">([^<]+)', page) == ["Models", "Second reader"]
