import pytest

from annotation.core.errors import Conflict, Invalid
from annotation.reading.answers import independent_answers
from annotation.reading.retiring import read_again
from annotation.studies.guidelines import publish_guideline
from annotation.text.markup import difference_html, markdown_html
from tests.harness.cast import finals, state


def publish(cast, **change):
    return publish_guideline(
        actor=cast.lead,
        study=cast.study,
        general="Follow the impression.",
        by_task={"bleed": "Any blood."},
        **change,
    )


@pytest.fixture
def ruled(cast):
    [report] = cast.add_reports()
    cast.read(cast.ann, bleed="2")
    cast.read(cast.bob, bleed="1")
    cast.rule(report, bleed="2")
    return report


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "[x](javascript:alert(1))",
        "![x](http://example.org/x.png)",
        "<a onclick=x>",
    ],
)
def test_markdown_cannot_run_or_fetch_anything(markdown):
    html = markdown_html(markdown)
    assert not any(danger in html for danger in ("<script", 'href="javascript', "<img", "<a onclick"))


def test_a_difference_marks_words_and_escapes_them():
    assert difference_html("a <b> c", "a <i> c") == "a <del>&lt;b&gt; </del><ins>&lt;i&gt; </ins>c"


def test_readers_see_a_change_of_substance_once_before_reading_on(cast):
    cast.add_reports()
    publish(cast, changed_tasks=["bleed"], summary="Scalp blood no longer counts.")
    browser = cast.browser(cast.ann)

    page = browser.get(cast.url("read/"), follow=True)

    assert "Scalp blood no longer counts." in page.text
    assert "<ins>" in page.text
    browser.post(cast.url("guideline/changes/"), {"version": "2"})
    assert browser.get(cast.url("read/")).status_code == 200
    assert cast.read(cast.ann).guideline.version == 2


def test_a_reading_records_the_version_that_its_reader_had(cast):
    cast.add_reports()
    seat = cast.claim(cast.ann)
    publish(cast)
    assert cast.submit(cast.ann, seat).guideline.version == 1
    assert cast.browser(cast.ann).get(cast.url("read/")).status_code == 200


def test_kept_answers_keep_their_labels(cast, ruled):
    publish(cast, changed_tasks=["bleed"])
    assert finals(ruled)["bleed"] == ("2", "adjudicated")


def test_a_pilot_retires_the_named_tasks_and_returns_the_report_to_the_pool(cast, ruled):
    publish(cast, changed_tasks=["bleed"], earlier_answers="pilot")
    assert state(ruled) == "pool"
    assert set(finals(ruled)) == {"severity", "mass_effect", "stroke", "hydrocephalus"}
    assert not independent_answers(cast.study).filter(task__key="bleed").exists()
    assert cast.claim(cast.ann) is None


def test_a_reread_is_a_new_blind_round_on_the_named_tasks(cast, ruled):
    first = ruled.annotations.get(annotator=cast.ann)
    publish(cast, changed_tasks=["bleed"], earlier_answers="reread")
    assert cast.browser(cast.ann).get(cast.url(f"read/{first.assignment_id}/")).status_code == 404

    again = [cast.read(reader, bleed="0") for reader in (cast.ann, cast.bob)]

    assert {(a.round.kind, a.round.number, *a.assignment.tasks) for a in again} == {("re-read", 2, "bleed")}
    assert finals(ruled)["bleed"] == ("0", "agreed")
    assert [a.label for a in independent_answers(cast.study).filter(task__key="bleed")] == ["0", "0"]
    assert first.answers.get(task__key="bleed").label == "2"


def test_a_half_read_report_is_not_finished_under_two_guidelines(cast):
    [report] = cast.add_reports()
    cast.read(cast.ann, bleed="2")
    held = cast.claim(cast.bob)
    publish(cast, changed_tasks=["bleed"], earlier_answers="pilot")
    assert cast.claim(cast.bob) == held
    cast.submit(cast.bob, held, bleed="2")
    assert "bleed" not in finals(report)
    assert finals(report)["stroke"] == ("0", "agreed")


def test_one_report_can_be_read_again(cast, ruled):
    read_again(actor=cast.lead, study=cast.study, report=ruled)
    assert (state(ruled), finals(ruled)) == ("reading", {})
    with pytest.raises(Conflict, match="no reading to replace"):
        read_again(actor=cast.lead, study=cast.study, report=ruled)
    assert len(cast.claim(cast.ann).tasks) == 5


def test_publishing_needs_a_change_made_on_the_current_version(cast):
    with pytest.raises(Invalid, match="Name the questions"):
        publish(cast, earlier_answers="pilot")
    with pytest.raises(Conflict, match="another version"):
        publish(cast, based_on=0)
    publish(cast)
    with pytest.raises(Invalid, match="nothing to publish"):
        publish(cast)


@pytest.mark.parametrize("earlier", ["keep", "pilot", "reread"])
def test_an_answer_begun_before_a_change_of_meaning_must_be_looked_at_again(cast, earlier):
    cast.add_reports()
    cast.read(cast.bob)
    held = cast.claim(cast.ann)
    publish(cast, changed_tasks=["bleed"], earlier_answers=earlier)
    with pytest.raises(Conflict, match="guideline changed"):
        cast.submit(cast.ann, held)
    assert cast.read(cast.ann).guideline.version == 2


def test_a_reread_keeps_its_two_readers_when_the_batch_has_since_dropped_to_one(cast, ruled):
    cast.study.batches.update(readers=1)
    read_again(actor=cast.lead, study=cast.study, report=ruled)
    assert ruled.rounds.get(kind="re-read").assignments.count() == 2
