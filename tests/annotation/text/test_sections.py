import csv
import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.text.sections import SECTIONS, find_sections
from tests.harness.corpora import corpus


def bodies(text):
    return {s.key: text[s.body_start : s.end].strip(" \r\n,#*") for s in find_sections(text) if s.key}


@pytest.mark.parametrize(
    "text",
    [
        "FINDINGS: No bleed.\nIMPRESSION: Normal.",
        "Findings:\r\nNo bleed.\r\n\r\nImpression:\r\nNormal.",
        "Findings\nNo bleed.\nImpression\nNormal.",
        "# Findings\nNo bleed.\n## Impression\nNormal.",
        "**Findings:** No bleed.\n**Impression:** Normal.",
        "findings: No bleed. impression: Normal.",
        "FINDINGS:,  No bleed.,IMPRESSION,Normal.",
        "Findings - No bleed.\nimpression) Normal.",
        "CT of the head FINDINGS: No bleed. CONCLUSION : Normal.",
        "FINDINGS: No bleed.\nPRELIMINARY IMPRESSION: Normal.",
        "Findings: No bleed.\nImpression/Recommendations: Normal.",
    ],
)
def test_headings_as_people_write_them(text):
    assert bodies(text) == {"findings": "No bleed.", "impression": "Normal."}


def test_a_heading_word_in_a_sentence_is_no_heading():
    assert find_sections("See HPI. The findings, as in the history of present illness, stand. Plan.") == []


def test_organs_stay_inside_the_findings():
    text = "FINDINGS:\nBRAIN: Normal.\nVENTRICLES: Small.\nIMPRESSION: Normal."
    assert bodies(text)["findings"] == "BRAIN: Normal.\nVENTRICLES: Small."


@pytest.mark.parametrize("following", ["Past medical history:", "OBSTETRIC HISTORY:"])
def test_the_next_heading_ends_the_hpi(following):
    assert bodies(f"HPI: Confused since noon.\n{following} None.") == {"hpi": "Confused since noon."}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["HPI", "Findings", "PLAN", "NECK", ":", ",", ".", " ", "\n", "x", "😀"])))
def test_sections_follow_one_another_to_the_end(parts):
    text = "".join(parts)
    sections = find_sections(text)
    assert all(s.start < s.body_start <= s.end and s.key in {"", *SECTIONS} for s in sections)
    assert [s.end for s in sections] == [*(s.start for s in sections), len(text)][1:]


def test_a_heading_may_be_typed_with_no_break_spaces():
    text = "History of present illness: Drowsy.\nPast medical history: None.".replace(" ", "\xa0")
    assert bodies(text)["hpi"].strip() == "Drowsy."


def test_the_hpi_is_found_in_public_notes():
    with gzip.open(corpus("mtsamples") / "notes.csv.gz", "rt", encoding="utf-8", newline="") as file:
        notes = [row["text"] for row in csv.DictReader(file)]
    headed = [
        n for n in notes if re.search(r"(?i:history of (the )?present illness|\bhpi) ?:|PRESENT ILLNESS", n)
    ]
    assert len(headed) > 450
    assert sum(bool(bodies(note).get("hpi")) for note in headed) / len(headed) >= 0.95
