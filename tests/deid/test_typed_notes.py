"""Notes as they are really typed: in one case, in shorthand, dictated, and mangled by an export."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from deid import Options, Span, deidentify, find_spans
from deid.dates import shift_date
from deid.scoring import Score, scored_tokens
from tests.harness.corpora import corpus


def test_each_line_loses_its_identifiers_and_nothing_else():
    wrong = []
    for line in (Path(__file__).parent / "typed.txt").read_text("utf-8").splitlines()[1:]:
        text, gold = "", []
        for position, piece in enumerate(re.split("[{}]", line)):
            gold += [Span(len(text), len(text) + len(piece), "NAME")] * (position % 2)
            text += piece
        tokens = scored_tokens(text, gold, find_spans(text))
        wrong += [(token[0], line) for token, truth, guess in tokens if bool(truth) != bool(guess)]
    assert wrong == []


@pytest.mark.parametrize("written", ["04/09/1951", "1951-04-09", "4/9/51", "09Apr1951", "April 9, 1951"])
@pytest.mark.parametrize(
    "around", ["DOB{}", "Seen{}CT", r"Exam:\n{}\nCT", r"on\r\n{}\tby", "on<br>{}&nbsp;at"]
)
def test_a_date_that_touches_a_letter_is_found_and_shifted(around, written):
    text = around.format(written)
    assert deidentify(text).text == around.format("[DATE]")
    shifted = deidentify(text, options=Options(mode="surrogates"), patient_secret=b"secret").text
    assert written not in shifted
    assert "[DATE]" not in shifted


@pytest.mark.parametrize(
    ("written", "shifted", "distance"),
    [
        ("Tues 8 Aug 2023", "Tues 1 Aug 2023", "2 days before"),
        ("Tuesday, 2023-08-08", "Tuesday, 2023-08-01", "2 days before"),
        ("tue the 8th of aug", "tue the 1st of aug", "2 days before"),
        ("Sun 30/07/2023", "Sun 23/07/2023", "11 days before"),
    ],
)
def test_a_weekday_goes_with_its_date(written, shifted, distance):
    text = f"Seen on {written}, and back on Friday."
    assert deidentify(text).text == "Seen on [DATE], and back on Friday."
    relative = deidentify(text, options=Options(mode="relative"), report_date=date(2023, 8, 10))
    assert relative.text == f"Seen on [DATE {distance}], and back on Friday."
    assert shift_date(written, -7) == shifted


def test_a_glued_date_is_found_at_any_distance_from_another():
    for width in range(80):
        text = f"HbA1c{' ' * width} seen04/09/1951and on4/9/51again"
        assert deidentify(text).text == f"HbA1c{' ' * width} seen[DATE]and on[DATE]again"


@pytest.mark.parametrize("name", ["deid-misses", "deid-damage"])
def test_the_field_samples(name):
    score = Score()
    for row in map(json.loads, corpus(f"field/{name}.jsonl").read_text("utf-8").splitlines()):
        score.add(row["text"], [Span(**span) for span in row["spans"]], find_spans(row["text"]))
    assert score.gold.total() == score.caught.total() == score.removed.total()
