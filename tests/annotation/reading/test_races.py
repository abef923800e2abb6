"""A submit at the same moment as each change that could undercut it. Either may come first."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotation.audit.verify import verify
from annotation.core.errors import Conflict, NotFound
from annotation.governance.withdrawal import withdraw_patient
from annotation.models import Report, Study
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.exclusions import exclude
from annotation.reading.submitting import Reading, submit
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
    rivals = {
        unblind: unblinded_last_or_refused,
        exclude_it: excluded,
        withdraw: gone,
        add_a_task: still_to_be_read,
    }
    for rival, check in rivals.items():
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
