import json

import numpy as np
import pytest
from django.core.management import CommandError
from scipy.stats import beta

from annotation.adjudication.services import send_for_second_look
from annotation.batches.services import Draw, draw_batch, return_unread
from annotation.core.permissions import OPERATOR
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.reading.exclusions import exclude
from annotation.stats.prevalence import Design, from_labels, prediction_powered
from annotation.studies.scheme_changes import update_scheme
from modeling.cohorts import runs
from modeling.prevalence.estimates import NO_SAMPLE, NOT_ANSWERED, NOT_CLASSIFIED, prevalence
from modeling.prevalence.services import draw_sample
from modeling.versions.services import activate
from tests.harness.cast import command, locked


def simple(size, weight=1e6, patients=None):
    return Design(
        np.full(size, weight), np.zeros(size, int), np.arange(size) if patients is None else patients
    )


def width(estimate):
    return estimate.high - estimate.low


@pytest.mark.parametrize("positives", [0, 1, 8, 120])
def test_labels_alone_give_nearly_the_bounds_of_the_beta_distribution(positives):
    value, low, high = from_labels(simple(400), (np.arange(400) < positives) * 1.0)
    assert value == pytest.approx(positives / 400)
    assert high == pytest.approx(beta.ppf(0.975, positives + 0.5, 400.5 - positives), rel=0.03)
    assert low == pytest.approx(beta.ppf(0.025, positives, 401 - positives) if positives else 0, abs=0.002)


def test_a_large_sample_gives_the_published_estimate_and_its_normal_interval():
    random = np.random.default_rng(1)
    labels = (random.random(20_000) < 0.3) * 1.0
    predictions = np.clip(0.2 + 0.5 * labels + random.normal(0, 0.3, len(labels)), 0, 1)
    slope = np.cov(labels, predictions)[0, 1] / predictions.var(ddof=1)
    residuals = labels - slope * predictions
    value, reach = slope * 0.37 + residuals.mean(), 1.96 * residuals.std() / np.sqrt(len(labels))
    found = prediction_powered(simple(len(labels)), labels, predictions, 0.37)
    assert found == pytest.approx((value, value - reach, value + reach), abs=5e-5)


def test_a_sample_without_a_mistake_is_not_taken_for_certainty():
    labels = (np.arange(200) < 4) * 1.0
    _, low, high = prediction_powered(simple(200), labels, labels, 0.02)
    assert low < 0.012 < 0.03 < high


def test_a_model_that_is_wrong_or_constant_changes_nothing():
    labels = (np.arange(200) < 40) * 1.0
    for predictions in (1 - labels, np.full(200, 0.9)):
        assert prediction_powered(simple(200), labels, predictions, 0.9) == pytest.approx(
            from_labels(simple(200), labels)
        )


def test_copies_of_a_patient_add_nothing_and_a_census_is_exact():
    labels = (np.arange(400) < 120) * 1.0
    clustered = from_labels(simple(400, patients=np.arange(400) // 4), labels)
    assert width(clustered) == pytest.approx(width(from_labels(simple(100), labels[::4])), rel=0.05)
    assert from_labels(simple(400, weight=1), labels) == pytest.approx((0.3, 0.3, 0.3))


class Pool:
    """120 pooled reports, a quarter of which have the label, and a model that raises false alarms."""

    def __init__(self, lab):
        self.lab = lab
        notes = lab.notes(180, "train")
        self.truth = {report: label for report, label in notes if label == "0"}
        self.truth |= dict([note for note in notes if note[1] == "1"][:30])
        lab.study.reports.exclude(pk__in=[report.pk for report in self.truth]).delete()
        alarms = list(self.truth)[:12]
        self.source = lab.outside(
            "Rules", {r: 0.99 if label == "1" else 0.6 * (r in alarms) for r, label in self.truth.items()}
        )

    def classify(self, source=None):
        runs.classify(actor=OPERATOR, study=self.lab.study, source=source or self.source)
        self.lab.work()

    def draw(self, size, **how):
        batch = draw_batch(actor=OPERATOR, study=self.lab.study, draw=Draw(size, seed=1, **how))
        return [item.report for item in batch.items.order_by("pk")]

    def label(self, reports):
        entries = [OutsideLabels(report.pk, {"ams": self.truth[report]}, None) for report in reports]
        record_labels(actor=OPERATOR, study=self.lab.study, entries=entries)

    def figures(self, **choices):
        task = prevalence(self.lab.study, **choices)["tasks"]["ams"]
        return task | task["labels"]["1"]


@pytest.fixture
def pool(new_lab):
    return Pool(new_lab())


def test_it_says_what_is_missing_and_uses_no_labels_that_were_chosen(pool):
    assert prevalence(pool.lab.study)["reason"] == NOT_CLASSIFIED
    pool.classify()
    pool.label(list(pool.truth)[-20:])
    found = json.loads(command("prevalence", "ams", "--json"))
    label = found["tasks"]["ams"]["labels"]["1"]
    assert found["reason"] == label["prediction_powered"]["reason"] == NO_SAMPLE
    assert label["raw"] == {"count": 42, "value": 0.35}
    with pytest.raises(CommandError, match="not one of this study's random"):
        command("prevalence", "ams", "--batch", "99")


def test_a_study_that_is_labelled_throughout_is_not_asked_for_a_sample(pool):
    pool.classify()
    browser, url = pool.lab.browser(pool.lab.lead), pool.lab.url("cohort/prevalence/")
    first, *others = pool.truth
    pool.label(others)
    assert "There is no random sample" in browser.get(url).text
    pool.label([first])
    page = browser.get(url).text
    assert "No sample is needed" in page
    assert "There is no random sample" not in page


def test_the_estimate_corrects_the_count_and_is_narrower_than_labels_alone(pool):
    pool.classify()
    pool.label(pool.draw(60))
    found = pool.figures()
    powered, alone = found["prediction_powered"], found["labels_only"]
    assert powered["low"] < 0.25 < powered["high"] < found["raw"]["value"]
    assert powered["high"] - powered["low"] < 0.7 * (alone["high"] - alone["low"])
    assert "35.0% (42)" in command("prevalence", "ams")


def test_an_enriched_sample_is_weighed_even_when_part_read(pool):
    pool.classify()
    drawn = pool.draw(40, method="enriched", icd_codes=["R41"])
    cases = [report for report in drawn if pool.truth[report] == "1"]
    pool.label(cases)
    assert "In 1 of the sample's 2 groups" in pool.figures()["labels_only"]["reason"]
    pool.label([report for report in drawn if report not in cases][:5])
    found = pool.figures()
    assert (found["n"], found["unread"]) == (25, 15)
    assert found["labels_only"]["value"] == pytest.approx(0.25)


def test_labels_outside_the_frame_are_counted_and_later_arrivals_left_out(pool):
    pool.label(list(pool.truth)[-20:])
    pool.label(pool.draw(100))
    pool.lab.notes(7, "train")
    pool.classify()
    found = pool.figures()
    assert (found["population"], found["counted"]) == (120, 20)
    assert found["prediction_powered"] == pytest.approx(dict.fromkeys(["value", "low", "high"], 0.25))
    assert "leave out 7 of the study's 127" in prevalence(pool.lab.study)["notes"][0]


def test_a_dispute_widens_the_interval_until_it_is_ruled_on(pool):
    lab = pool.lab
    pool.classify()
    drawn = pool.draw(30)
    report = lab.read(lab.ann, ams="0").report
    lab.read(lab.bob, ams="1")
    pool.label([other for other in drawn if other != report])
    pending = pool.figures()
    assert (pending["n"], pending["disputed"]) == (30, 1)
    lab.rule(report, ams="1")
    settled = pool.figures()["labels_only"]
    assert pending["labels_only"]["low"] < settled["low"]
    assert pending["labels_only"]["high"] == pytest.approx(settled["high"])


def test_reports_that_the_model_learnt_from_do_not_check_it(pool):
    lab = pool.lab.fill()
    before = lab.train()
    drawn = pool.draw(40)
    pool.label(drawn[:25])
    after = lab.train()
    pool.label(drawn[25:])
    pool.classify(after.source)
    found = pool.figures()
    assert (found["n"], found["learnt_from"], found["counted"], found["population"]) == (15, 25, 77, 172)
    assert "Report the labels-only figure" in lab.browser(lab.lead).get(lab.url("cohort/prevalence/")).text
    pool.classify(before.source)
    pool.classify(after.source)
    assert prevalence(lab.study)["model"] == "v1"
    assert (pool.figures()["n"], pool.figures(model="v2")["n"]) == (40, 15)
    assert not lab.study.looks.exists()


def test_cases_found_after_the_draw_are_not_counted_twice(pool):
    lab = pool.lab.fill()
    # Its strata are pure, so the right estimate has no sampling error.
    drawn = pool.draw(40, method="enriched", icd_codes=["R41"])
    found_since = [report for report, label in pool.truth.items() if label == "1" and report not in drawn]
    pool.label(found_since)
    version = lab.train()
    pool.label(drawn)
    pool.classify(version.source)
    found = pool.figures()
    assert (found["n"], found["counted"]) == (40, 52)
    assert found["prediction_powered"]["value"] == pytest.approx((30 + 26) / 172)
    assert "v1 learnt from 10 other reports" in prevalence(lab.study)["notes"][0]


def test_reports_sent_back_and_then_picked_out_are_no_part_of_the_sample(pool):
    lab = pool.lab
    pool.classify()
    pool.label(pool.draw(60)[::2])
    before = pool.figures()
    return_unread(actor=OPERATOR, study=lab.study, batch=(sample := lab.study.batches.get()))
    picked = pool.draw(20, method="enriched", icd_codes=["R41"])
    assert sample.items.filter(report__in=picked).exists()
    pool.label(picked)
    assert pool.figures(batch=sample.pk) == before


def test_a_reopened_label_counts_as_it_stood(pool):
    lab = pool.lab
    pool.classify()
    pool.label(drawn := pool.draw(30))
    before = pool.figures()["labels_only"]
    normal = [report for report in drawn if pool.truth[report] == "0"][:6]
    with locked(lab.study):
        send_for_second_look(OPERATOR, lab.study, [report.final_labels.get() for report in normal])
    waiting = pool.figures()["labels_only"]
    assert waiting["value"] == pytest.approx(before["value"])
    assert waiting["high"] > before["high"] + 0.1


def test_a_fresh_sample_is_preferred_to_a_larger_one_that_trained_the_model(pool):
    lab = pool.lab.fill()
    pool.label(pool.draw(50))
    pool.classify(lab.train().source)
    fresh = json.loads(command("cohort", "sample", "ams", "--size=20", "--json"))["batch"]
    pool.label([item.report for item in lab.study.batches.get(pk=fresh).items.all()])
    assert prevalence(lab.study)["batch"]["id"] == fresh
    assert pool.figures()["n"] == 20


def test_the_offered_sample_is_read_without_suggestions_and_any_other_says_so(pool):
    lab = pool.lab
    lab.configure(suggestion_policy="all")
    activate(actor=OPERATOR, study=lab.study, source=pool.source)
    pool.classify()
    blind = draw_sample(actor=OPERATOR, study=lab.study, size=1)
    [report] = pool.draw(1)
    assert [lab.read(lab.ann).assisted for _ in range(2)] == [False, True]
    assert "shown a suggestion" not in str(prevalence(lab.study, batch=blind.pk)["notes"])
    assert "shown a suggestion on 1 of" in str(prevalence(lab.study)["notes"])
    exclude(actor=lab.lead, study=lab.study, report=report, reason="wrong_exam")
    assert "excluded 1 of the sample's 1" in prevalence(lab.study)["notes"][-1]


def test_a_task_that_the_model_does_not_answer_says_so(pool):
    pool.label(pool.draw(20))
    pool.classify(pool.lab.outside("Silent", {}))
    assert pool.figures()["prediction_powered"]["reason"] == NOT_ANSWERED


def test_a_task_that_the_model_skipped_is_estimated_from_labels_alone(pool):
    study = pool.lab.study
    ams = study.scheme["ams"].as_dict()
    update_scheme(actor=OPERATOR, study=study, tasks=[ams, ams | {"key": "again", "title": "Again"}])
    entries = [OutsideLabels(r.pk, dict.fromkeys(study.scheme, pool.truth[r]), None) for r in pool.draw(20)]
    record_labels(actor=OPERATOR, study=study, entries=entries)
    pool.classify()
    answered, skipped = (task["labels"]["1"] for task in prevalence(study)["tasks"].values())
    assert skipped["labels_only"] == answered["labels_only"]
    assert skipped["labels_only"]["low"] < 0.25 < skipped["labels_only"]["high"]
    assert (skipped["raw"]["value"], skipped["prediction_powered"]["reason"]) == (None, NOT_ANSWERED)


def test_a_note_that_holds_only_for_an_added_task_names_it(pool):
    pool.classify()
    pool.label(pool.draw(20))
    ams = pool.lab.study.scheme["ams"].as_dict()
    update_scheme(actor=OPERATOR, study=pool.lab.study, tasks=[ams, ams | {"key": "fall", "title": "Fall"}])
    [note] = [note for note in prevalence(pool.lab.study)["notes"] if "not wholly read" in note]
    assert note.startswith("For “Fall”: The sample is not wholly read: 20 to go.")
