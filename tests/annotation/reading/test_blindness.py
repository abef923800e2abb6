import pytest

from annotation.batches.quality import create_quality_batch
from annotation.models import Exposure
from annotation.reading import disclosure
from annotation.reading.answers import independent_answers


@pytest.fixture
def half_read(ams):
    """A report that ann has read and that the lead, who also annotates, could read."""
    ams.join("lead", "annotator")
    [report] = ams.add_reports()
    ams.read(ams.ann, ams="1", note="the other reader wrote this")
    return report


def test_a_lead_who_annotates_is_warned_and_going_on_ends_their_eligibility(ams, half_read):
    browser, address = ams.browser(ams.lead), ams.url(f"reports/{half_read.public_id}/")
    warning = browser.get(address)
    assert warning.status_code == 409
    assert "other reader" not in warning.text
    assert not Exposure.objects.exists()

    page = browser.post(address, {"unblind": "true"}, follow=True)

    assert "other reader" in page.text
    assert Exposure.objects.get().user == ams.lead
    assert ams.claim(ams.lead) is None
    assert ams.claim(ams.bob).round.report == half_read


def test_unblinding_gives_up_a_held_seat(ams, half_read):
    seat = ams.claim(ams.lead)
    api, route = ams.api(ams.lead), ams.api_url(f"reports/{half_read.public_id}/")
    assert api.get(route).status_code == 409
    assert api.get(route + "?unblind=true").status_code == 200
    assert (
        api.post(ams.api_url(f"assignments/{seat.pk}/submit/"), {"answers": {"ams": "1"}}).status_code == 409
    )
    assert ams.claim(ams.bob) is not None


def test_someone_who_looked_before_becoming_an_annotator_is_not_given_the_report(ams):
    [report] = ams.add_reports()
    ams.read(ams.ann)
    assert ams.browser(ams.analyst).get(ams.url(f"reports/{report.public_id}/")).status_code == 200
    ams.join("analyst", "annotator")
    assert ams.claim(ams.analyst) is None


def test_agreement_keeps_the_last_answer_given_before_seeing_the_others(ams):
    ams.join("ann", "analyst")
    [report] = ams.add_reports()
    annotation = ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="0")
    ams.browser(ams.ann).get(ams.url(f"reports/{report.public_id}/"))

    ams.correct(annotation, ams="0")

    assert independent_answers(ams.study).get(annotation=annotation).label == "1"
    assert annotation.answers.get(current=True).label == "0"


def test_the_browser_gives_away_no_label_of_a_hidden_gold_report(ams):
    ams.join("lead", "annotator")
    [gold] = ams.add_reports(queue=False)
    ams.import_labels(gold, ams="1")
    create_quality_batch(actor=ams.lead, study=ams.study, kind="gold", size=1)
    browser = ams.browser(ams.lead)

    page = browser.get(ams.url("reports/")).context
    [row] = page["rows"]

    assert (row.blind, page["labels"][row.report.pk]) == (True, {})
    assert browser.get(ams.url("reports/?label=ams:1")).context["rows"] == []
    assert ams.claim(ams.lead).round.kind == "gold"
    assert ams.browser(ams.analyst).get(ams.url("reports/?label=ams:1")).context["rows"] != []


def test_a_readers_pages_show_nothing_of_the_other_reading(ams, half_read):
    assert "other reader" not in ams.browser(ams.bob).get(ams.url("read/")).text
    ams.read(ams.bob, ams="0")
    theirs = half_read.annotations.get(annotator=ams.ann).assignment_id
    assert ams.browser(ams.bob).get(ams.url(f"read/{theirs}/")).status_code == 404
    assert "isputed" not in ams.browser(ams.bob).get(ams.url("read/history/")).text


@pytest.mark.parametrize("recorded_singly", [0, 1000])
def test_a_lead_who_exported_a_report_cannot_step_in_as_its_blind_reader(ams, monkeypatch, recorded_singly):
    monkeypatch.setattr(disclosure, "RECORDED_SINGLY", recorded_singly)
    ams.add_reports()
    ams.read(ams.ann)
    ams.read(ams.bob)
    api = ams.api(ams.lead)
    assert api.get(ams.api_url("export.jsonl")).getvalue()
    assert Exposure.objects.count() == bool(recorded_singly)
    api.patch(ams.api_url("members/bob/"), {"active": False, "retire_answers": True})

    assert ams.claim(ams.join("lead", "annotator")) is None
    assert ams.claim(ams.join("cy", "annotator")) is not None


@pytest.mark.parametrize("address", ["/studies/ams/reports/", "/api/v1/studies/ams/reports/"])
def test_seeing_that_ones_report_is_disputed_is_an_exposure(ams, half_read, address):
    annotation = ams.read(ams.lead, ams="0")
    assert "isputed" in ams.browser(ams.lead).get(address).text
    ams.correct(annotation, ams="1")
    assert independent_answers(ams.study).get(annotation=annotation).label == "0"
