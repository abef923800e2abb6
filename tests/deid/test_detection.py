import re
from pathlib import Path

import pytest

from deid import Options, Span, deidentify, find_spans
from deid.scoring import Score, recased

HERE = Path(__file__).parent
CASES = [None, "upper", "lower"]


def marked_notes():
    for note in (HERE / "notes.txt").read_text("utf-8").split("=====\n")[1:]:
        text, spans = "", []
        for position, piece in enumerate(re.split("«(.*?)»", note)):
            if position % 2:
                kind, piece = piece.split(":", 1)
                spans.append(Span(len(text), len(text) + len(piece), kind))
            text += piece
        yield text, spans


@pytest.mark.parametrize(("case", "least_recall"), [(None, 1), ("upper", 0.95), ("lower", 0.95)])
def test_whole_notes(case, least_recall):
    score = Score()
    for text, gold in marked_notes():
        score.add(text, gold, find_spans(recased(text, case)))
    assert score.recall >= least_recall
    assert score.precision >= 0.985


@pytest.mark.parametrize("case", CASES)
def test_clinical_meaning_survives(case):
    lines = [recased(line, case) for line in (HERE / "clinical.txt").read_text("utf-8").splitlines()]
    assert [deidentify(line).text for line in lines] == lines


@pytest.mark.parametrize(
    "date",
    [
        *("3/4/21", "03/04/2021", "25/12/2020", "2021-03-04", "2021-03-04T10:15:00Z", "4.3.2021", "20210304"),
        *("March 4, 2021", "Mar. 4th", "4 March 2021", "4th of March", "04-MAR-21", "04Mar2021", "Sept '19"),
        *("March 2021", "11/2019", "3/14", "March fourth", "March 4-6, 2021", "Christmas Eve", "3/4/2021"),
    ],
)
@pytest.mark.parametrize("case", CASES)
def test_dates(date, case):
    before, after = recased("She fell on ", case), recased(" at home.", case)
    assert deidentify(before + recased(date, case) + after).text == f"{before}[DATE]{after}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A 90-year-old and an 89-year-old.", "A [AGE]-year-old and an 89-year-old."),
        ("102yo M, aged 95, in her late 90s", "[AGE]yo M, aged [AGE], in her late [AGE]"),
        ("92F with syncope. Temp 99 F.", "[AGE]F with syncope. Temp 99 F."),
        ("He is ninety-one years old, born in 1931.", "He is [AGE] years old, born in [DATE]."),
        ("Call (843) 555-0142 ext. 12 or +1 843 555 0143.", "Call [PHONE] or [PHONE]."),
        ("Fax: 8435550142; pager 4471.", "Fax: [PHONE]; pager [PHONE]."),
        ("Write to o'neil.j@mail.example.org.", "Write to [EMAIL]."),
        ("See www.example.org/a?b=1, from 10.20.30.41.", "See [URL], from [URL]."),
        ("MRN 4471, SSN 123 45 6789, policy no. AB-1234.", "MRN [ID], SSN [ID], policy no. [ID]."),
        ("Specimen S21-004417 and card 4111 1111 1111 1111.", "Specimen [ID] and card [ID]."),
        ("Mail goes to PO Box 12, Ely, NV 89301.", "Mail goes to [ADDRESS], [ADDRESS], [REGION] [ADDRESS]."),
        ("Found at 12 Rue Vavin, Lyon.", "Found at [ADDRESS], [ADDRESS]."),
        ("Born in Ghana, raised in North Dakota.", "Born in [REGION], raised in [REGION]."),
        ("Employer: Brightline Freight LLC", "Employer: [ORGANIZATION]"),
        ("Seen at Our Lady of the Lakes Hospital today.", "Seen at [HOSPITAL] today."),
        ("Dr. Foley placed a Foley catheter.", "Dr. [PROVIDER] placed a Foley catheter."),
        ("Mr. White has white matter disease.", "Mr. [PATIENT] has white matter disease."),
        ("Ms. Parkinson has Parkinson's disease.", "Ms. [PATIENT] has Parkinson's disease."),
        ("Name: Qorvath Izzlem\nIzzlem slept.", "Name: [PATIENT]\n[PATIENT] slept."),
        ("Spoke with Jose\u0301 Nun\u0303ez-O’Hara today.", "Spoke with [NAME] today."),
        ("Seen by Dr.\xa0Okafor on ３/４/２０２１.", "Seen by Dr.\xa0[PROVIDER] on [DATE]."),
        ("Patient:\r\nMaria Lopez\r\nDOB:\r\n1/2/1950", "Patient:\r\n[PATIENT]\r\nDOB:\r\n[DATE]"),
        (f"Barcode {'1' * 80} scanned.", "Barcode [ID] scanned."),
        ('MR#: 55-21-09, {"mrn": "88213"}', 'MR#: [ID], {"mrn": "[ID]"}'),
        ("Mr. Ng has an NG tube. MR Brain is next.", "Mr. [PATIENT] has an NG tube. MR Brain is next."),
        ("Baby Girl Hernandez goes by Skip.", "Baby Girl [PATIENT] goes by [NAME]."),
        ("SEEN BY DRS. GREEN AND BLACK.", "SEEN BY DRS. [PROVIDER] AND [PROVIDER]."),
        ("", ""),
    ],
)
def test_identifiers_become_their_tags(text, expected):
    assert deidentify(text).text == expected


def test_a_wrapped_line_cuts_no_name_in_two():
    line = "The images were compared with those that were made at "
    assert deidentify(f"{line}Pine Valley\nHospital.").text == f"{line}[HOSPITAL]."
    assert deidentify(f"{line}the request of Dr. Mark\r\nStone.").text.endswith("Dr. [PROVIDER].")


def test_the_filter_keeps_an_unlisted_brand_and_still_removes_an_unlisted_name():
    text = "Apply Velotrexin cream. Tuvshinbayar reports no nausea."
    assert deidentify(text).text == "Apply Velotrexin cream. [NAME] reports no nausea."
    assert deidentify(text, options=Options(svm=False)).text.startswith("Apply [NAME]")


def test_the_crf_finds_a_name_that_is_also_a_word():
    text = "It was a pleasure to see Hunter."
    assert deidentify(text).text == text
    assert deidentify(text, options=Options(crf=True)).text == "It was a pleasure to see [NAME]."
