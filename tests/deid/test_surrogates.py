import re
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deid import TYPES, Options, Span, deidentify, replace_spans
from deid.dates import shift_date


def surrogate(text, secret=b"one"):
    return deidentify(text, options=Options(mode="surrogates"), patient_secret=secret)


def stand_ins(text, secret=b"one"):
    result = surrogate(text, secret)
    return [result.text[each.output_start : each.output_end] for each in result.replacements]


def test_a_patient_keeps_one_name_across_reports_cases_and_orders():
    given_name, surname = stand_ins("Patient: Maria Kowalski")[0].split()
    assert stand_ins("Name: KOWALSKI, MARIA") == [f"{surname}, {given_name}".upper()]
    assert stand_ins("Mrs. Kowalski slept.") == [surname]
    assert {given_name, surname}.isdisjoint({"Maria", "Kowalski"})


def test_patients_differ_and_no_secret_is_no_fixed_secret():
    text = "Maria Kowalski, MRN 00448812, seen 3/4/2021."
    assert surrogate(text) == surrogate(text)
    assert surrogate(text).text != surrogate(text, b"two").text
    assert surrogate(text, b"").text != surrogate(text, b"").text


def test_numbers_keep_their_layout():
    phone, record = stand_ins("Call (843) 555-0142 about MRN AB-004417.")
    assert re.fullmatch(r"\(\d{3}\) \d{3}-\d{4}", phone)
    assert re.fullmatch(r"[A-Z]{2}-\d{6}", record)
    assert re.sub(r"\D", "", phone) == re.sub(r"\D", "", stand_ins("Call 843.555.0142.")[0]) != "8435550142"


@given(
    st.dates(date(1930, 1, 1), date(2040, 1, 1)),
    st.dates(date(1930, 1, 1), date(2040, 1, 1)),
    st.binary(min_size=1),
)
def test_dates_keep_their_interval_weekday_and_format(one, two, secret):
    first = stand_ins(f"Admitted {one:%m/%d/%Y}.", secret)[0]
    second = stand_ins(f"Seen {two:%Y-%m-%d}.", secret)[0]
    new_one, new_two = datetime.strptime(f"{first} Z", "%m/%d/%Y %z").date(), date.fromisoformat(second)
    assert new_two - new_one == two - one
    assert new_one != one
    assert new_one.weekday() == one.weekday()


@pytest.mark.parametrize(
    ("written", "shifted"),
    [
        ("3/4/21", "1/23/21"),
        ("03/04/2021", "01/23/2021"),
        ("25/12/2020", "15/11/2020"),
        ("04.03.2021", "23.01.2021"),
        ("2021-03-04T10:15:00Z", "2021-01-23T10:15:00Z"),
        ("20210304", "20210123"),
        ("202103041015", "202101231015"),
        ("March 4th, 2021", "January 23rd, 2021"),
        ("4 Feb 2021", "26 Dec 2020"),
        ("04-MAY-21", "25-MAR-21"),
        ("jan 9th '23", "nov 30th '22"),
        ("21st of May", "11th of April"),
        ("March fourth", "January twenty-fourth"),
        ("March 2021", "February 2021"),
        ("11/2019", "10/2019"),
        ("6/11", "5/2"),
        ("March 4-6, 2021", "January 23, 2021 - January 25, 2021"),
        ("3/10-3/14/2021", "1/29/2021 - 2/2/2021"),
        ("4-6 March", "24 January - 26 January"),
        ("2/30/2021", None),
        ("Christmas", None),
        ("Maria on 3/4/21", None),
    ],
)
def test_a_shifted_date_is_written_as_it_was(written, shifted):
    assert shift_date(written, -40) == shifted


@given(st.binary(min_size=1))
def test_a_date_without_a_year_keeps_its_distance_from_the_others(secret):
    full, short = stand_ins("Seen on 3/5/2023, and last well on 3/5.", secret)
    assert full.startswith(f"{short}/")


def test_one_day_first_date_decides_the_others_in_its_text():
    first, second = (
        datetime.strptime(f"{day} Z", "%d/%m/%Y %z") for day in stand_ins("25/01/2021 to 03/02/2021")
    )
    assert (second - first).days == 9


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("original", ["Kowalski 4471", "Hospital", "-", "李明", "OH"])
def test_no_stand_in_repeats_its_original(kind, original):
    result = replace_spans(original, [Span(0, len(original), kind)], mode="surrogates", patient_secret=b"one")
    assert result.text != original
    assert not re.search("Kowalski|4471|李明", result.text)
