from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.core.errors import Conflict, Invalid, NotFound
from annotation.models import Annotation, Assignment
from annotation.reading import claiming, exclusions
from annotation.reading.answers import independent_answers
from tests.harness.cast import Cast, finals, state


def expire(seat):
    Assignment.objects.filter(pk=seat.pk).update(lease_ends_at=timezone.now() - timedelta(seconds=1))


def test_agreed_tasks_are_final_and_the_rest_are_disputed(cast):
    [report] = cast.add_reports()
    cast.read(cast.ann, bleed="2", stroke="1")
    assert (state(report), finals(report)) == ("reading", {})

    cast.read(cast.bob, bleed="1", stroke="1")

    assert state(report) == "disputed"
    assert finals(report) == {
        "severity": ("0", "agreed"),
        "mass_effect": ("0", "agreed"),
        "stroke": ("1", "agreed"),
        "hydrocephalus": ("0", "agreed"),
    }
    assert [(task.task.key, task.kind) for task in report.dispute.tasks.all()] == [("bleed", "disagreement")]


def test_asking_again_gives_the_same_assignment(ams):
    ams.add_reports(3)
    assert ams.claim(ams.ann).pk == ams.claim(ams.ann).pk


def test_nobody_reads_a_report_twice_and_a_third_reader_gets_nothing(ams):
    ams.add_reports()
    ams.read(ams.ann)
    assert ams.claim(ams.ann) is None
    ams.claim(ams.bob)
    assert ams.claim(ams.join("cy", "annotator")) is None


def test_half_read_reports_are_finished_first(ams):
    ams.add_reports(6)
    first = [ams.read(ams.ann).report_id for _ in range(3)]
    assert [ams.read(ams.bob).report_id for _ in range(3)] == first


def test_the_database_refuses_a_second_holder_of_a_seat(ams):
    ams.add_reports()
    seat = ams.claim(ams.ann)
    seat.pk, seat.annotator = None, ams.bob
    with pytest.raises(IntegrityError), transaction.atomic():
        seat.save()


def test_a_repeated_submission_does_its_work_once_and_other_answers_clash(ams):
    ams.add_reports()
    seat = ams.claim(ams.ann)
    assert ams.submit(ams.ann, seat, ams="1") == ams.submit(ams.ann, seat, ams="1")
    with pytest.raises(Conflict, match="Send a correction"):
        ams.submit(ams.ann, seat, ams="0")
    assert Annotation.objects.count() == 1


def test_nobody_submits_on_another_readers_seat(ams):
    ams.add_reports()
    with pytest.raises(NotFound):
        ams.submit(ams.bob, ams.claim(ams.ann))


def test_an_annotation_records_its_provenance(ams):
    [report] = ams.add_reports()
    annotation = ams.read(ams.ann)
    assert annotation.text_version == report.text_versions.get()
    assert annotation.guideline.version == 1
    assert 0 <= annotation.seconds < 60
    assert (annotation.assisted, annotation.suggestion) == (False, None)


def test_an_abandoned_seat_goes_to_the_next_reader(db):
    cast = Cast("ams", readers=1)
    cast.add_reports()
    seat = cast.claim(cast.ann)
    assert cast.claim(cast.bob) is None
    expire(seat)

    cast.read(cast.bob)

    with pytest.raises(Conflict, match="no longer hold"):
        cast.submit(cast.ann, seat)
    assert Annotation.objects.get().annotator == cast.bob


def test_a_late_answer_is_kept_while_the_round_has_room(ams):
    [report] = ams.add_reports()
    seat = ams.claim(ams.ann)
    expire(seat)
    ams.read(ams.bob, ams="1")

    ams.submit(ams.ann, seat, ams="1")

    assert finals(report) == {"ams": ("1", "agreed")}
    assert ams.claim(ams.join("cy", "annotator")) is None


def test_a_skipped_report_goes_to_others_until_the_skip_is_taken_back(ams):
    [report] = ams.add_reports()
    claiming.skip(actor=ams.ann, study=ams.study, assignment_id=ams.claim(ams.ann).pk)
    assert ams.claim(ams.ann) is None
    ams.read(ams.bob)

    assert claiming.take_back_skips(actor=ams.ann, study=ams.study) == 1

    ams.read(ams.ann)
    assert state(report) == "final"


def test_unsure_sends_a_single_reading_to_adjudication(db):
    cast = Cast("ams", readers=1)
    cast.add_reports(2)
    sure, unsure = cast.read(cast.ann).report, cast.read(cast.ann, unsure=True).report
    assert finals(sure) == {"ams": ("0", "single")}
    assert finals(unsure) == {}
    assert unsure.dispute.tasks.get().kind == "unsure"


def test_a_correction_adds_a_revision_and_moves_the_final_label(ams):
    [report] = ams.add_reports()
    annotation = ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="0")

    ams.correct(annotation, ams="0")
    ams.correct(annotation, ams="0")

    assert finals(report) == {"ams": ("0", "agreed")}
    history = annotation.answers.order_by("revision").values_list("label", "current", "independent")
    assert list(history) == [("1", False, False), ("0", True, True)]


def test_corrections_end_with_adjudication(ams):
    [report] = ams.add_reports()
    annotation = ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="0")
    ams.rule(report, ams="0")
    with pytest.raises(Conflict, match="This reading is closed"):
        ams.correct(annotation, ams="0")


@pytest.mark.parametrize("other", ["0", "1"])
def test_the_page_treats_a_reading_alike_whether_or_not_it_was_disagreed_with(ams, other):
    [report] = ams.add_reports()
    seat, browser = ams.read(ams.ann, ams="1").assignment_id, ams.browser(ams.ann)
    ams.read(ams.bob, ams=other)
    if other == "0":
        ams.rule(report, ams="1")

    assert "Save the correction" in browser.get(ams.url(f"read/{seat}/")).text
    reply = browser.post(ams.url(f"read/{seat}/correct/"), {"answers": {"ams": "0"}}, "application/json")

    assert reply.status_code == 200
    counted = independent_answers(ams.study).get(annotation__assignment=seat).label
    assert (finals(report), counted) == (({"ams": ("1", "adjudicated")}, "1") if other == "0" else ({}, "0"))


def test_undoing_a_skip_swaps_the_reports_unless_others_have_taken_the_first(db):
    cast = Cast("ams", readers=1)
    cast.add_reports(2)
    api, first = cast.api(cast.ann), cast.claim(cast.ann)
    route = cast.api_url(f"assignments/{first.pk}/skip/")
    api.post(route)
    second = cast.claim(cast.ann)

    assert [api.delete(route).status_code for _ in range(2)] == [204, 204]

    assert cast.claim(cast.ann) == first
    assert cast.read(cast.bob).round == second.round
    api.post(route)
    cast.read(cast.bob)
    assert api.delete(route).status_code == 409


def test_an_excluded_report_leaves_the_queue_until_it_is_restored(ams):
    [report] = ams.add_reports()
    held = ams.claim(ams.bob)
    exclusions.exclude_assigned(
        actor=ams.ann, study=ams.study, assignment_id=ams.claim(ams.ann).pk, reason="wrong_exam"
    )
    assert state(report) == "excluded"
    assert ams.claim(ams.bob) is None
    with pytest.raises(Conflict, match="taken out of reading"):
        ams.submit(ams.bob, held)

    exclusions.restore(actor=ams.lead, study=ams.study, report=report)

    ams.read(ams.ann)
    ams.read(ams.bob)
    assert state(report) == "final"


@pytest.mark.parametrize(("start", "end", "task"), [(0, 999, "ams"), (5, 5, "ams"), (0, 2, "bleed")])
def test_a_mark_must_lie_in_the_text_and_name_a_task(ams, start, end, task):
    ams.add_reports()
    with pytest.raises(Invalid, match="marked phrase"):
        ams.read(ams.ann, marks=[{"task": task, "start": start, "end": end}])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"answers": {"ams": "7"}}, "answers.ams"),
        ({"answers": {}}, "answers.ams"),
        ({"answers": {"ams": "1", "bleed": "0"}}, "answers.bleed"),
        ({"answers": {"ams": None}}, "answers.ams"),
        ({"answers": ["1"]}, "answers"),
        ({}, "answers"),
        ({"answers": {"ams": "1"}, "note": "x" * 2001}, "note"),
        ({"answers": {"ams": "1"}, "marks": [{"task": "ams"}]}, "marks.0.start"),
    ],
)
def test_the_api_names_the_field_of_an_invalid_answer(ams, body, field):
    ams.add_reports()
    api = ams.api(ams.ann)
    assignment = api.post(ams.api_url("next/")).json()["assignment"]
    reply = api.post(ams.api_url(f"assignments/{assignment}/submit/"), body)
    assert (reply.status_code, reply.json()["field"]) == (400, field)
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(
    "body",
    [b"{", b"\xff\xfe\x00", b'{"answers": {"\\u0000": "1"}}', b'{"note": "\\ud800"}', b"[" * 9999, b"[]"],
)
def test_a_malformed_body_gets_a_sentence(ams, body):
    ams.add_reports()
    url = ams.api_url(f"assignments/{ams.claim(ams.ann).pk}/submit/")
    reply = ams.api(ams.ann).post(url, body, content_type="application/json")
    assert reply.status_code == 400
    assert reply.json()["detail"].endswith(".")


def test_the_api_reads_a_study_to_its_end(ams):
    [report] = ams.add_reports(["Confused since morning."])
    api = ams.api(ams.ann)
    served = api.post(ams.api_url("next/")).json()
    assert served == {
        "assignment": served["assignment"],
        "report": {"id": report.public_id, "text": "Confused since morning."},
        "tasks": ["ams"],
        "suggestions": None,
    }
    route = ams.api_url(f"assignments/{served['assignment']}/")
    assert api.post(route + "submit/", {"answers": {"ams": "1"}}).status_code == 200
    assert api.post(route + "submit/", {"answers": {"ams": "0"}}).status_code == 409
    assert api.post(route + "correct/", {"answers": {"ams": "0"}}).json()["revision"] == 2
    assert api.post(ams.api_url("next/")).status_code == 204
    assert [r["answers"] for r in api.get(ams.api_url("assignments/")).json()["results"]] == [{"ams": "0"}]


def test_a_repeat_that_adds_a_flag_is_not_taken_for_saved(ams):
    ams.add_reports()
    seat = ams.claim(ams.ann)
    ams.submit(ams.ann, seat, note="Brief.")
    ams.submit(ams.ann, seat)
    with pytest.raises(Conflict, match="Send a correction"):
        ams.submit(ams.ann, seat, note="Brief.", unsure=True)
