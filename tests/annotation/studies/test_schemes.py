import pytest

from annotation import schemes
from annotation.core.errors import Conflict, Invalid
from annotation.reading.answers import independent_answers
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import finals, state

FILE = """[[tasks]]
key = "oedema"
title = "Œdème"
labels = [{ code = 0, name = "Absent" }, { code = "1", name = "Présent" }]
"""
FALL = {"key": "fall", "title": "Fall", "labels": [{"code": "n", "name": "No"}, {"code": "y", "name": "Yes"}]}


def tasks_of(cast):
    return cast.api(cast.ann).get(cast.api_url("scheme/")).json()["tasks"]


def update(cast, tasks):
    update_scheme(actor=cast.lead, study=cast.study, tasks=tasks)


def test_the_built_in_schemes():
    def codes(name):
        return {t["key"]: [label["code"] for label in t["labels"]] for t in schemes.built_in(name).tasks}

    keys = ["severity", "bleed", "mass_effect", "stroke", "hydrocephalus"]
    assert codes("head-ct") == {key: ["0", "1", "2"] for key in keys}
    assert codes("ams") == {"ams": ["0", "1"]}
    assert list(schemes.built_in("head-ct").task_guidelines) == keys


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_scheme_file_as_editors_save_it(encoding, line_end):
    [task] = schemes.from_file("s.toml", FILE.replace("\n", line_end).encode(encoding)).tasks
    assert task == {
        "key": "oedema",
        "title": "Œdème",
        "ordinal": False,
        "labels": [{"code": "0", "name": "Absent"}, {"code": "1", "name": "Présent"}],
    }


def with_phrases(phrases):
    return FILE.replace('"Présent" }', f'"Présent", phrases = {phrases} }}').encode()


def test_a_label_keeps_its_phrases_tidied():
    [task] = schemes.from_file("s.toml", with_phrases('[" oedema* ", "brain  swelling", "oedema*"]')).tasks
    assert [label.get("phrases") for label in task["labels"]] == [None, ["oedema*", "brain swelling"]]
    assert schemes.from_file("s.toml", with_phrases("[]")) == schemes.from_file("s.toml", FILE.encode())


@pytest.mark.parametrize(
    ("phrases", "cause"),
    [
        ('"oedema"', "as a list of texts"),
        ("[1]", "as a list of texts"),
        ('[" "]', "needs a letter or a digit"),
        ('["*itis"]', "only at the end of a word"),
        ('["oedema.*"]', "only at the end of a word"),
        ('["(a+)+$"]', "not plain words"),
        ('["a\\u0000"]', "not plain words"),
        (f'["{"a" * 101}"]', "at most 12 words and 100 characters"),
        (str(["a"] * 1001), "more than 1,000 phrases"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_phrase_is_refused_with_its_label(phrases, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        schemes.from_file("s.toml", with_phrases(phrases))
    assert "Présent" in str(refusal.value)


def test_a_title_in_another_script_is_not_taken_for_cp1252():
    content = FILE.replace("Œdème", "痕燎化筋" * 4).replace("é", "e").encode()
    assert schemes.from_file("s.toml", content).tasks[0]["title"] == "痕燎化筋" * 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "needs 1 to 50 questions"),
        ("[[tasks]\n", "not valid TOML.*line 1"),
        (FILE * 2, "Two questions have the key “oedema”"),
        (FILE.replace("oedema", "text"), "name of a column"),
        (FILE.replace("oedema", "round-kind"), "name of a column"),
        (FILE + FILE.replace("oedema", "o_edema"), "Two questions have the key “oedema”"),
        (FILE.replace("oedema", "two words"), "Question 1 needs a key"),
        (FILE.replace('"1"', '"0"'), "two labels called “0”"),
        (FILE.replace("title", "titel"), "unknown setting “titel”"),
        (FILE + 'ordinal = "yes"', "true or false"),
    ],
)
def test_a_faulty_scheme_file_is_named_with_the_cause(content, cause):
    with pytest.raises(Invalid, match=f"s.toml.*{cause}"):
        schemes.from_file("s.toml", content.encode())


def test_a_label_in_use_can_be_reworded_but_not_lost(cast):
    cast.add_reports()
    cast.read(cast.ann, bleed="2")
    tasks = tasks_of(cast)
    tasks[1]["labels"] = [{"code": "0", "name": "None"}, {"code": "2", "name": "Worse"}]
    update(cast, tasks)
    assert cast.study.scheme["bleed"].names == {"0": "None", "2": "Worse"}

    tasks[1]["labels"][1]["code"] = "3"
    with pytest.raises(Conflict, match="“Worse” of “Acute intracranial bleed” is in use"):
        update(cast, tasks)
    with pytest.raises(Conflict, match="cannot be removed"):
        update(cast, tasks[2:])


def test_a_new_task_reopens_reading_for_that_task_alone(ams):
    [read] = ams.add_reports()
    ams.read(ams.ann, ams="1")
    ams.read(ams.bob, ams="1")
    ams.join("ann", "analyst")
    ams.browser(ams.ann).get(ams.url(f"reports/{read.public_id}/"))
    [unread] = ams.add_reports()
    [pooled] = ams.add_reports(queue=False)

    update(ams, [*tasks_of(ams), FALL])

    assert (state(read), finals(read)) == ("reading", {"ams": ("1", "agreed")})
    for reader in (ams.ann, ams.bob):
        asked = {(a := ams.read(reader, fall="y")).report: a.assignment.tasks for _ in range(2)}
        assert asked == {read: ["fall"], unread: ["ams", "fall"]}
    assert finals(read) == {"ams": ("1", "agreed"), "fall": ("y", "agreed")}
    assert independent_answers(ams.study).filter(task__key="fall").count() == 4
    assert state(pooled) == "pool"


def test_a_task_without_answers_can_be_swapped_for_another_while_reports_are_queued(ams):
    [report] = ams.add_reports()
    ams.claim(ams.ann)
    update(ams, [FALL])
    assert [ams.read(reader).assignment.tasks for reader in (ams.ann, ams.bob)] == [["fall"], ["fall"]]
    assert finals(report) == {"fall": ("n", "agreed")}


def test_removing_a_task_ends_the_holds_that_asked_nothing_else(ams):
    [report] = ams.add_reports()
    ams.read(ams.ann)
    ams.read(ams.bob)
    before = tasks_of(ams)
    update(ams, [*before, FALL])
    ams.claim(ams.ann)
    update(ams, before)
    assert (ams.claim(ams.ann), state(report)) == (None, "final")


def test_the_new_study_page_shows_every_field_of_its_form(ams):
    page = ams.browser(ams.administrator()).get("/new-study/")
    assert [name for name in page.context["form"].fields if f'name="{name}"' not in page.text] == []
