"""Columns and cells of a table of reports that nobody explained."""

import io

import pytest
import xlsxwriter

from annotation.formats.answers import TaskLabels
from annotation.formats.layouts import Choices
from annotation.formats.reports import ReportFiles
from annotation.formats.sources import Source
from annotation.formats.study_facts import StudyFacts


def questions(content, study=None, **choices):
    with ReportFiles([Source.from_bytes("a.csv", content.encode())], Choices(**choices), study) as files:
        return [question.cause for question in files.questions]


def test_the_rest_of_a_report_is_added_unless_the_text_has_it(read):
    content = "id,report_text,Conclusion\n1,Dense area.,New bleed.\n2,Calm. No change.,No change.\n3,Normal.,"
    assert read({"a.csv": content}).texts == {
        "1": "Dense area.\n\nCONCLUSION:\nNew bleed.",
        "2": "Calm. No change.",
        "3": "Normal.",
    }
    assert read({"a.csv": content}, text=("report_text",)).texts["1"] == "Dense area."
    assert read({"a.csv": content}, ignored=("conclusion",)).texts["1"] == "Dense area."


def test_a_column_of_labels_never_joins_the_text():
    study = StudyFacts([TaskLabels("impression", "", {"0": "No acute finding"})])
    with ReportFiles(
        [Source.from_bytes("a.csv", b"id,text,impression\n1,Calm.,No acute finding")], study=study
    ) as files:
        assert [record.text for record in files] == ["Calm."]


@pytest.mark.parametrize("column", ["subject_id", "Pt ID", "Hospital No", "participant_code"])
def test_a_patient_is_found_under_other_names(read, column):
    assert read({"a.csv": f"id,{column},text\n1,12,a"}).records[0].source_patient == "12"


@pytest.mark.parametrize(
    ("column", "value", "kind"),
    [
        ("Name", "Hunter Stone", "PATIENT"),
        ("surname", "Quill", "PATIENT"),
        ("Referring MD", "Dr Oswin Quill", "PROVIDER"),
        ("Next of kin name", "Tansy Quill", "NAME"),
        ("Betreuer", "Maria Quill", "NAME"),
    ],
)
def test_a_column_of_names_goes_to_the_deidentifier(read, column, value, kind):
    assert read({"a.csv": f"id,{column},text\n1,{value},Quill fell."}).records[0].identifiers == (
        (kind, value),
    )


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ("id,case,text\n1,C7,a\n2,C7,b", '--patient "case"'),
        ("id,carer_name,text\n1,Tansy,Tansy says so.", '--identifying "carer_name"'),
        (
            "id,text,summary\n1,Scalp swelling.,There is an acute subdural bleed.",
            '--text "text" --text "summary"',
        ),
    ],
)
def test_a_column_that_may_matter_is_asked_about(content, option):
    [question] = questions(content)
    assert option in question
    assert questions(content, ignored=(option.split('"')[-2],)) == []


@pytest.mark.parametrize(
    "content",
    [
        "id,age,sex,site,exam name,text\n1,70,F,North,CT head,CT head: normal.\n2,70,F,North,CT head,Normal.",
        "id,name,text\n1,CT head,CT head: normal.",
        "id,case,text\n1,C7,a\n2,C8,b",
        "id,text,indication\n1,Normal.,Fell down the stairs at home last night.",
        "id,text,clean_text\n1,There is no acute bleed today.,there is no acute bleed today",
    ],
)
def test_a_harmless_column_is_left_out_without_a_question(read, content):
    assert questions(content) == []
    assert read({"a.csv": content}).records[0].identifiers == ()


def test_ids_that_the_study_has_are_not_replaced_by_made_up_ones():
    study = StudyFacts(find_reports=lambda ids: dict.fromkeys({"K1"} & set(ids), 1))
    assert '--id "key"' in questions("key,text\nK1,a", study)[0]
    assert questions("key,text\nK2,a", study) == []


def test_redcap_instances_and_events_are_reports_of_one_patient(read):
    header = "study_no,redcap_event_name,redcap_repeat_instance,last_name,text\n"
    result = read({"a.csv": f"{header}4,base,,Quill,\n4,base,1,,a\n4,base,2,,b\n4,later,,,c\n5,later,,,d"})
    assert result.texts == {"4": "a", "4/base/2": "b", "4/later": "c", "5": "d"}
    assert [(r.source_patient, r.identifiers) for r in result.records[2:]] == [
        ("4", (("PATIENT", "Quill"),)),
        ("5", ()),
    ]


def test_cells_that_other_programs_damaged(read):
    result = read(
        {
            "a.csv": "id,mrn,text\n2e+05,unknown,a\n1.5e+07,1,b\n3,#REF!,#VALUE!\n"
            "4,,One.\\r\\ntwo.\n5,,See C:\\new"
        }
    )
    assert result.texts == {"200000": "a", "4": "One.\ntwo.", "5": "See C:\\new"}
    assert ({record.source_patient for record in result.records}, len(result.skipped)) == ({""}, 2)


def test_a_date_that_cannot_be_read_keeps_its_report(read):
    result = read({"a.csv": "id,day,text\n1,unknown,a\n2,2024-02-30,b\n3,2024-02-03,c"}, date="day")
    assert [record.date and record.date.day for record in result.records] == [None, None, 3]


def test_quotes_between_tabs_are_text_unless_they_quote_properly(read):
    assert read({"a.tsv": 'id\ttext\n1\t"Dizzy" since noon\n2\t5" cut'}).texts == {
        "1": '"Dizzy" since noon',
        "2": '5" cut',
    }
    assert read({"a.tsv": 'id\ttext\n1\t"A ""cut"""'}).texts == {"1": 'A "cut"'}


def test_the_rest_of_a_broken_row_is_no_report(read):
    result = read({"a.csv": "id|text|site\n1|Swelling.\nIMPRESSION: bleed.|North\n2|Normal.|North"})
    assert (list(result.texts), "row 2 is short" in result.notes[0]) == (["1", "2"], True)
    assert "the report above it may be cut" in result.skipped[0]


def test_a_workbook_gives_numbers_with_the_zeros_that_it_shows(read):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(1, 2, ["id", "text"])
        for row, code in enumerate(["00000", '"CT"-0000', "0.00", "0"], 2):
            sheet.write_number(row, 2, row + 40, workbook.add_format({"num_format": code}))
            sheet.write(row, 3, "a")
    assert list(read({"a.xlsx": stream.getvalue()}).texts) == ["00042", "CT-0043", "44", "45"]
