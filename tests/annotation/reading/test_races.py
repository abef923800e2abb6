"""A submit at the same moment as another reader's work, or as a change that could undercut it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation.adjudication import api as adjudication_api
from annotation.adjudication.services import adjudicate
from annotation.audit.verify import verify
from annotation.core.counts import reports_by_state
from annotation.core.errors import Closed, Conflict, NotFound
from annotation.governance.withdrawal import withdraw_patient
from annotation.models import FinalLabel, Report, Study
from annotation.reading import submitting
from annotation.reading.claiming import claim_next
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.exclusions import exclude
from annotation.reading.submitting import Reading, submit
from annotation.reports import views as report_views
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import finals, state

AGREED = {"ams": ("0", "agreed")}


def unblind(ams, study, report):
    disclose(ams.bob, study, "report.viewed", report, Shows.ANSWERS, unblind=True)


def unblinded_last_or_refused(report, saved):
    answers = report.annotations.filter(annotator__username="bob", answers__independent=True)
    assert (answers.count(), finals(report)) == ((1, AGREED) if saved else (0, {}))
    assert not saved or answers.get().created_at < report.exposures.get().first_at


def exclude_it(ams, study, report):
    exclude(actor=ams.lead, study=study, report=report, reason="unreadable")


def excluded(report, saved):
    assert (state(report), finals(report), report.annotations.count()) == ("excluded", {}, 1 + saved)


def add_a_task(ams, study, report):
    tasks = [task.as_dict() for task in study.scheme.values()]
    added = {**tasks[0], "key": f"more{len(tasks)}", "title": f"More {len(tasks)}"}
    update_scheme(actor=ams.lead, study=study, tasks=[*tasks, added])


def still_to_be_read(report, saved):
    assert (saved, state(report), finals(report)["ams"]) == (True, "reading", AGREED["ams"])


def withdraw(ams, study, report):
    withdraw_patient(actor=ams.lead, study=study, kind="report", given=report.public_id)


def gone(report, saved):
    assert not Report.objects.filter(pk=report.pk).exists()


CHECKS = {
    unblind: unblinded_last_or_refused,
    exclude_it: excluded,
    withdraw: gone,
    add_a_task: still_to_be_read,
}


def race(head_start, *works):
    """Each in a thread and on a connection of its own. A negative head start delays the first."""
    line = threading.Barrier(2)

    def run(work, delay):
        try:
            study = Study.objects.get()
            line.wait(30)
            time.sleep(max(0, delay))
            return work(study)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(run, works, (-head_start, head_start)))


@pytest.mark.django_db(transaction=True)
def test_a_submit_and_its_rival_end_as_if_one_had_followed_the_other(ams):
    for rival, check in CHECKS.items():
        for head_start in (-0.02, -0.003, 0, 0.003):
            [report] = ams.add_reports()
            ams.read(ams.ann)
            seat = ams.claim(ams.bob)
            reading = Reading(ams.answers(seat.tasks))

            def save(study, seat=seat, reading=reading):
                try:
                    return bool(submit(actor=ams.bob, study=study, assignment_id=seat.pk, reading=reading))
                except (Conflict, NotFound):
                    return False

            saved, _ = race(head_start, save, lambda study, r=rival, report=report: r(ams, study, report))
            check(report, saved)
            if Report.objects.filter(pk=report.pk, excluded=False).exists():
                exclude_it(ams, ams.study, report)
    assert [fault for trail in verify() for fault in trail.faults] == []


def answer(user, seat, study):
    return submit(actor=user, study=study, assignment_id=seat.pk, reading=Reading({"ams": "0"}))


@contextmanager
def stopped_halfway(monkeypatch, user, seat):
    """This reader's submit stands still with their answers stored. Gives a way to start others' work."""
    stored, go_on, plan = threading.Event(), threading.Event(), submitting.plan_after_answer

    def plan_and_wait(study, answered):
        planned = plan(study, answered)
        if answered == seat:
            stored.set()
            go_on.wait(30)
        return planned

    def run(work):
        try:
            return work(Study.objects.get())
        finally:
            connection.close()

    monkeypatch.setattr(submitting, "plan_after_answer", plan_and_wait)
    with ThreadPoolExecutor(3) as threads:
        first = threads.submit(run, lambda study: answer(user, seat, study))
        try:
            assert stored.wait(30)
            yield lambda work: threads.submit(run, work)
        finally:
            go_on.set()
        first.result()
    assert [fault for trail in verify() for fault in trail.faults] == []


def waits(future):
    return bool(wait([future], timeout=0.3).not_done)


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_another_report_is_claimed_and_answered_meanwhile(ams, monkeypatch):
    ams.add_reports(2)
    ams.read(ams.ann)
    ams.read(ams.ann)
    reader = ams.join("third", "annotator")
    with stopped_halfway(monkeypatch, ams.bob, ams.claim(ams.bob)) as start:
        seat = start(lambda study: claim_next(actor=reader, study=study)).result(30)
        start(lambda study: answer(reader, seat, study)).result(30)
        assert (finals(seat.round.report), FinalLabel.objects.count()) == (AGREED, 1)
    ams.study.refresh_from_db()
    assert (ams.study.final_labels_made, reports_by_state(ams.study)["final"]) == (2, 2)


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_the_other_reader_of_the_report_waits_and_then_settles_it(ams, monkeypatch):
    [report] = ams.add_reports()
    first, second = ams.claim(ams.ann), ams.claim(ams.bob)
    with stopped_halfway(monkeypatch, ams.ann, first) as start:
        other = start(lambda study: answer(ams.bob, second, study))
        assert waits(other)
    other.result()
    assert (state(report), finals(report)) == ("final", AGREED)


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("rival", CHECKS)
def test_a_change_waits_for_the_answer_and_later_readers_wait_for_the_change(ams, monkeypatch, rival):
    [report] = ams.add_reports()
    ams.read(ams.ann)
    with stopped_halfway(monkeypatch, ams.bob, ams.claim(ams.bob)) as start:
        change = start(lambda study: rival(ams, study, report))
        assert waits(change)
        later = start(lambda study: claim_next(actor=ams.ann, study=study))
        assert waits(later)
    change.result()
    later.result()
    CHECKS[rival](report, True)


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_an_overdue_seat_is_not_taken_back_while_it_is_being_answered(ams, monkeypatch):
    [report] = ams.add_reports()
    ams.read(ams.ann)
    seat, third = ams.claim(ams.bob), ams.join("third", "annotator")
    ams.study.assignments.update(lease_ends_at=timezone.now() - timedelta(minutes=1))
    with stopped_halfway(monkeypatch, ams.bob, seat) as start:
        assert start(lambda study: claim_next(actor=third, study=study)).result(30) is None
    assert (finals(report), report.annotations.count()) == (AGREED, 2)


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_a_second_tab_is_not_given_the_seat_that_the_first_is_submitting(ams, monkeypatch):
    """It would add a suggestion to the seat of a reading that is recorded as unassisted."""
    ams.add_reports(2)
    with stopped_halfway(monkeypatch, ams.ann, first := ams.claim(ams.ann)) as start:
        tab = start(lambda study: claim_next(actor=ams.ann, study=study))
        assert waits(tab)
    assert tab.result().round_id != first.round_id


@pytest.mark.postgresql
@pytest.mark.django_db(transaction=True)
def test_a_view_is_recorded_without_waiting_for_an_answer(ams, monkeypatch):
    [report] = ams.add_reports()
    with stopped_halfway(monkeypatch, ams.ann, ams.claim(ams.ann)) as start:
        start(lambda study: disclose(ams.bob, study, "history.shown", [report.pk], Shows.TEXT)).result(5)
    events = ams.study.audit_events.order_by("number").values_list("event", flat=True)
    assert list(events)[-2:] == ["history.shown", "reading.submitted"]


def test_an_answer_takes_the_studys_row_before_it_resumes_a_paused_seat(ams):
    """The tests refuse a move of seats without that lock."""
    ams.add_reports()
    seat = ams.claim(ams.ann)
    ams.study.assignments.filter(state="open").update(state="paused")
    ams.submit(ams.ann, seat)
    assert ams.claim(ams.bob).round_id == seat.round_id


def test_a_closed_study_says_so_whatever_the_seat(ams):
    Study.objects.update(state=Study.State.CLOSED)
    with pytest.raises(Closed):
        submit(actor=ams.ann, study=ams.study, assignment_id=12345, reading=Reading({"ams": "0"}))


def test_a_reports_page_warns_of_an_answer_that_arrives_while_it_is_drawn(ams, monkeypatch):
    [report] = ams.add_reports()
    both, history = ams.join("both", "lead", "annotator"), report_views._history

    def answer_first(*arguments):
        ams.read(ams.ann)
        return history(*arguments)

    monkeypatch.setattr(report_views, "_history", answer_first)
    assert (
        "You could still read this report blind"
        in ams.browser(both).get(ams.url(f"reports/{report.public_id}/")).text
    )


def test_a_list_of_disputes_leaves_out_a_patient_who_withdraws_while_it_is_made(ams, monkeypatch):
    leaving, staying = ams.add_reports(2)
    for reader, label in 2 * [(ams.ann, "0"), (ams.bob, "1")]:
        ams.read(reader, ams=label)

    def withdraw_next(*arguments, **details):
        disclose(*arguments, **details)
        withdraw(ams, ams.study, leaving)

    monkeypatch.setattr(adjudication_api, "disclose", withdraw_next)
    listed = ams.api(ams.judge).get(ams.api_url("disagreements/")).json()["results"]
    assert [dispute["report"]["id"] for dispute in listed] == [staying.public_id]


def test_a_ruling_on_a_report_that_was_just_erased_is_refused(ams):
    [report] = ams.add_reports()
    withdraw(ams, ams.study, report)
    with pytest.raises(NotFound, match="erased"):
        adjudicate(actor=ams.judge, study=ams.study, report=report, answers={"ams": "0"}, revision=0)
