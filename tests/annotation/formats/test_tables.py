import csv
import datetime
import gzip
import io
import json

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats import limits
from annotation.formats.dates import parse_date
from annotation.formats.errors import AmbiguousDates, FormatError

TEXTS = {"000123": 'Café-au-lait; 5 µm, "stable".\nNo bleed.', "7": "Patient’s CT – normal."}
ROWS = [["id", "text"], *map(list, TEXTS.items())]


def as_csv(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


def as_xlsx(*sheets, corner=(0, 0)):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return stream.getvalue()


OBJECTS = [{"id": key, "text": text} for key, text in TEXTS.items()]
SAVED_AS = {
    "clean.csv": as_csv(),
    "semicolons.csv": as_csv(delimiter=";"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "pipes.psv": as_csv(delimiter="|"),
    "hint.csv": "sep=;\n" + as_csv(delimiter=";"),
    "bom.csv": as_csv(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "windows.csv": as_csv().replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": as_csv().replace("\n", "\r"),
    "unicode-text.txt": as_csv(delimiter="\t").encode("utf-16"),
    "title.csv": 'Report\n"Head CT" export,2024\n\n' + as_csv(),
    "gaps.csv": as_csv([[], ROWS[0], ["", ""], ROWS[1], [], ROWS[2], [" "]]),
    "header.csv": as_csv([[" ID ", "Text\xa0"], *ROWS[1:]]),
    "padded.csv": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "trailing.csv": as_csv([[*row, ""] for row in ROWS]),
    "zeros-kept.csv": as_csv([ROWS[0], *([f'="{key}"', text] for key, text in TEXTS.items())]),
    "pandas.csv": as_csv([["", *ROWS[0]], [0, *ROWS[1]], [1, 7.0, TEXTS["7"] + "\0"]]),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "sheet.xlsx": as_xlsx([["Export"], [], ROWS[0], ROWS[1], [7, TEXTS["7"]]], [["Read me"]], corner=(2, 1)),
    "crlf.xlsx": as_xlsx([[cell.replace("\n", "\r\n") for cell in row] for row in ROWS]),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "reports": OBJECTS}, ensure_ascii=False).encode("utf-16"),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)).replace('"7"', "7"),
    "lines.json": "\r\n".join(map(json.dumps, OBJECTS)).encode("utf-8-sig"),
    "pretty.jsonl": "\n".join(json.dumps(item, indent=1) for item in OBJECTS),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name):
    result = read({name: SAVED_AS[name]})
    assert (result.texts, result.skipped) == (TEXTS, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    content = as_csv([ROWS[0], *([n, "plain " * 200] for n in range(300)), ["last", "Ménière"]])
    assert read({"a.csv": content.encode(encoding)}).texts["last"] == "Ménière"


def test_a_long_report_with_odd_separators_stays_whole(read):
    text = "a\x85b\x0cc\u2028" * 30_000
    assert read({"a.csv": as_csv([ROWS[0], ["1", text]])}).texts == {"1": text}


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    rows = [["Title"], [], ROWS[0], ["1", "two\nlines"], ["2", " "], ["", "x"], ["1.2E+11", "x"], ROWS[0]]
    for name, content in (("a.csv", as_csv(rows)), ("a.xlsx", as_xlsx(rows))):
        assert read({name: content}).skipped == [
            f"{name}, row 5: its text is empty.",
            f"{name}, row 6: its id is empty.",
            f"{name}, row 7: a spreadsheet rounded its id to the form 1.2E+11; export the column as text.",
            f"{name}, row 8: it repeats the header.",
        ]
    assert read({"a.xlsx": as_xlsx([ROWS[0], ["2", " "]], corner=(3, 2))}).items[0].row == 5


def test_unquoted_commas_are_not_cut_off_silently(read):
    assert "row 2: it has more cells" in read({"a.csv": "id,text\n1,No bleed, but a mass\n"}).skipped[0]
    assert read({"a.csv": "text\nNo bleed, but a mass\n"}).records[0].text == "No bleed, but a mass"


def test_bad_json_lines_cost_only_their_rows(read):
    result = read({"a.jsonl": '{"id": 1, "text": "a"}\n{"id": 2, "te\n[1]\n' + '{"a":' * 99 + "1" + "}" * 99})
    assert result.texts == {"1": "a"}
    assert [message.split(": ")[1][:20] for message in result.skipped] == [
        "it is not valid JSON",
        "it is not a JSON obj",
        "it is nested more th",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,SECRET\n", 'a.csv, row 1: it has no column "text"; its columns are id, body'),
        ("a.csv", "1,SECRET\n2,SECRET\n", "its header has 2 columns"),
        ("a.csv", "id,text,Text\n1,a,b\n", 'two columns are named "text"'),
        ("a.csv", 'id,text\n1,a\n2,"SECRET\n3,b\n', "a.csv, row 3: a quote is left open"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        ("a.csv", bytes(100), "binary"),
        ("a.csv", " \n", "a.csv: it is empty"),
        ("a.csv.gz", gzip.compress(as_csv().encode())[:-12], "damaged or cut short"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it as xlsx or CSV"),
        ("a.json", '[{"id": 1, "text": "a"}, {"text": SECRET', "a.json, row 2: it is not valid JSON"),
        ("a.json", "[" * 100_000, "nested more than 64"),
        ("a.xlsx", as_xlsx([ROWS[0]], [["x"]], corner=(1_000_000, 16_000)), "10,000,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_refusal_names_the_cause_and_quotes_nothing(read, name, content, message):
    with pytest.raises(FormatError) as refusal:
        read({name: content})
    assert message in str(refusal.value)
    assert "SECRET" not in str(refusal.value)


@pytest.mark.parametrize(
    ("limit", "name", "message"),
    [
        ("ROWS", "clean.csv", "more than 1 rows"),
        ("ROWS", "list.json", "more than 1 rows"),
        ("ROW_CHARACTERS", "lines.jsonl", "over 1 characters"),
        ("ROW_CHARACTERS", "list.json", "over 1 characters"),
        ("COLUMNS", "clean.csv", "more than 1 columns"),
        ("UNPACKED_BYTES", "packed.csv.gz", "unpacks to more than"),
    ],
)
def test_limits_hold(read, monkeypatch, limit, name, message):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(FormatError, match=message):
        read({name: SAVED_AS[name]})


def test_a_workbook_counts_a_shared_text_each_time_it_is_used(read, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", limits.MB)
    rows = [ROWS[0], *([number, "x" * 30_000] for number in range(40))]
    assert len(read({"a.xlsx": as_xlsx(rows[:20])}).records) == 19
    with pytest.raises(FormatError, match="may unpack to 1 MB"):
        read({"a.xlsx": as_xlsx(rows)})


def test_an_overlong_report_is_skipped(read):
    result = read({"a.csv": as_csv([ROWS[0], ["1", "x" * 500_001]])})
    assert result.skipped == ["a.csv, row 2: its text is longer than 500,000 characters."]


def test_chosen_columns_are_kept_and_the_rest_dropped(read):
    content = (
        "Key,Findings,Impression,Who,Set,Day,Dx,Site,Nurse,Other\n"
        "1,Blood.,Bleed.,P1,Test,2024-03-04,i61.9; R41,N,Ann Lee,x"
    )
    choices = {
        "id": "key",
        "text": ("findings", "impression"),
        "patient": "who",
        "split": "set",
        "date": "day",
    }
    (record,) = read(
        {"a.csv": content}, **choices, icd=("dx",), metadata=("site",), identifying={"nurse": "PROVIDER"}
    ).records
    assert record.text == "FINDINGS:\nBlood.\n\nIMPRESSION:\nBleed."
    assert (record.source_patient, record.split, record.date) == ("P1", "test", datetime.date(2024, 3, 4))
    assert (record.icd_codes, record.metadata) == (("I61.9", "R41"), {"Site": "N"})
    assert record.identifiers == (("PROVIDER", "Ann Lee"),)


def test_an_identifying_column_cannot_be_metadata(read):
    with pytest.raises(FormatError, match='"MRN" can identify a patient'):
        read({"a.csv": "id,text,MRN\n1,a,2\n"}, metadata=("mrn",))


def test_null_is_no_patient(read):
    assert read({"a.csv": "id,text,mrn\n1,a,NULL\n"}).records[0].source_patient == ""


def test_without_ids_equal_texts_stay_apart_and_get_the_same_ids_again(read):
    first, second = (
        read({"a.csv": "text\nNormal\nNormal\n"}),
        read({"b.csv": "text\nBleed\nNormal\nNormal\n"}),
    )
    assert len(first.texts) == 2
    assert first.texts.items() < second.texts.items()
    assert "has no id column" in first.notes[0]


def test_the_last_row_with_an_id_stands(read):
    result = read({"a.csv": "id,text\n1,old\n2,same\n", "b.csv": "id,text\n2,same\n1,new\n"})
    assert [record.text for record in result.records] == ["same", "same", "new"]
    assert result.skipped == ["a.csv, row 2: b.csv, row 3, holds a later version with the same id."]


def test_a_report_repeated_for_each_diagnosis_keeps_them_all(read):
    assert read({"a.csv": "id,text,dx\n1,a,R41\n1,a,I10\n"}, icd=("dx",)).records[0].icd_codes == (
        "R41",
        "I10",
    )


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-14", "2024/3/14", "20240314", "20240314093000", "2024-03-14T23:30:00-05:00", "3/14/2024",
        "3/14/24 9:30 PM", "14.03.2024", "14-Mar-24", "14MAR2024:09:30:00", "March 14th, 2024", "45365.4",
        "Thursday, 14 March 2024", "Mar 14 2024  9:30AM", "Thu Mar 14 09:30:00 2024",
    ],
)  # fmt: skip
def test_spellings_of_a_date(spelling):
    assert parse_date(spelling) == datetime.date(2024, 3, 14)


def test_day_and_month_are_proved_by_the_column_or_asked_for(read):
    content = "id,text,day\n1,a,01/02/2024\n"
    with pytest.raises(AmbiguousDates, match=r"a\.csv, row 2: .* ambiguous.*--date-order"):
        read({"a.csv": content}, date="day")
    assert read({"a.csv": content}, date="day", date_order="month-first").records[0].date.month == 1
    assert read({"a.csv": content + "2,b,13/02/2024\n"}, date="day").records[0].date.month == 2
    with pytest.raises(AmbiguousDates):
        read({"a.csv": content + "2,b,13/02/2024\n3,c,02/13/2024\n"}, date="day")


def test_mpower(read):
    header = ["Accession Number", "Report Text", "Patient MRN", "Exam Completed Date", "Exam Description"]
    people = {"Patient First Name": "Ada", "Patient Last Name": "Quill", "Ordered By": "Stone, Ben"}
    row = [901, "Normal.", "0042", datetime.date(2024, 1, 2), "CT HEAD", *people.values()]
    result = read({"search.xlsx": as_xlsx([[*header, *people], row])})
    (record,) = result.records
    assert result.formats == ["Nuance mPower"]
    assert (record.source_id, record.source_patient, record.date) == (
        "901",
        "0042",
        datetime.date(2024, 1, 2),
    )
    assert record.metadata == {"Exam Description": "CT HEAD"}
    assert {("PATIENT", "Quill"), ("PROVIDER", "Stone, Ben"), ("ID", "901")} < set(record.identifiers)


@pytest.mark.parametrize(
    ("layout", "content"),
    [
        ("MIMIC-IV", "note_id,subject_id,note_type,charttime,text\n5,9,RR,2180-05-06 21:19:00,a"),
        ("MIMIC-III", "ROW_ID,SUBJECT_ID,CHARTDATE,CATEGORY,ISERROR,TEXT\n5,9,2180-05-06,RR,,a\n6,9,,RR,1,b"),
        ("OMOP", "note_id,person_id,note_date,note_title,note_text\n5,9,2180-05-06,RR,a"),
    ],
)
def test_research_databases(read, layout, content):
    result = read({"notes.csv": content})
    (record,) = result.records
    assert (result.formats, result.texts, record.source_patient) == ([layout], {"5": "a"}, "9")
    assert (record.date.year, list(record.metadata.values())) == (2180, ["RR"])


def test_clarity_joins_the_latest_contact_in_line_order(read):
    lines = [["N1", "60001.01", n, f" {n}"] for n in (10, 2, 1, 3, 4, 5, 6, 7, 8, 9, 11)]
    rows = [["NOTE_ID", "CONTACT_DATE_REAL", "LINE", "NOTE_TEXT"], *lines, ["N1", "60001", 12, "old"]]
    result = read({"a.csv": as_csv([*rows[:5], ["N2", 1, 2, "end"], *rows[5:], lines[0]])})
    assert result.texts == {"N1": " 1 2 3 4 5 6 7 8 9 10 11"}
    assert result.skipped == ["a.csv, row 6: its line 1 is missing."]


def test_a_clarity_note_is_never_stored_without_its_last_line(read):
    start = "NOTE_ID,CONTACT_DATE_REAL,LINE,NOTE_TEXT\n1,5,1,No\n"
    for last in ("1,,2,rmal", "1,5,two,rmal"):
        assert read({"a.csv": start + last}).skipped == [
            "a.csv, row 2: row 3 of its report has no line number or contact date."
        ]
    with pytest.raises(FormatError, match="row 3: it has more cells"):
        read({"a.csv": start + "1,5,2,rmal, stable"})


def test_clarity_radiology_puts_the_impression_last(read):
    impressions = {"i.csv": "ORDER_PROC_ID,LINE,IMPRESSION\n1,2,bleed.\n1,1,New\n"}
    (record,) = read(
        impressions, {"n.csv": "ORDER_PROC_ID,LINE,NARRATIVE\n1,1,Dense\n1,2,\n1,3,area.\n"}
    ).records
    assert (record.text, record.is_addendum) == ("Dense area. New bleed.", False)
    assert read(impressions).records[0].is_addendum


texts = st.text(st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t"), min_size=1)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(texts.filter(str.strip), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_back(read, written, delimiter):
    expected = {str(number): text for number, text in enumerate(written)}
    lines = "\n".join(
        json.dumps({"id": key, "text": text}, ensure_ascii=False) for key, text in expected.items()
    )
    assert read({"a.csv": as_csv([ROWS[0], *expected.items()], delimiter=delimiter)}).texts == expected
    assert read({"a.jsonl": lines}).texts == expected
