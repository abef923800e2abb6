import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import schemes
from annotation.models import Study
from tests.harness.cast import Cast


def question(title, *names, **settings):
    return {"key": "", "title": title, "labels": [{"code": "", "name": name} for name in names], **settings}


def opened(cast):
    return cast.browser(cast.lead).get(cast.url("scheme/")).context


def save(cast, draft, page="scheme/", **fields):
    reply = cast.browser(cast.lead).post(cast.url(page), {"draft": json.dumps(draft), **fields})
    cast.study = Study.objects.get(pk=cast.study.pk)
    return reply


@pytest.fixture
def own(db):
    return Cast(schemes.Scheme([schemes.PLACEHOLDER]))


def test_keys_and_codes_are_made_from_the_words(own):
    assert opened(own)["script_data"]["draft"] == []
    draft = [
        question("Did the patient fall?", "Yes", "", "No", "Unclear"),
        question("Where?", "At home", "在家", kind="multiple", show_if={"task": 0, "labels": [0, 3]}),
        question("Text", "Shift < 5 mm", "GCS = 15", ordinal=True),
        question("24-hour urine output, as charted by the ward", "x", kind="number", unit="ml", ordinal=True),
        question("Where", kind="text", unit="ml"),
    ]
    assert save(own, draft).status_code == 302
    scheme = own.study.scheme
    assert {key: task.names for key, task in scheme.items()} == {
        "did_the_patient_fall": {"1": "Yes", "0": "No", "2": "Unclear"},
        "where": {"at_home": "At home", "option": "在家"},
        "text_2": {"0": "Shift < 5 mm", "1": "GCS = 15"},
        "question_24_hour_urine": {},
        "where_2": {},
    }
    assert scheme["where"].settings["show_if"] == {"task": "did_the_patient_fall", "labels": ["1", "2"]}
    before = [task.as_dict() for task in scheme.values()]
    assert save(own, opened(own)["script_data"]["draft"]).status_code == 302
    assert [task.as_dict() for task in own.study.scheme.values()] == before


def test_rewording_keeps_codes_and_a_new_answer_never_inherits_an_old_ones(ams):
    ams.add_reports()
    ams.read(ams.ann, ams="1")
    [task] = opened(ams)["script_data"]["draft"]
    task["title"], task["labels"][1]["name"] = "Confused?", "Confused"
    save(ams, [task])
    assert ams.study.scheme["ams"].names["1"] == "Confused"
    task["labels"][1] = {"code": "", "name": "Asleep"}
    refused = save(ams, [task])
    assert "“Confused” of “Confused?” is in use" in refused.text
    assert refused.context["script_data"]["draft"] == [task]


def test_a_change_made_elsewhere_is_not_overwritten_unawares(ams):
    stale = opened(ams)
    draft = stale["script_data"]["draft"]
    save(ams, [*draft, question("Fall", "No", "Yes")])
    warned = save(ams, draft, version=stale["version"])
    assert ("changed elsewhere" in warned.text, len(ams.study.scheme)) == (True, 2)
    assert save(ams, draft, version=warned.context["version"]).status_code == 302


def test_the_preview_shows_what_is_finished_and_says_what_is_not(own):
    draft = [question("<i>Fall</i>", "No", "Yes"), question("Cause", "Trip")]
    page = save(own, draft, "scheme/preview/").text
    assert "<legend>&lt;i&gt;Fall&lt;/i&gt;</legend>" in page
    assert "Question 2 needs 2 to 50 answers." in page
    assert list(own.study.scheme) == ["finding"]


def test_a_file_adds_its_questions_without_saving(ams):
    file = SimpleUploadedFile(
        "d.csv",
        b"field_name,form_name,field_type,field_label,select_choices_or_calculations,branching_logic\n"
        b"fall,f,yesno,Fall,,\nhurt,f,yesno,Hurt,,[fall]=1\nscan,f,file,Scan,,\n",
    )
    page = save(ams, opened(ams)["script_data"]["draft"], add="", file=file)
    assert "Left out, as it is a file or a signature: scan." in page.text
    assert list(ams.study.scheme) == ["ams"]
    save(ams, page.context["script_data"]["draft"])
    assert ams.study.scheme["hurt"].settings == {"show_if": {"task": "fall", "labels": ["1"]}}


@pytest.mark.parametrize(
    "draft",
    [
        {},
        [1],
        [{"key": ""}],
        [question("\ud800")],
        [question("A", kind=[])],
        [question("A", show_if={"task": 3})],
    ],
    ids=range(6),
)
def test_a_damaged_draft_is_refused(own, draft):
    assert save(own, draft).status_code == 400
