"""Notes as they are really typed: in one case, in shorthand, dictated, and mangled by an export."""

import json
import re
from pathlib import Path

import pytest

from deid import Options, Span, deidentify, find_spans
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


@pytest.mark.parametrize("date", ["04/09/1951", "1951-04-09", "4/9/51", "09Apr1951", "April 9, 1951"])
@pytest.mark.parametrize(
    "around", ["DOB{}", "Seen{}CT", r"Exam:\n{}\nCT", r"on\r\n{}\tby", "on<br>{}&nbsp;at"]
)
def test_a_date_that_touches_a_letter_is_found_and_shifted(around, date):
    text = around.format(date)
    assert deidentify(text).text == around.format("[DATE]")
    shifted = deidentify(text, options=Options(mode="surrogates"), patient_secret=b"secret").text
    assert date not in shifted
    assert "[DATE]" not in shifted


@pytest.mark.parametrize("name", ["deid-misses", "deid-damage"])
def test_the_field_samples(name):
    score = Score()
    for row in map(json.loads, corpus(f"field/{name}.jsonl").read_text("utf-8").splitlines()):
        score.add(row["text"], [Span(**span) for span in row["spans"]], find_spans(row["text"]))
    assert score.gold.total() == score.caught.total() == score.removed.total()
