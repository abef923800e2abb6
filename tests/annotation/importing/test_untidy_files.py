"""Files as researchers keep them, in which a column or a row could be taken for something else."""

import json

import pytest
from django.core.management import CommandError

from annotation import schemes
from annotation.formats.layouts import Choices
from annotation.formats.reports import ReportFiles
from tests.annotation.importing.test_field_files import answers_to_bleed, texts
from tests.harness.cast import Cast

SCHEME = b"""guideline = "Label what the report says."
[[tasks]]
key = "bleed"
title = "Acute bleed"
labels = [{ code = "0", name = "No" }, { code = "1", name = "Yes" }]
"""


@pytest.fixture
def study(db):
    return Cast(schemes.from_file("scheme.toml", SCHEME))


@pytest.fixture
def label(study, run):
    run(study, "report_id,mrn,text\n1,2,No bleed.\n2,1,Subdural.\n3,3,Normal.\n", "--no-queue")

    def label(content, *options):
        run(study, content, *options, using="import-labels")
        return answers_to_bleed(study.study)

    return label


def test_a_column_that_may_name_the_readers_is_asked_about(label):
    for name in (
        "Name of reviewer",
        "Reviewer's initials",
        "Chart reviewer",
        "annotator_1",
        "RA",
        "Your name",
    ):
        with pytest.raises(CommandError, match="--annotator"):
            label(f"report_id,{name},bleed\n1,KM,0\n2,JS,1\n3,JS,0\n")
    assert label("report_id,reviewer_agrees,RA,bleed\n1,yes,0,0\n2,yes,0,1\n") == {"1 0", "2 1"}


def test_redcap_events_that_answer_one_report_twice_are_asked_about(label):
    rows = "record_id,redcap_event_name,bleed\n1,first_arm_1,1\n1,second_arm_1,1\n"
    with pytest.raises(CommandError, match="--annotator"):
        label(rows)
    assert label(rows, "--annotator", "redcap_event_name") >= {"1 first_arm_1 1", "1 second_arm_1 1"}


def test_a_consensus_row_is_the_final_label_and_no_third_reader(label):
    rows = "report_id,reviewer,bleed\n1,ann,1\n1,bob,0\n1,Consensus,1\n"
    assert label(rows) == {"1 ann 1", "1 bob 0", "1 1"}


def test_a_name_with_the_surname_first_does_not_agree_with_itself(label):
    assert label('report_id,reader,bleed\n1,Kim Lee,1\n1,"Lee, Kim",1\n') == {"1 Kim-Lee 1"}


@pytest.mark.parametrize("rows", ["id,bleed\n0,No\n1,Yes\n2,No\n", "patient_id,bleed\n1,Yes\n2,No\n"])
def test_an_index_or_a_patients_number_is_not_joined_to_reports(label, rows):
    with pytest.raises(CommandError, match="--id"):
        label(rows)


def test_headers_and_cells_may_spell_out_the_codes(label):
    assert label("report_id,Acute bleed (Y/N)\n1,N\n") == {"1 0"}
    assert label('report_id,"Bleed (0=no, 1=yes)"\n2,1 - Yes\n3,0 = No\n') == {"1 0", "2 1", "3 0"}


def test_readers_columns_that_were_left_out_are_pointed_out(label, run):
    assert label("report_id,bleed_KM,bleed_JS,bleed\n1,1,0,1\n") == {"1 1"}
    assert '"bleed_KM", "bleed_JS" were left out' in run.understood["notes"][-1]


def test_the_lines_of_a_report_are_joined_in_any_table(study, run):
    run(study, "id,Line No,report\nA0,1,Normal.\n", "--text", "report")
    run(study, "id,Line No,report\nA1,2,Acute subdural.\nA1,1,Scalp swelling.\n")
    run(study, "id,line,text\nA2,3,Progression.\n")
    assert texts(study.study) == {
        "A0": "Normal.",
        "A1": "Scalp swelling.\nAcute subdural.",
        "A2": "Progression.",
    }


@pytest.mark.parametrize(("name", "advice"), [("section", '"line"'), ("Hospital", "site")])
def test_rows_that_may_not_be_versions_are_asked_about(study, run, name, advice):
    rows = f"id,{name},text\nA1,a,Scalp swelling.\nA1,b,Acute subdural.\n"
    with pytest.raises(CommandError, match=advice):
        run(study, rows)
    assert run(study, rows, "--ignore", name) == {"created": 1, "skipped": 1}


def test_a_file_of_several_hospitals_says_that_their_patients_are_not_kept_apart(study, run):
    run(study, "id,site,mrn,text\nA1,North,555,No bleed.\nA2,South,555,Normal.\n")
    assert "(--site)" in run.understood["notes"][0]


@pytest.mark.parametrize("name", ["MR#", "Medical Record #"])
def test_a_number_sign_marks_a_record_number(study, run, name):
    run(study, f"id,{name},text\nA1,100123,No bleed.\nA2,100123,Normal.\n")
    assert study.study.patients.count() == 1


def test_markup_in_a_cell_becomes_plain_text(study, run):
    cells = [
        "<p>No bleed.<br>No mass.</p>",
        r"{\rtf1\ansi No bleed.\par No mass.}",
        "No bleed._x000D_No mass.",
    ]
    run(study, "id,text\n" + "".join(f"A{n},{cell}\n" for n, cell in enumerate(cells)))
    assert list(texts(study.study).values()) == ["No bleed.\nNo mass."] * 3


def test_lines_are_joined_when_every_column_is_chosen_as_on_the_page(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("key,line,body\nA1,1,Scalp swelling.\nA1,2,Acute subdural.\n")
    with ReportFiles([path], Choices(id="key", text=("body",), complete=True)) as files:
        assert [record.text for record in files] == ["Scalp swelling.\nAcute subdural."]


def test_numbered_impressions_are_added_to_the_text(study, run):
    run(study, "id,report,Impression 1\nA1,Scalp swelling.,Acute subdural\n")
    assert texts(study.study) == {"A1": "Scalp swelling.\n\nIMPRESSION 1:\nAcute subdural"}


@pytest.mark.parametrize(("first", "second"), [("00123", "123"), ("123", "00123")])
def test_a_file_that_lost_or_regained_its_zeros_doubles_no_report(study, run, first, second):
    run(study, f"id,text\n{first},No bleed.\n")
    with pytest.raises(CommandError, match="leading zeros"):
        run(study, f"id,text\n{second},No bleed.\n")
    assert run(study, f"id,text\n{first},No bleed.\n") == {"unchanged": 1}
    assert run(study, f"id,text\n{second},Subdural.\n") == {"created": 1}


def test_a_reader_in_label_studios_json_and_table_is_not_two_unsaid(label, run):
    def exported(reader):
        result = {"from_name": "bleed", "value": {"choices": ["Yes"]}}
        return json.dumps(
            [{"data": {"report_id": 1}, "annotations": [{"completed_by": reader, "result": [result]}]}]
        )

    table = "id,report_id,bleed,annotator,annotation_id\n7,1,Yes,{},9\n"
    label(exported(3))
    assert label(table.format(3)) == {"1 label-studio-3 1"}
    label(table.format(4))
    label(exported(4))
    assert "count twice" in run.understood["notes"][-1]
