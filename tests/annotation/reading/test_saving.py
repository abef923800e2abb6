"""Enter on the reading page, which saves one report and takes the next."""

import pytest

from annotation.audit.verify import verify
from annotation.models import Annotation, Assignment
from annotation.studies.guidelines import publish_guideline


def save(cast, seat, **labels):
    address = cast.url(f"read/{seat.pk}/submit/")
    return cast.browser(cast.ann).post(address, {"answers": cast.answers(**labels)}, "application/json")


def held(cast):
    return list(cast.study.assignments.filter(state=Assignment.State.LEASED))


def test_the_reply_counts_the_reading_and_holds_the_next_report(ams):
    ams.add_reports(3)
    first = ams.claim(ams.ann)
    reply = save(ams, first)

    assert held(ams) == [reply.context["seat"]] != [first]
    assert (reply.context["progress"].done, reply.context["progress"].left) == (1, 2)
    assert [fault for trail in verify() for fault in trail.faults] == []


@pytest.mark.parametrize(
    ("reports", "quota", "said"), [(1, None, "for other readers"), (2, 1, "your quota of 1")]
)
def test_the_last_reading_is_saved_and_the_reply_says_why_it_was_the_last(ams, reports, quota, said):
    ams.add_reports(reports)
    ams.study.memberships.filter(user=ams.ann).update(quota=quota)
    reply = save(ams, ams.claim(ams.ann))
    assert said in reply.text
    assert (Annotation.objects.count(), held(ams)) == (1, [])


def test_no_report_is_taken_before_a_change_in_the_guideline_has_been_shown(ams):
    ams.add_reports(2)
    publish_guideline(
        actor=ams.lead,
        study=ams.study,
        general="New.",
        by_task={},
        summary="Stricter.",
        changed_tasks=["ams"],
    )
    reply = save(ams, ams.claim(ams.ann))
    assert (reply.status_code, reply.url) == (302, ams.url("guideline/changes/"))
    assert (Annotation.objects.count(), held(ams)) == (1, [])


def test_saving_again_is_sent_on_as_a_correction_and_changes_nothing_by_itself(ams):
    ams.add_reports(3)
    first = ams.claim(ams.ann)
    second = save(ams, first, ams="0").context["seat"]
    reply = save(ams, first, ams="1")
    assert (reply.status_code, reply.url) == (307, ams.url(f"read/{first.pk}/correct/"))
    assert (Annotation.objects.get().revisions.count(), held(ams)) == (1, [second])


def test_a_refused_answer_leaves_the_reader_on_their_report(ams):
    ams.add_reports(2)
    seat = ams.claim(ams.ann)
    assert save(ams, seat, ams="7").status_code == 400
    assert (Annotation.objects.count(), held(ams)) == (0, [seat])
