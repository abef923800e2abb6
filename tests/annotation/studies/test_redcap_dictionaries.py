import csv
import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.core.errors import Invalid
from annotation.models import Study
from annotation.questions import question_of
from annotation.questions.conditions import ruled_out
from annotation.schemes.sources import read_scheme
from tests.harness.cast import Cast
from tests.harness.corpora import corpus

HEADER = [
    *("Variable / Field Name", "Form Name", "Field Type", "Field Label"),
    *("Choices, Calculations, OR Slider Labels", "Branching Logic (Show field only if...)", "Field Note"),
    *("Text Validation Type OR Show Slider Number", "Text Validation Min", "Identifier?"),
]
FIELDS = [
    ["record_id", "ct", "text", "Record"],
    [
        "bleed",
        "ct",
        "radio",
        "<b>Hémorragie</b>",
        "0, None | 1, Old, stable | 2, New",
        "",
        "Not the *scalp*.",
    ],
    [
        "sites",
        "ct",
        "checkbox",
        "Where?",
        "sdh, Subdural | SAH, Subarachnoid",
        "[bleed] = '1' or [bleed] = '2'",
    ],
    ["shift", "ct", "text", "Shift", "", "", "mm", "number_comma_decimal", "0,5"],
    ["depth", "ct", "dropdown", "Depth", "1, Thin | 2, Thick", "[sites(sdh)] = '1'"],
    ["fall", "history", "yesno", "Fall"],
    ["name", "history", "text", "Surname", "", "", "", "", "", "y"],
]


def dictionary(*more, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        row + [""] * (len(HEADER) - len(row)) for row in [HEADER, *FIELDS, *more]
    )
    return text.getvalue()


def read(content, only=(), name="d.csv"):
    return read_scheme(name, io.BytesIO(content if isinstance(content, bytes) else content.encode()), only)


def by_key(scheme):
    return {task["key"]: task for task in scheme.tasks}


def test_each_field_is_carried_or_named():
    scheme = read(dictionary())
    bleed, sites, shift, _, fall = scheme.tasks
    assert (bleed["title"], bleed["labels"][1]) == ("Hémorragie", {"code": "1", "name": "Old, stable"})
    assert (sites["kind"], sites["show_if"]) == ("multiple", {"task": "bleed", "labels": ["1", "2"]})
    assert (shift["kind"], shift["unit"], shift["min"]) == ("number", "mm", 0.5)
    assert fall["labels"] == [{"code": "0", "name": "No"}, {"code": "1", "name": "Yes"}]
    assert scheme.task_guidelines == {"bleed": r"Not the \*scalp\*."}
    assert dict(scheme.left_out) == {
        "record_id": "it is the record's id",
        "name": "it is marked as an identifier",
    }


def test_a_dictionary_reads_alike_however_it_is_saved():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("OriginID.txt", "redcap.example.org")
        archive.writestr("instrument.csv", dictionary())
    saved = {
        "d.csv": dictionary(delimiter=";").encode("cp1252"),
        "d.txt": dictionary(delimiter="\t").encode("utf-16"),
        "d.json": json.dumps(list(csv.DictReader(io.StringIO(dictionary())))),
        "d.zip": packed.getvalue(),
    }
    assert [read(content, name=name) for name, content in saved.items()] == [read(dictionary())] * 4


@pytest.mark.parametrize(
    ("logic", "outcome"),
    [
        ('[bleed] <> "0"', ("bleed", ["1", "2"])),
        ("[bleed] > 0 AND [bleed] != '2'", ("bleed", ["1"])),
        ("([bleed]=2)", ("bleed", ["2"])),
        ("[bleed] = 0 or [bleed] = 1 and [bleed] = 2", ("bleed", ["0"])),
        ("[sites(sah)] = '1' || [sites(sdh)] = '1'", ("sites", ["sdh", "SAH"])),
        ("[bleed] >= 1 and [sites(sdh)] = '1'", ("sites", ["sdh"])),
        ("[bleed] = 2 and [sites(sdh)] = '1'", "more than one answer"),
        ("[sites(sah)] = '1' and [sites(sdh)] = '1'", "more than one answer"),
        ("[bleed] = '1' or [fall] = '1'", "more than one answer"),
        ("[sites(sdh)] = '0'", "is not ticked"),
        ("[depth] <> '1'", "also shown when depth is not asked"),
        ("[shift] > 5", "not a choice"),
        ("[name] = 'x'", "depends on name, which is not carried"),
        ("[bleed] = '7'", "never be true"),
        ("[visit_1][bleed] = '1'", "does more than compare"),
        ("datediff([a], 'today', 'y') > 5", "does more than compare"),
        ("([bleed] = '1'", "does more than compare"),
        ("(" * 1000 + "[bleed] = '1'" + ")" * 1000, "does more than compare"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_branching_is_carried_exactly_or_not_at_all(logic, outcome):
    scheme = read(dictionary(["extra", "ct", "yesno", "Extra", "", logic]))
    if isinstance(outcome, str):
        assert outcome in dict(scheme.left_out)["extra"]
    else:
        assert by_key(scheme)["extra"]["show_if"] == {"task": outcome[0], "labels": outcome[1]}


@pytest.mark.parametrize(
    ("content", "only", "cause"),
    [
        ("record_id,bleed\n1,2\n", (), "not a REDCap data dictionary"),
        ("", (), "it is empty"),
        (dictionary(["bleed", "ct", "yesno", "Again"]), (), "row 9: .* that of an earlier field"),
        (
            dictionary(["a", "x", "yesno", "A", "", "[b]=1"], ["b", "x", "yesno", "B", "", "[a]=1"]),
            (),
            "cycle",
        ),
        (
            dictionary(*([f"q{n}", "many", "yesno", "Q"] for n in range(50))),
            (),
            "55 questions.*ct 4.*many 50",
        ),
        (dictionary(), ["mri"], "no form or field “mri”. Its forms are: ct, history"),
        (dictionary(), ["name"], "no field that can become a question"),
    ],
    ids=range(7),
)
def test_a_dictionary_is_refused_with_its_cause(content, only, cause):
    with pytest.raises(Invalid, match=cause):
        read(content, only)


def test_the_page_the_command_and_rest_agree(ams, tmp_path):
    (path := tmp_path / "d.csv").write_text(dictionary(), "utf-8")
    call_command(
        "study", "create", "by-command", "--scheme", path, "--only", "history", stderr=(said := io.StringIO())
    )
    assert "Left out, as it is marked as an identifier: name." in said.getvalue()

    form = {
        "title": "By page",
        "scheme": "file",
        "only": "history",
        "readers": 2,
        "dev_percent": 9,
        "test_percent": 9,
    }
    form["scheme_file"] = SimpleUploadedFile("d.csv", path.read_bytes())
    assert (
        "marked as an identifier: name." in ams.browser(ams.lead).post("/new-study/", form, follow=True).text
    )

    given = {"dictionary": dictionary(), "only": ["history"]}
    carried = ams.api(ams.lead).post("/api/v1/schemes/from-redcap/", given, "json").json()
    assert carried["left_out"] == [{"field": "name", "cause": "it is marked as an identifier"}]
    for slug in ("by-command", "by-page"):
        assert [task.as_dict() for task in Study.objects.get(slug=slug).scheme.values()] == carried["tasks"]


def test_an_exported_dictionary_gives_the_same_questions(db):
    cast = Cast(scheme := read(dictionary()))
    exported = b"".join(cast.api(cast.lead).get(cast.api_url("export.redcap.zip")).streaming_content)
    assert by_key(read(exported, by_key(scheme), "own.redcap.zip")) == by_key(scheme)


@pytest.mark.parametrize(
    ("name", "carried"),
    [
        ("all-types/dictionary.csv", 11),
        ("all-types/dictionary-api.csv", 11),
        ("branching/dictionary.csv", 27),
        ("decimal-comma/dictionary.csv", 4),
    ],
)
def test_public_dictionaries_account_for_every_field(name, carried):
    content = corpus(f"formats/redcap-dictionaries/{name}").read_bytes()
    scheme = read(content)
    fields = [row[0] for row in csv.reader(io.StringIO(content.decode())) if row][1:]
    assert sorted([*by_key(scheme), *dict(scheme.left_out)]) == sorted(fields)
    assert len(scheme.tasks) == carried


def test_a_large_public_dictionary_is_refused_whole_and_taken_by_form():
    content = corpus("formats/redcap-dictionaries/large/dictionary.csv").read_bytes()
    with pytest.raises(Invalid, match="a study may have 50"):
        read(content)
    assert "gender" in by_key(read(content, ["demographic_information"]))


def test_carried_questions_show_when_the_public_records_say_so():
    folder = corpus("formats/redcap-dictionaries/branching")
    questions = {
        key: question_of(task) for key, task in by_key(read((folder / "dictionary.csv").read_bytes())).items()
    }
    shown = {}
    for row in csv.DictReader(io.StringIO((folder / "records.csv").read_text("utf-8"))):
        if target := re.search(r"Target field: (\w+)", row["row_purpose"]):
            hidden = ruled_out(questions, {"prereq_radio": row["prereq_radio"]})
            assert target[1] not in hidden
            shown[row["record_id"]] = "one_prereq_non_checkbox" not in hidden
    assert [record for record in shown if shown[record]] == ["5", "6"]
    assert [key for key, question in questions.items() if question.show_if] == ["one_prereq_non_checkbox"]
