from datetime import timedelta

from django.db import connection
from django.utils import timezone

from annotation.jobs.pacing import Pace
from tests.harness.cast import Cast


def step(cast):
    return Pace(cast.study).step_size(2000, 100)


def test_steps_shrink_with_the_number_of_readers_and_never_to_nothing(ams):
    ams.add_reports(25)
    sizes = [step(ams)]
    for number in range(50):
        ams.claim(ams.join(f"reader{number}", "annotator"))
        sizes.append(step(ams))
    assert [sizes[readers] for readers in (0, 1, 2, 5, 48, 50)] == [2000, 500, 250, 100, 20, 20]


def test_a_report_left_open_slows_nothing(ams):
    ams.add_reports()
    ams.claim(ams.ann)
    ams.study.assignments.update(claimed_at=timezone.now() - timedelta(minutes=5))
    assert step(ams) == 2000


def test_the_readers_of_another_study_count_only_where_all_writers_take_turns(ams):
    ams.add_reports()
    ams.claim(ams.ann)
    assert step(Cast("ams", slug="other")) == (500 if connection.vendor == "sqlite" else 2000)
