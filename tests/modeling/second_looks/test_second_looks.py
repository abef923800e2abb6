import json

import pytest
from django.core.management import CommandError

from annotation.adjudication import services as adjudication
from annotation.batches import quality
from annotation.core.errors import Conflict
from annotation.reading import exclusions, retiring
from modeling.cohorts import runs
from modeling.second_looks import jobs as checking
from modeling.second_looks.queries import looks_of, summary
from modeling.second_looks.services import call_off, request_second_looks
from tests.harness.cast import command, finals, state


def flipped(label):
    return str(1 - int(label))


@pytest.fixture
def lab(lab):
    """Both readers gave `agreed` the wrong label, 1, and `imported` came with the wrong label, 0."""
    [(lab.agreed, _)] = lab.notes(1, "train", queue=True)
    lab.read(lab.ann, ams="1"), lab.read(lab.bob, ams="1")
    [lab.imported] = lab.label(1, "train", relabel=flipped)
    lab.label(2, "dev", relabel=flipped), lab.label(2, "test", relabel=flipped)
    return lab


def send(lab, size=2, control_percent=0):
    job = request_second_looks(actor=lab.lead, study=lab.study, size=size, control_percent=control_percent)
    return lab.finish(job)


def outcomes(lab):
    return {look.report: look.outcome for look in looks_of(lab.study)}


def test_wrong_labels_reach_the_adjudicator_and_the_study_counts_what_changed(lab):
    assert send(lab).result["labels_ranked"] == 26
    queue = lab.api(lab.judge).get(lab.api_url("disagreements/?kind=second_look")).json()["results"]
    assert {entry["report"]["id"] for entry in queue} == {lab.agreed.public_id, lab.imported.public_id}
    page = lab.browser(lab.judge).get(lab.url(f"disputes/{lab.agreed.public_id}/")).text
    assert "A second look at" in page
    lab.rule(lab.agreed, ams="0"), lab.rule(lab.imported, ams="0")
    assert finals(lab.agreed) == {"ams": ("0", "adjudicated")}
    found = summary(lab.study)
    assert (found["all"]["sent"], found["all"]["changed"], found["all"]["kept"]) == (2, 1, 1)
    assert (found["sources"]["agreed"]["changed"], found["sources"]["imported"]["kept"]) == (1, 1)
    # The label that was kept is as suspect as before, but has had its look.
    assert send(lab).result["labels_ranked"] == 24


def test_dev_and_test_labels_are_never_sent_even_as_controls(lab):
    assert send(lab, size=40, control_percent=50).result["controls"] == 6
    assert set(lab.study.disputes.values_list("report__patient__split", flat=True)) == {"train"}
    assert summary(lab.study)["controls"]["sent"] == 6


def test_second_looks_wait_behind_the_readers_disagreements(lab):
    send(lab)
    [(disputed, _)] = lab.notes(1, "train", queue=True)
    lab.read(lab.ann, ams="0"), lab.read(lab.bob, ams="1")
    queue = lab.api(lab.judge).get(lab.api_url("disagreements/")).json()["results"]
    assert queue[0]["report"]["id"] == disputed.public_id


def test_calling_off_restores_the_labels_as_they_were(lab):
    send(lab)
    assert finals(lab.agreed) == {}
    assert call_off(actor=lab.lead, study=lab.study) == 2
    assert (finals(lab.agreed), state(lab.agreed)) == ({"ams": ("1", "agreed")}, "final")
    assert finals(lab.imported) == {"ams": ("0", "imported")}
    adjudication.reopen(actor=lab.lead, study=lab.study, report=lab.agreed, tasks=["ams"])
    lab.rule(lab.agreed, ams="0")
    assert set(outcomes(lab).values()) == {"called_off"}


def test_a_look_that_other_events_overtake_is_not_counted_as_ruled_on(lab):
    send(lab)
    exclusions.exclude(actor=lab.judge, study=lab.study, report=lab.imported, reason="other")
    retiring.read_again(actor=lab.lead, study=lab.study, report=lab.agreed)
    lab.read(lab.ann, ams="0"), lab.read(lab.bob, ams="1")
    lab.rule(lab.agreed, ams="0")
    assert outcomes(lab) == {lab.imported: "excluded", lab.agreed: "called_off"}


def test_a_label_mended_while_the_model_worked_is_left_alone(lab, monkeypatch):
    rank = checking.rank_labels

    def interrupted(*arguments):
        lab.import_labels(lab.imported, ams="1")
        return rank(*arguments)

    monkeypatch.setattr(checking, "rank_labels", interrupted)
    send(lab)
    assert outcomes(lab) == {lab.agreed: "waiting"}


def test_the_models_view_is_kept_back_until_the_ruling(lab):
    send(lab)
    lab.rule(lab.agreed, ams="0")
    listed = lab.api(lab.lead).get(lab.api_url("second-looks/labels/")).json()["results"]
    by_outcome = {look["outcome"]: look for look in listed}
    assert [by_outcome["changed"][name] for name in ("label", "ruled", "predicted")] == ["1", "0", "0"]
    assert {by_outcome["waiting"][name] for name in ("predicted", "probability", "control")} == {None}
    assert "Changed to" in lab.browser(lab.analyst).get(lab.url("models/second-looks/labels/")).text


def test_a_lead_who_could_still_read_a_report_is_not_shown_its_label(lab):
    both = lab.join("both", "lead", "annotator")
    quality.create_quality_batch(
        actor=lab.lead, study=lab.study, kind="calibration", size=60, allowed_readers=[both.pk]
    )
    send(lab)
    assert lab.imported.rounds.filter(open=True).exists()
    listed = lab.api(both).get(lab.api_url("second-looks/labels/")).json()["results"]
    assert lab.imported.public_id not in [look["report"] for look in listed]


def test_asking_twice_sends_once_and_too_few_labels_are_refused(lab, new_lab):
    first = request_second_looks(actor=lab.lead, study=lab.study, size=2)
    assert request_second_looks(actor=lab.lead, study=lab.study, size=2) == first
    with pytest.raises(Conflict, match="earlier request"):
        request_second_looks(actor=lab.lead, study=lab.study, size=3)
    with pytest.raises(CommandError, match="There is no question"):
        command("second-looks", "send", "ams", "--task", "bleed")
    new_lab("young").label(4, "train")
    with pytest.raises(CommandError, match="label 6 more"):
        command("second-looks", "send", "young")


def test_the_page_the_routes_and_the_command(lab):
    browser, api = lab.browser(lab.lead), lab.api(lab.lead)
    browser.post(lab.url("models/second-looks/"), {"size": 1, "control_percent": 0})
    lab.work()
    assert api.post(lab.api_url("second-looks/"), {"size": 2}, format="json").status_code == 202
    lab.work()
    assert "1 of 23" in command("second-looks", "send", "ams", "--size", 1)
    assert "Call off the rest" in browser.get(lab.url("models/second-looks/")).text
    found = json.loads(command("second-looks", "call-off", "ams", "--json"))
    assert found == api.get(lab.api_url("second-looks/")).json()
    assert (found["all"]["called_off"], len(found["checks"])) == (4, 3)
    assert command("second-looks", "status", "ams").splitlines()[1].split() == ["All", *"400004"]


def test_the_cohort_keeps_back_the_prediction_for_a_label_that_awaits_its_second_look(lab):
    def exported(*options):
        lines = map(json.loads, command("cohort", "export", "ams", *options).splitlines())
        return {line["id"]: line for line in lines}

    [(unread, _)] = lab.notes(1, "train")
    runs.classify(actor=lab.lead, study=lab.study, source=lab.outside("Rules", {lab.agreed: 0, unread: 0}))
    send(lab)
    assert exported()[lab.agreed.public_id]["suggestions"] == {}
    assert list(exported("--label=ams=0", "--origin=predicted")) == [unread.public_id]
