"""Answers of each kind, as spreadsheets, REDCap, Label Studio and our own exports write them."""

import json

import pytest
from django.core.management import CommandError

from annotation.formats.answers import TaskLabels
from annotation.formats.errors import BadValue
from annotation.formats.record import Record
from annotation.models import Annotation
from annotation.questions import question_of
from tests.harness.cast import Cast, command, state
from tests.harness.chart_review import NORMAL, SUBDURAL, exported, labels, read, scheme

TASKS = {task["key"]: question_of(task) for task in scheme().tasks}


def parsed(key, cell):
    question = TASKS[key]
    label = TaskLabels(key, question.title, question.names, question).answer_in(cell)
    return question.decode(label) if label else "blank"


@pytest.mark.parametrize(
    ("key", "cells", "value"),
    [
        (
            "sites",
            [
                "sah|sdh",
                "SDH; sah",
                "Subdural, Subarachnoid",
                "['sdh', 'sah']",
                '{"choices": ["sdh", "sah"]}',
            ],
            ["sdh", "sah"],
        ),
        ("sites", ["none", "None of these", "[]"], []),
        ("shift", ["7.5", " 7,5", "7.5mm", "7.50 MM", '[{"number": 7.5}]', '="7.5"'], 7.5),
        ("depth", ["-1,234.5", "\N{MINUS SIGN}1234,5", "-1.2345E3", "-1 234,5"], -1234.5),
        ("shift", ["Not stated", "UNK"], None),
        ("cause", ["None", '{"text": ["None"]}'], "None"),
        ("cause", ["=> fall"], "=> fall"),
        ("shift", ["", " ", "NA", "nan"], "blank"),
    ],
)
def test_cells(key, cells, value):
    assert [parsed(key, cell) for cell in cells] == [value] * len(cells)


@pytest.mark.parametrize(
    ("key", "cell"),
    [
        ("sites", "sdh|Zorbo"),
        ("shift", "0.7 cm"),
        ("shift", "<5"),
        ("shift", "41"),
        ("depth", "1,234"),
        ("depth", "inf"),
    ],
)
def test_an_unclear_cell_is_refused_and_not_quoted(key, cell):
    with pytest.raises(BadValue, match=r"its answer to “[A-Z].*” cannot be taken") as refusal:
        parsed(key, cell)
    assert cell not in str(refusal.value)


@pytest.fixture
def reports(cast):
    return cast.add_reports(
        [Record(f"CT{number}", f"Head CT {number}.") for number in (1, 2, 3)], queue=False
    )


def take(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    return command("import-labels", "own", tmp_path / name)


def test_redcap_checkboxes_count_only_where_the_question_was_shown(cast, reports, tmp_path):
    take(
        tmp_path,
        "redcap.csv",
        "record_id,bleed,sites___sdh,sites___sah,depth,shift,cause,ct_complete\n"
        "CT1,2,1,0,9,7,Fall,2\nCT2,0,0,0,,0,not stated,2\nCT3,1,0,0,,0,not stated,2\n",
    )
    assert [labels(cast, report) for report in reports] == [
        SUBDURAL,
        NORMAL,
        {**NORMAL, "bleed": "1", "sites": []},
    ]
    assert {state(report) for report in reports} == {"final"}


def test_a_column_for_each_label_and_a_unit_in_the_header(cast, reports, tmp_path):
    take(tmp_path, "sheet.csv", "id,bleed,sites_sdh,sites_sah,Midline shift (mm)\nCT1,2,0,1,3\nCT2,,0,0,\n")
    assert [labels(cast, report) for report in reports[:2]] == [
        {"bleed": "2", "sites": ["sah"], "shift": 3},
        {},
    ]


@pytest.mark.parametrize("rows", ["CT1,0,sdh\n", "CT1,,sdh\nCT1,0,\n"])
def test_an_answer_that_does_not_apply_refuses_the_file(reports, tmp_path, rows):
    with pytest.raises(
        CommandError,
        match=r"it answers “Where is the blood\?”, which applies only when “Bleed” is Possible or Definite",
    ):
        take(tmp_path, "sheet.csv", f"id,bleed,sites\n{rows}")


@pytest.mark.parametrize(("column", "cell"), [("", ""), (",annotator", ",ann")])
def test_a_row_that_a_stored_answer_rules_out_is_skipped(cast, reports, tmp_path, column, cell):
    take(tmp_path, "a.csv", f"id,bleed{column}\nCT1,0{cell}\nCT2,0{cell}\nCT3,2{cell}\n")
    rows = f"id,sites,shift{column}\nCT1,sdh,1{cell}\nCT2,none,2{cell}\nCT3,sah,3{cell}\n"
    assert "1 skipped" in take(tmp_path, "b.csv", rows)
    take(tmp_path, "c.csv", f"id,bleed{column}\nCT1,1{cell}\nCT2,1{cell}\n")
    lines = exported(cast, "all=true")
    assert [line["annotations"][0]["answers"] if cell else line["labels"] for line in lines] == [
        {"bleed": "1"},
        {"bleed": "1", "shift": 2},
        {"bleed": "2", "sites": ["sah"], "shift": 3},
    ]


def test_a_question_that_is_named_like_a_tick_is_not_taken_for_one(db, tmp_path):
    tasks = b"""
    [[tasks]]
    key = "sites"
    title = "Where?"
    kind = "multiple"
    labels = [{ code = "1", name = "Subdural" }, { code = "99", name = "Other" }]
    [[tasks]]
    key = "sites_other"
    title = "Specify"
    kind = "text"
    """
    cast = Cast(scheme(tasks))
    [report] = cast.add_reports([Record("CT1", "Head CT.")], queue=False)
    take(tmp_path, "sheet.csv", "record_id,sites___1,sites___99,sites_other\nCT1,1,0,not stated\n")
    assert labels(cast, report) == {"sites": ["1"], "sites_other": None}


def test_json_null_is_not_stated_and_an_empty_list_is_none(cast, reports, tmp_path):
    answers = {"bleed": "1", "sites": [], "shift": None, "cause": None}
    take(tmp_path, "labels.jsonl", json.dumps({"id": "CT1", **answers, "depth": None}))
    assert labels(cast, reports[0]) == answers


def test_label_studio(cast, reports, tmp_path):
    def task(name, **values):
        results = [{"from_name": key, "value": value} for key, value in values.items()]
        return {"data": {"id": name}, "annotations": [{"completed_by": 1, "result": results}]}

    tasks = [
        task(
            "CT1",
            bleed={"choices": ["Definite"]},
            sites={"choices": ["Subdural"]},
            depth={"number": 9},
            shift={"number": 7.0},
            cause={"text": ["Fall"]},
        ),
        task("CT2", bleed={"choices": ["None"]}, cause={"start": 0, "end": 4, "text": "Head"}),
        task("CT3", bleed={"choices": ["Possible"]}),
    ]
    take(tmp_path, "project.json", json.dumps(tasks))
    answers = [line["annotations"][0]["answers"] for line in exported(cast, "all=true&text_answers=true")]
    assert answers == [SUBDURAL, {"bleed": "0"}, {"bleed": "1", "sites": []}]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_an_export_reads_back(cast, tmp_path, suffix):
    read(cast, {**SUBDURAL, "sites": ["sah", "sdh"], "depth": -0.25, "cause": "=1+1"}, NORMAL)
    read(cast, *[{**NORMAL, "bleed": "1", "sites": [], "shift": None}] * 2)
    path = tmp_path / f"export.{suffix}"
    command("export", "own", "--all", "--answers", "--text-answers", "--source-ids", "--output", path)
    copy = Cast(scheme(), slug="copy")
    ids = [
        json.loads(line)["source_id"]
        for line in command("export", "own", "--all", "--source-ids").splitlines()
    ]
    copy.add_reports([Record(name, f"Text of {name}.") for name in ids], queue=False)
    command("import-labels", "copy", path)

    def held(each):
        lines = exported(each, "all=true&text_answers=true")
        return [(line["labels"], [reading["answers"] for reading in line["annotations"]]) for line in lines]

    assert held(copy) == held(cast)
    command("import-labels", "copy", path)
    assert not Annotation.objects.filter(study=copy.study, revisions__number=2).exists()
