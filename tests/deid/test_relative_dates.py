from datetime import date

import pytest

from deid import Known, Options, deidentify

RELATIVE, OWN = Options(mode="relative"), date(2021, 3, 4)


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        ("03/01/2021", "[DATE 3 days before]"),
        ("March 3rd", "[DATE 1 day before]"),
        ("2021-03-04", "[DATE same day]"),
        ("3/18/21", "[DATE 14 days after]"),
        ("12/28", "[DATE 66 days before]"),
        ("25/12/2020", "[DATE 69 days before]"),
        ("November 2020", "[DATE 4 months before]"),
        ("4 January 2019", "[DATE 2 years 2 months before]"),
        ("March 1 to 3, 2021", "[DATE 3 days before to 1 day before]"),
        ("March first twenty twenty one", "[DATE 3 days before]"),
        ("July 4", "[DATE]"),  # either year could be meant
        ("Christmas", "[DATE]"),
        ("03/04/1931", "[DATE]"),
        ("3/4/31", "[DATE]"),
    ],
)
def test_a_date_becomes_its_distance(written, tag):
    result = deidentify(f"Seen on {written} here.", options=RELATIVE, report_date=OWN).text
    assert result == f"Seen on {tag} here."
    assert deidentify(result, options=RELATIVE, report_date=OWN).text == result


@pytest.mark.parametrize(
    "label", ["DOB", "DOB: ", "D.O.B. ", "Date of birth:\\n", "born on ", "Birthdate is "]
)
def test_a_date_of_birth_stays_a_plain_tag_wherever_it_recurs(label):
    result = deidentify(f"{label}02/01/2021. Jaundiced since 1 Feb.", options=RELATIVE, report_date=OWN)
    assert result.text == f"{label}[DATE]. Jaundiced since [DATE]."


def test_a_known_date_is_taken_for_the_date_of_birth():
    known = [Known("DATE", "1990-02-01"), Known("DATE", "2021-03-04")]
    result = deidentify("2/1/90, seen 3/4/21", known=known, options=RELATIVE, report_date=OWN)
    assert result.text == "[DATE], seen [DATE same day]"


def test_without_a_date_the_reports_own_field_serves():
    text = "Comparison: 03/01/2021."
    assert deidentify(text, options=RELATIVE).text == "Comparison: [DATE]."
    assert deidentify(f"Exam date: 03/04/2021\n{text}", options=RELATIVE).text.endswith(
        "[DATE 3 days before]."
    )
