"""The notes in histories.txt are synthetic. `%%` separates them, and ⟦ ⟧ marks the history in each."""

import re
from pathlib import Path

import pytest

from annotation.text.preparation import TextSettings, prepare_text
from annotation.text.sections import find_sections

NOTES = Path(__file__).with_name("histories.txt").read_text(encoding="utf-8").split("\n%%\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_history_is_cut_whole_and_alone(line_end):
    for note in (note.replace("\n", line_end) for note in NOTES):
        text, wanted = re.sub("[⟦⟧]", "", note), re.findall("⟦(.*?)⟧", note, re.DOTALL)
        found = [text[s.start : s.end].rstrip(" \t\r\n,-=_|") for s in find_sections(text) if s.key == "hpi"]
        assert len(found) == len(wanted), note
        assert all(cut.endswith(history) for cut, history in zip(found, wanted, strict=True)), note


def test_a_banner_that_names_the_complaint_is_not_served():
    text = "HPI - Altered Mental Status\nGeneral\nSource: family\nHistory of Present Illness\nShe is sleepy."
    served = prepare_text(text, TextSettings(deidentify=False, sections=("hpi",))).text
    assert served == "History of Present Illness\nShe is sleepy."


def test_the_history_of_a_scan_is_its_indication():
    text = "HISTORY: Fell down the stairs last night.\nTECHNIQUE: Axial.\nFINDINGS: No bleed."
    assert [section.key for section in find_sections(text)] == ["indication", "technique", "findings"]


def test_the_section_after_the_history_keeps_its_name():
    text = "HPI: Fell.\n## Physical exam\nNeuro: alert.\nAssessment: Well."
    assert [section.key for section in find_sections(text)] == ["hpi", "physical_exam", "assessment"]
