"""Which column is the report, the reader and each task, in files of labels that were not made for us."""

import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats.answers import Answers, TaskLabels
from annotation.formats.errors import FormatError, UnclearColumn
from annotation.formats.label_choices import LabelChoices
from annotation.formats.labels import LabelFile
from annotation.formats.layouts import Choices
from annotation.formats.mappings import SavedMapping
from annotation.formats.predictions import PredictionFile
from annotation.formats.sources import Source
from annotation.formats.study_facts import StudyFacts
from tests.annotation.formats.test_feeds import zipped
from tests.annotation.formats.test_tables import as_csv, as_xlsx

TASKS = [
    TaskLabels("bleed", "Acute bleed", {"0": "No", "1": "Yes"}),
    TaskLabels("grade", "Severity", {"0": "None", "1": "Mild", "2": "Severe"}),
]
IDS = [*map(str, range(1, 100)), "K1", "K2", "K3", "48210", "77003"]


def study_of(ids=IDS, reports_header=(), readers=("ann",)):
    """`reports_header` has the column keys of the table that the reports came in, with the id's first."""
    mappings = [SavedMapping(reports_header, Choices(id=reports_header[0]))] if reports_header else []
    numbers = {id_: number for number, id_ in enumerate(ids)}
    return StudyFacts(TASKS, lambda given: {g: numbers[g] for g in given if g in numbers}, mappings, readers)


def opened(content, study=None, name="a.csv", kind=LabelFile, **choices):
    source = Source.from_bytes(name, content.encode() if isinstance(content, str) else content)
    with ExitStack() as stack:
        file = kind(source, study or study_of(), stack, LabelChoices(**choices))
        file.check()
        return SimpleNamespace(rows=list(file), understood=file.understood)


def bleeds(*arguments, **options):
    """Each answer as "report reader code", or as "report code" for a final label."""
    rows = [
        row for row in opened(*arguments, **options).rows if isinstance(row, Answers) and "bleed" in row.codes
    ]
    return [" ".join(filter(None, (row.report, row.annotator, row.codes["bleed"]))) for row in rows]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("#,Report ID,bleed\n1,7,1\n2,5,0", ["7 1", "5 0"]),
        ("Unnamed: 0,index,case,bleed\n0,4,7,1\n1,9,K1,0", ["7 1", "K1 0"]),
        (",id,bleed\n1,1,1\n0,2,0", ["1 1", "2 0"]),
        ("row,whatever,bleed\n1,K2,1\n2,K1,0", ["K2 1", "K1 0"]),
        ("case,age,bleed\n1,70,1\n2,55,0", ["1 1", "2 0"]),
        ("id,nihss,bleed\n1,4,1\n2,4,0", ["1 1", "2 0"]),
        ("exam,prior_exam,bleed\nK2,K1,1", ["K2 1"]),
        (",bleed\n48210,1\n77003,0", ["48210 1", "77003 0"]),
        ("id,annotation_id,annotator,note_id,bleed\n1,8,3,7,1", ["7 3 1"]),
    ],
)
def test_labels_join_on_the_column_that_holds_the_studys_ids(content, expected):
    assert bleeds(content) == expected


@pytest.mark.parametrize(
    "content",
    [
        ",bleed\n0,1\n1,0\n2,0",
        "No.,bleed\n1,1\n2,0",
        "id,report_id,bleed\n1,2,1\n2,1,0",
        "id,No.,bleed\n1,2,1\n2,1,0",
        "id,case,bleed\n1,K1,1\n2,K2,0",
        "record_id,ct,bleed\n1,9,1\n2,4,0",
        "zeile,befund,bleed\n1,0009,1\n2,0004,0",
        "id,annotation_id,annotator,bleed\n1,8,3,1",
    ],
)
def test_numbers_that_match_by_chance_are_asked_about(content):
    with pytest.raises(FormatError, match="--id"):
        bleeds(content)


def test_the_reports_own_header_settles_the_join():
    assert bleeds("id,No.,bleed\n1,2,1\n2,1,0", study_of(reports_header=["no", "text"])) == ["2 1", "1 0"]
    study = study_of(reports_header=["reportid", "patientid", "text"])
    with pytest.raises(UnclearColumn):
        bleeds("patient_id,bleed\n3,1", study)
    with pytest.raises(FormatError, match="none of its ids"):
        bleeds("id,report_id,bleed\n1,900,1", study)


COUNTER_NAMES = [
    "",
    "No.",
    "#",
    "index",
    "Unnamed: 0",
    "row",
    "S/N",
    "id",
    "Nr",
    "level_0",
    "zeile",
    "record_id",
]
ID_NAMES = ["report_id", "Report ID", "accession", "case", "Exam", "ref", "source", "befund"]
ID_STYLES = ["{}".format, "{:06}".format, "A{}".format, lambda number: str(number + 5000)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data())
def test_labels_reach_the_right_reports_or_the_import_stops(data):
    size = data.draw(st.integers(2, 12))
    ids = list(map(data.draw(st.sampled_from(ID_STYLES)), range(1, size + 1)))
    labelled = data.draw(st.lists(st.sampled_from(ids), min_size=2, unique=True))
    count = len(labelled)
    truth = {id_: data.draw(st.sampled_from("01")) for id_ in labelled}
    columns = {data.draw(st.sampled_from(ID_NAMES)): labelled, "bleed": list(truth.values())}
    for name in data.draw(st.lists(st.sampled_from(COUNTER_NAMES), max_size=3, unique=True)):
        first = data.draw(st.integers(0, 1))
        columns[name] = data.draw(st.permutations(range(first, first + count)))
    for name in data.draw(
        st.lists(st.sampled_from(["age", "nihss", "batch", "patient_id"]), max_size=2, unique=True)
    ):
        columns[name] = data.draw(st.lists(st.integers(0, 12), min_size=count, max_size=count))
    header = data.draw(st.permutations(list(columns)))
    content = as_csv([header, *zip(*(columns[name] for name in header), strict=True)])
    try:
        found = bleeds(content, study_of(ids, ["reportid", "text"]))
    except FormatError as refusal:
        message = str(refusal)
    else:
        assert found == [f"{id_} {code}" for id_, code in truth.items()], content
        return
    # It may stop only where it has cause to, and must say what to do.
    assert "--id" in message
    assert "report_id" not in header
    assert ids[0] != "A1" or len(header) > 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,Read by,bleed\nK1,zoe,1", ["K1 zoe 1"]),
        ("id,coder_initials,bleed\nK1,NA,1", ["K1 NA 1"]),
        ("id,annotator,bleed\nK1,ann,1\nK1,bob,0\nK1,,1", ["K1 ann 1", "K1 bob 0", "K1 1"]),
        ("id,annotator,bleed\nK1,ann,1\nK1,bob,0\nK2,,1", ["K1 ann 1", "K1 bob 0", "K2 1"]),
        ("id,rater,bleed\nK1,O'Neil,1\nK2,ONEIL,1\nK3,Ann.,0", ["K1 O'Neil 1", "K2 O'Neil 1", "K3 ann 0"]),
        ("id,rater,bleed\nK1,1.1,1\nK1,11,0\nK2,11.0,0", ["K1 1.1 1", "K1 11 0", "K2 11 0"]),
        ("id,Acute bleed (R1),bleed_r2,bleed_final\nK1,1,0,1", ["K1 R1 1", "K1 r2 0", "K1 1"]),
        ("id,bleed,Maria bleed,Peter bleed\nK1,1,0,1", ["K1 1", "K1 Maria 0", "K1 Peter 1"]),
        ("id,bleed,bleed_small,bleed_pred\nK1,1,0,0", ["K1 1"]),
        ("id,radiologist,text,bleed\nK1,Stone,No bleed.,0", ["K1 0"]),
        ("id,site,comment,bleed\nK1,North,unsure,0\nK2,North,,1", ["K1 0", "K2 1"]),
    ],
)
def test_readings_are_told_from_final_labels(content, expected):
    assert bleeds(content) == expected


@pytest.mark.parametrize(
    ("content", "flag", "answer", "expected"),
    [
        ("id,user,bleed\nK1,u7,1", '--annotator "user"', {"annotator": "user"}, ["K1 u7 1"]),
        ("id,doctor,bleed\nK1,Stone,1", "--annotator none", {"annotator": "none"}, ["K1 1"]),
        ("id,wer,bleed\nK1,ann,1", "--annotator", {"annotator": "wer"}, ["K1 ann 1"]),
        ("id,x,bleed\nK1,q,1\nK1,z,1", "--annotator", {"annotator": "x"}, ["K1 q 1", "K1 z 1"]),
        ("id,bleed_1,bleed_2\nK1,1,0", "--annotator columns", {"annotator": "columns"}, ["K1 1 1", "K1 2 0"]),
        (
            "id,reader,bleed\nK1,zoe,1\nK2,,0",
            "--blank-annotator",
            {"blank_annotator": "above"},
            ["K1 zoe 1", "K2 zoe 0"],
        ),
        (
            "id,reader,bleed\nK1,zoe,1\nK2,,0",
            "--blank-annotator",
            {"blank_annotator": "final"},
            ["K1 zoe 1", "K2 0"],
        ),
    ],
)
def test_a_possible_reader_is_asked_about(content, flag, answer, expected):
    with pytest.raises(UnclearColumn, match=flag):
        bleeds(content)
    assert bleeds(content, **answer) == expected


def test_each_reader_may_have_a_sheet_or_a_file():
    same = {
        "Maria.csv": "id,bleed\nK1,1",
        "Reader 2.csv": "id,bleed\nK1,0",
        "consensus.csv": "id,bleed\nK1,1",
    }
    assert sorted(bleeds(zipped(same), name="a.zip")) == ["K1 1", "K1 Maria 1", "K1 Reader 2 0"]
    parts = {"April.csv": "id,bleed\nK1,1", "May.csv": "id,bleed\nK2,0"}
    assert bleeds(zipped(parts), name="a.zip") == ["K1 1", "K2 0"]
    unnamed = as_xlsx(*[[["id", "bleed"], ["K1", True]]] * 2)
    with pytest.raises(UnclearColumn, match="--annotator sheets"):
        bleeds(unnamed, name="a.xlsx")
    assert bleeds(unnamed, name="a.xlsx", annotator="sheets") == ["K1 Sheet1 1", "K1 Sheet2 1"]


def test_yes_and_no_have_other_spellings_only_where_they_are_the_labels():
    assert bleeds("id,bleed\nK1,y\nK2,False\nK3,T") == ["K1 1", "K2 0", "K3 1"]
    assert TaskLabels("a", "", {"1": "Yes", "2": "No"}).code_of("FALSE") == "2"
    assert TaskLabels("a", "", {"p": "Present", "a": "Absent"}).code_of("0") == "a"
    with pytest.raises(FormatError, match="unknown label for “Severity”"):
        bleeds("id,grade\nK1,TRUE")


def test_redcap_checkboxes_and_unfinished_forms():
    content = "record_id,bleed___0,bleed___1,ct_complete\n1,0,1,2\n2,0,0,2\n3,1,0,0\n4,1,0,1\n5--1,1,0,1"
    assert bleeds(content) == ["1 1", "5 redcap-1 0"]
    assert opened(content).understood.left_out == {"REDCap forms that are not marked Complete": 2}
    assert bleeds(content, include_incomplete=True) == ["1 1", "3 0", "4 0", "5 redcap-1 0"]
    labelled = (
        "Record ID,Acute bleed (choice=No),Acute bleed (choice=Yes),Complete?\n1,Unchecked,Checked,Complete\n"
    )
    assert bleeds(f"{labelled}2,Checked,Unchecked,Incomplete") == ["1 1"]
    with pytest.raises(FormatError, match="several boxes ticked"):
        bleeds(f"{labelled}2,Checked,Checked,Complete")


def test_each_redcap_instance_labels_its_own_report():
    content = "record_id,redcap_repeat_instrument,redcap_repeat_instance,bleed\n1,ct,1,1\n1,ct,2,0\n1,ct,3,0"
    file = opened(content, study_of(["1", "1/ct/2"], ["recordid", "redcaprepeatinstance"]))
    assert [(row.report, row.codes["bleed"]) for row in file.rows] == [
        ("1", "1"),
        ("1/ct/2", "0"),
        ("1/ct/3", "0"),
    ]
    assert file.understood.final_labels == 2


def test_label_studio_counts_every_result_that_is_left_out():
    results = [
        {"from_name": "bleed", "type": "choices", "value": {"choices": ["Yes"]}},
        {"from_name": "quality", "type": "choices", "value": {"choices": ["Poor"]}},
        *[{"from_name": "site", "type": "labels", "value": {"start": 0, "end": 2, "labels": ["SDH"]}}] * 2,
    ]
    annotation = {"completed_by": {"id": 2, "email": "zoe@example.org"}, "result": results}
    task = {"id": 1, "data": {"exam": "K2", "text": "x"}}
    for content in ([task | {"annotations": [annotation]}], annotation | {"task": task}):
        assert bleeds(json.dumps(content), name="7") == ["K2 zoe@example.org 1"]
        assert opened(json.dumps(content), name="7").understood.facts() == [
            ("Read as", "Label Studio"),
            ("Encoding", "utf-8"),
            ("Reader from", "completed_by"),
            ("Report id from", "data.exam"),
            ("Answers to bleed from", "bleed"),
            ("Columns left out", "data.text"),
            ("Readers", "zoe@example.org"),
            ("Readings", "1"),
            ("Final labels", "0"),
            (
                "Left out",
                'Label Studio results of "quality" (choices): 1; Label Studio results of "site" (labels): 2',
            ),
        ]


def test_one_probability_column_is_enough_for_two_labels_and_harmless_for_more():
    file = opened("n,report_id,bleed,bleed_p_1,grade,grade_p_2\n1,7,Yes,0.75,2,0.5", kind=PredictionFile)
    [row] = file.rows
    assert (row.report, row.labels) == ("7", {"bleed": "1", "grade": "2"})
    assert row.probabilities == {"bleed": {"0": 0.25, "1": 0.75}}
    assert file.understood.unused_columns == ["n", "grade_p_2"]
