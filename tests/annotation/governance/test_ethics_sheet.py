"""The sheet counts people and patients as they are, and a withdrawal finds whom it means."""

import pytest

from annotation.core.errors import Invalid
from annotation.formats.record import Record
from annotation.governance.withdrawal import withdraw_patient
from annotation.models import Patient
from tests.harness.cast import command


def withdraw(ams, given, kind="source_patient"):
    return withdraw_patient(actor=ams.lead, study=ams.study, kind=kind, given=given)


def add(ams, *numbers):
    return ams.add_reports(
        [Record(f"Acc{n}", f"Seen {n} times.", number) for n, number in enumerate(numbers)]
    )


def test_a_disabled_account_has_no_access_and_a_mistyped_number_is_no_patient(ams):
    add(ams, "100", "200")
    command("user", "disable", "ann")
    for number in ("100", "2000", "x20"):
        withdraw(ams, number)
    sheet = ams.api(ams.lead).get(ams.api_url("ethics/")).json()
    assert (sheet["patients"], sheet["withdrawals"], sheet["unmatched_withdrawals"]) == (1, 1, 2)
    assert [member["name"] for member in sheet["members"] if not member["active"]] == ["ann"]
    page = ams.browser(ams.lead).get(ams.url("ethics/")).text
    assert "1, not counting 2 record numbers that matched no report" in page
    assert "No: the account is disabled" in page


@pytest.mark.parametrize(
    ("stored", "given"), [("AB12345", "ab12345"), ("aB-1c", "Ab-1C"), ("ABCDEFGHIJKL1", "abcdefghijkl1")]
)
def test_a_record_number_is_found_in_any_case(ams, stored, given):
    add(ams, stored, "other")
    assert withdraw(ams, given).reports == 1
    assert withdraw(ams, given).already_withdrawn
    assert withdraw(ams, "ACC1", "source_id").reports == 1


def test_numbers_that_differ_in_case_alone_stay_two_patients(ams):
    add(ams, "AB1", "ab1")
    with pytest.raises(Invalid, match="Several patients"):
        withdraw(ams, "Ab1")
    assert withdraw(ams, "ab1").reports == 1
    assert withdraw(ams, "ab1").already_withdrawn
    assert ams.study.reports.count() == 1


def test_a_number_withdrawn_ahead_is_kept_out_in_upper_case_too(ams):
    withdraw(ams, "ab1")
    add(ams, "AB1")
    assert not ams.study.reports.exists()


def test_an_earlier_try_in_the_wrong_case_does_not_hide_the_patient(ams):
    withdraw(ams, "ab1")
    # Version 1.0 kept a tombstone for the spelling that was typed, and no other.
    Patient.objects.order_by("pk").last().delete()
    add(ams, "AB1")
    assert withdraw(ams, "ab1").reports == 1
