"""A function that needs the study's lock fails without it."""

import pytest
from django.db import transaction

from annotation.core.locking import lock
from annotation.reading.finals import settle
from tests.harness.cast import Cast


def test_a_call_without_the_lock_fails_though_a_service_took_it_before(cast):
    cast.add_reports(1)
    with pytest.raises(AssertionError, match="settle was called without"), transaction.atomic():
        settle(cast.study, [])


def test_the_lock_lasts_as_long_as_its_transaction(cast):
    with transaction.atomic():
        lock(cast.study)
        with transaction.atomic():
            lock(cast.study)
        settle(cast.study, [])
    with pytest.raises(AssertionError, match="without"):
        settle(cast.study, [])


def test_the_lock_of_another_study_does_not_count(cast):
    other = Cast("ams")
    with transaction.atomic():
        lock(other.study)
        with pytest.raises(AssertionError, match="another study"):
            settle(cast.study, [])
