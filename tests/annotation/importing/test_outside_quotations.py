import json

import pytest

from annotation.formats.quotations import QuotationColumns
from annotation.formats.record import Record
from annotation.models import Suggestion
from annotation.reading.suggestions import unpack
from tests.harness.cast import Cast, command

ORIGINAL = "Mr. Jonathan Smithfield, phone 617-555-0199, is not confused. Later he was drowsy, then confused."
DROWSY, LAST = ORIGINAL.index("drowsy"), ORIGINAL.rindex("confused")


@pytest.fixture
def cast(db):
    cast = Cast("ams")
    [cast.report] = cast.add_reports([Record("a1", ORIGINAL)], queue=False)
    cast.served = cast.report.text_versions.get().text
    assert "Smithfield" not in cast.served
    return cast


def imported(cast, path, content):
    path.write_text(content, encoding="utf-8")
    command("import-predictions", "ams", path, "--name", "theirs")
    found = unpack(Suggestion.objects.get())["ams"]
    assert "Smithfield" not in json.dumps(found)
    return [cast.served[span["start"] : span["end"]] for span in found.get("evidence", ())], found


@pytest.mark.parametrize(
    ("columns", "cells", "quoted"),
    [
        ("ams_quote", "Was Drowsy.", ["was drowsy"]),
        ("Evidence", '"not confused\ndrowsy"', ["not confused", "drowsy"]),
        ("ams_quotes", "\"['not confused', 'drowsy']\"", ["not confused", "drowsy"]),
        ("ams_quotes", '"[""not confused"", ""drowsy""]"', ["not confused", "drowsy"]),
        ("ams_quote", '"617-555-0199, is not"', ["[PHONE], is not"]),
        ("ams_start,ams_end", f"{DROWSY}.0,{DROWSY + 6}.0", ["drowsy"]),
        ("ams_offsets", f"{DROWSY}-{DROWSY + 6}; {LAST}-{LAST + 8}", ["drowsy", "confused"]),
        ("ams_spans", f'"[({DROWSY}, {DROWSY + 6})]"', ["drowsy"]),
        ("ams_quote", "N/A", []),
    ],
)
def test_a_table_s_quotations_become_highlights(cast, tmp_path, columns, cells, quoted):
    found, suggestion = imported(cast, tmp_path / "p.csv", f"id,ams,{columns}\na1,1,{cells}\n")
    assert (found, "unquoted" in suggestion) == (quoted, False)


@pytest.mark.parametrize("evidence", [["Smithfield is asleep"], [[5, 9000]], [{"start": 9, "end": "x"}]])
def test_what_is_not_in_the_report_is_marked_and_not_stored(cast, tmp_path, evidence):
    line = json.dumps({"id": "a1", "ams": {"answer": "1", "evidence": evidence}})
    found, suggestion = imported(cast, tmp_path / "p.jsonl", line)
    assert (found, suggestion["label"], suggestion["unquoted"]) == ([], "1", True)


def test_an_offset_chooses_between_two_places_of_the_same_words(cast, tmp_path):
    evidence = [{"text": "confused", "start": LAST, "end": LAST + 8}]
    line = json.dumps({"id": "a1", "ams": {"label": "1", "evidence": evidence}})
    [span] = imported(cast, tmp_path / "p.jsonl", line)[1]["evidence"]
    assert span["start"] == cast.served.rindex("confused")


@pytest.mark.parametrize("with_text", [True, False])
def test_offsets_into_the_served_text_keep_their_places_and_weights(cast, tmp_path, with_text):
    start = cast.served.index("drowsy")
    evidence = [{"start": start, "end": start + 6, "weight": -0.5}]
    line = {"id": cast.report.public_id, "suggestions": {"ams": {"label": "1", "evidence": evidence}}}
    line |= {"id": "a1", "text": cast.served} if with_text else {}
    assert imported(cast, tmp_path / "p.jsonl", json.dumps(line))[1]["evidence"] == evidence


@pytest.mark.parametrize("written", ["1200", "1,200", "1.200", "1\N{NO-BREAK SPACE}200", "1200.0"])
def test_an_offset_may_have_its_thousands_grouped(written):
    [quotation] = QuotationColumns("", "", "start", "end").read({"start": "7", "end": written})
    assert quotation.place == (7, 1200)
