import random
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import RestrictedError

from annotation.models import Assignment, Lane
from annotation.reading import claiming, exclusions, lanes
from tests.harness.cast import Cast, locked


@pytest.fixture
def crowd(db):
    cast = Cast("ams", readers=3)
    cast.readers = [cast.join(f"reader{number}", "annotator") for number in range(12)]
    return cast


def test_lanes_do_not_pile_up_and_no_reading_goes_with_them(crowd):
    crowd.add_reports(40)
    most = 0
    for _ in range(90):
        crowd.read(random.choice(crowd.readers))
        most = max(most, crowd.study.lanes.count())
    assert Lane.objects.latest("pk").pk - Lane.objects.earliest("pk").pk > 30
    assert most <= claiming.EMPTY_LANES_KEPT + 5
    assert crowd.study.annotations.count() == crowd.study.assignments.filter(state="done").count() == 90


def test_a_paused_seat_keeps_its_lane_and_a_skipped_one_finds_a_new_one(crowd, monkeypatch):
    monkeypatch.setattr(claiming, "EMPTY_LANES_KEPT", 0)
    [report], (first, second, third, *_) = crowd.add_reports(), crowd.readers
    crowd.read(first)
    skipped = crowd.claim(second)
    claiming.skip(actor=second, study=crowd.study, assignment_id=skipped.pk)
    exclusions.exclude(actor=crowd.lead, study=crowd.study, report=report, reason="other", note="Why")
    assert crowd.claim(third) is None
    assert list(crowd.study.lanes.values_list("barred", flat=True)) == [[first.pk, second.pk]]
    exclusions.restore(actor=crowd.lead, study=crowd.study, report=report)
    assert [crowd.claim(reader) is None for reader in (first, second, third)] == [True, True, False]


def test_a_lane_in_which_seats_wait_cannot_be_dropped(ams):
    ams.add_reports()
    with pytest.raises(RestrictedError), locked(ams.study):
        lanes.drop(ams.study, [ams.study.lanes.get().pk])


def test_an_upgrade_drops_the_lanes_that_only_answered_seats_point_at(crowd):
    crowd.add_reports(2)
    answered = crowd.read(crowd.readers[0]).assignment
    Assignment.objects.filter(pk=answered.pk).update(lane=crowd.study.lanes.create(key="emptied"))
    import_module("annotation.migrations.0010_drop_empty_lanes").drop(apps, None)
    assert sorted(crowd.study.lanes.values_list("barred", flat=True)) == [[], [crowd.readers[0].pk]]
    assert (crowd.study.annotations.count(), crowd.study.assignments.count()) == (1, 6)
