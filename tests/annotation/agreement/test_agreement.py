"""Which answers count toward which figure."""

import re
from datetime import UTC, datetime

import pytest

from annotation.agreement import inputs
from annotation.agreement.queries import agreement
from annotation.batches.quality import create_quality_batch
from annotation.formats.record import Record
from annotation.importing.outside_labels import OutsideLabels, record_labels
from annotation.models import Annotation, Report
from annotation.reading import exclusions, suggestions
from annotation.reading.disclosure import Shows, disclose
from annotation.studies import guidelines, members
from tests.harness.cast import Cast, command


def result(cast, key="ams"):
    return agreement(cast.study)["tasks"][key]


def left_out(cast, key="ams"):
    return {why: count for why, count in result(cast, key)["left_out"].items() if count}


def double_read(cast, first="0", second="0", **fields):
    """One new report, read by ann and bob. Gives ann's annotation."""
    cast.add_reports(1, **fields)
    annotation = cast.read(cast.ann, ams=first)
    cast.read(cast.bob, ams=second)
    return annotation


def publish(cast, **options):
    guidelines.publish_guideline(actor=cast.lead, study=cast.study, general="New.", by_task={}, **options)


def suggest(cast, name, label):
    source = cast.study.suggestion_sources.create(name=name)
    versions = cast.study.reports.values_list("text_versions", flat=True)
    suggestions.store(source, {version: {"ams": {"label": label}} for version in versions})
    suggestions.activate(source)


def test_single_reads_and_exclusions_are_left_out_and_counted(ams):
    double_read(ams)
    report = double_read(ams, "0", "1").report
    exclusions.exclude(actor=ams.lead, study=ams.study, report=report, reason="wrong_exam")
    ams.add_reports(1)
    ams.read(ams.ann)
    assert (result(ams)["n"], result(ams)["disagreements"]) == (1, 0)
    assert left_out(ams) == {"single_reads": 1, "excluded": 2}


def test_a_blind_correction_counts_and_one_after_unblinding_does_not(ams):
    annotation = double_read(ams, "0", "1")
    ams.correct(annotation, ams="1")
    assert (result(ams)["confusion"]["counts"], left_out(ams)) == ([[0, 0], [0, 1]], {})
    disclose(ams.ann, ams.study, "reports.listed", Report.objects.all(), Shows.ANSWERS)
    ams.correct(annotation, ams="0")
    assert (result(ams)["confusion"]["counts"], left_out(ams)) == ([[0, 0], [0, 1]], {"after_unblinding": 1})


def test_a_ruling_changes_no_agreement_but_scores_the_readers(ams):
    ams.rule(double_read(ams, "0", "1").report, ams="1")
    task = result(ams)
    assert task["percent_agreement"]["value"] == 0
    assert [reader["final"]["percent_agreement"]["value"] for reader in task["readers"]] == [0, 1]
    assert [label["final_labels"] for label in task["labels"]] == [0, 1]


def test_a_lone_reader_is_not_scored_against_their_own_answer(db):
    cast = Cast("ams", readers=1)
    cast.add_reports(1)
    cast.read(cast.ann)
    [reader] = result(cast)["readers"]
    assert (reader["answers"], reader["final"]["n"]) == (1, 0)


def test_a_re_read_replaces_the_first_round_for_its_task_alone(cast):
    cast.add_reports(1)
    cast.read(cast.ann, bleed="2", stroke="2")
    cast.read(cast.bob)
    publish(cast, changed_tasks=["bleed"], earlier_answers="reread")
    cast.read(cast.ann, bleed="1")
    cast.read(cast.bob, bleed="1")
    assert (result(cast, "bleed")["disagreements"], left_out(cast, "bleed")) == (0, {"earlier_rounds": 2})
    assert (result(cast, "stroke")["disagreements"], left_out(cast, "stroke")) == (1, {})
    assert [part["name"] for part in result(cast, "bleed")["slices"]["guideline"]] == ["Version 2"]


def test_retired_answers_are_left_out(ams):
    double_read(ams)
    membership = ams.bob.memberships.get()
    members.update_member(
        actor=ams.lead,
        study=ams.study,
        membership=membership,
        roles=["annotator"],
        active=False,
        retire_answers=True,
    )
    assert left_out(ams) == {"single_reads": 1, "retired": 1}


@pytest.mark.parametrize("kind", ["gold", "calibration"])
def test_gold_and_calibration_score_the_readers_and_stay_out_of_the_headline(ams, kind):
    [report] = ams.add_reports(1, queue=False)
    ams.import_labels(report, ams="1")
    create_quality_batch(actor=ams.lead, study=ams.study, kind=kind, size=1)
    ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="0")
    assert (result(ams)["n"], left_out(ams)) == (0, {kind: 2})
    assert [reader[kind]["percent_agreement"]["value"] for reader in result(ams)["readers"]] == [1, 0]


def test_a_repeat_is_compared_with_the_same_readers_first_answer(ams):
    answers = {ams.ann.pk: {"ams": "0"}, ams.bob.pk: {"ams": "1"}}
    entries = [
        OutsideLabels(r.pk, answers[reader], reader) for r in ams.add_reports(11) for reader in answers
    ]
    record_labels(actor=ams.lead, study=ams.study, entries=entries)
    create_quality_batch(actor=ams.lead, study=ams.study, kind="repeat", size=1)
    ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="1")
    assert (result(ams)["disagreements"], left_out(ams)) == (11, {"repeats": 2})
    assert [reader["repeats"]["percent_agreement"]["value"] for reader in result(ams)["readers"]] == [0, 1]


def test_reports_of_one_patient_are_one_cluster(ams):
    for number in range(3):
        ams.add_reports([Record(source_id=f"r{number}", text=f"Note {number}.", source_patient="p1")])
        ams.read(ams.ann)
        ams.read(ams.bob)
    percent = result(ams)["percent_agreement"]
    assert (percent["n"], percent["patients"]) == (3, 1)


def test_slices_follow_batches_guidelines_and_the_local_day(ams, settings):
    settings.TIME_ZONE = "Asia/Kathmandu"
    double_read(ams)
    Annotation.objects.update(created_at=datetime(2026, 3, 1, 18, 14, 58, tzinfo=UTC))
    publish(ams)
    report = double_read(ams, "0", "1").report
    report.annotations.update(created_at=datetime(2026, 3, 1, 18, 15, tzinfo=UTC))
    slices = result(ams)["slices"]
    for by, names in {
        "batch": ["Import", "Import"],
        "guideline": ["Version 1", "Version 2"],
        "time": ["2026-03-01", "2026-03-02"],
    }.items():
        assert [part["name"] for part in slices[by]] == names
        assert [part["percent_agreement"]["value"] for part in slices[by]] == [1, 0]


def test_assisted_readings_are_set_against_blind_ones(db):
    cast = Cast("ams", blind_percent=0)
    cast.add_reports(2, split="train")
    suggest(cast, "first", "1")
    for reader in cast.ann, cast.ann, cast.bob, cast.bob:
        seat = cast.claim(reader)
        cast.submit(reader, seat, ams="1" if seat.assisted else "0")
    Annotation.objects.filter(assisted=True).update(seconds=4.35)
    task = result(cast)
    assert (task["n"], task["unassisted"]["n"]) == (2, 0)
    rates = {name: (rate["value"], rate["n"]) for name, rate in task["anchoring"].items()}
    assert rates == {"assisted": (1, 2), "blind": (0, 2), "paired_difference": (1, 2)}
    assert agreement(cast.study)["seconds"]["assisted"]["value"] == 4.35
    assert re.search(r"assisted +2 +100\.0% \(.*\) +4\.3 s", command("agreement", "ams", "--task", "ams"))
    assert "Assisted against blind" in cast.browser(cast.lead).get(cast.url("agreement/")).text


def test_wholly_blind_readings_meet_only_an_earlier_model_and_only_on_train_reports(db):
    cast = Cast("ams", suggestion_policy="none")
    cast.add_reports(1, split="train")
    cast.add_reports(1, split="test")
    suggest(cast, "before", "1")
    for reader in cast.ann, cast.ann, cast.bob, cast.bob:
        cast.read(reader, ams="0")
    suggest(cast, "after", "0")
    blind = result(cast)["anchoring"]["blind"]
    assert (blind["value"], blind["n"]) == (0, 2)


def test_another_study_plays_no_part(ams, cast):
    cast.add_reports(1)
    cast.read(cast.ann)
    double_read(ams)
    assert (result(ams)["n"], left_out(ams), result(cast, "bleed")["n"]) == (1, {}, 0)


def test_nothing_is_recomputed_until_something_changes(ams, django_assert_max_num_queries):
    double_read(ams)
    first = agreement(ams.study)
    with django_assert_max_num_queries(3):
        assert agreement(ams.study) == first
    double_read(ams, "0", "1")
    assert result(ams)["n"] == 2
    ams.study.batches.update(name="Pilot")
    ams.study.tasks.update(title="Confused")
    assert (result(ams)["slices"]["batch"][0]["name"], result(ams)["title"]) == ("Pilot", "Confused")


def test_a_reading_that_arrives_during_the_computation_waits_for_the_next(ams, monkeypatch):
    double_read(ams)
    load = inputs.load_readings

    def load_then_read(study):
        readings = load(study)
        double_read(ams, "1", "0")
        return readings

    with monkeypatch.context() as patch:
        patch.setattr(inputs, "load_readings", load_then_read)
        assert result(ams)["confusion"]["counts"] == [[1, 0], [0, 0]]
    assert result(ams)["n"] == 2


def test_only_the_page_of_a_large_study_may_lag_and_it_says_so(ams, monkeypatch):
    ams.add_reports(4)
    browser = ams.browser(ams.lead)

    def after_one_more():
        ams.read(ams.ann), ams.read(ams.bob)
        page = browser.get(ams.url("agreement/"))
        return page.context["task"]["n"], "Answers of the last minute may be missing" in page.text

    assert [after_one_more(), after_one_more()] == [(1, False), (2, False)]
    monkeypatch.setattr("annotation.agreement.queries.MANY_ANSWERS", 2)
    assert after_one_more() == (2, True)
    assert ams.api(ams.lead).get(ams.api_url("agreement/")).json()["tasks"]["ams"]["n"] == 3
    monkeypatch.setattr("annotation.agreement.queries.LAG_SECONDS", 0)
    assert after_one_more() == (4, True)
