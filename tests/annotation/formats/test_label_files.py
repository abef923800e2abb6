import json
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats.answers import Answers, TaskLabels
from annotation.formats.errors import FormatError
from annotation.formats.label_choices import LabelChoices
from annotation.formats.labels import LabelFile
from annotation.formats.predictions import PredictionFile
from annotation.formats.sources import Source
from annotation.formats.study_facts import StudyFacts
from tests.annotation.formats.test_tables import as_xlsx
from tests.harness.corpora import corpus

TASKS = [
    TaskLabels("bleed", "Acute bleed?", {"0": "None", "1": "Old", "2": "New or worse"}),
    TaskLabels("stroke", "Stroke", {"0": "No", "1": "Yes"}),
]


def study_of(tasks=TASKS):
    """A study that has a report under every id of digits."""
    return StudyFacts(tasks, lambda ids: {id_: int(id_) for id_ in ids if id_.isdigit()})


def labels(content, name="a.csv", tasks=TASKS, chosen_id=""):
    with ExitStack() as stack:
        source = Source.from_bytes(name, content.encode()) if isinstance(content, str) else content
        file = LabelFile(source, study_of(tasks), stack, LabelChoices(id=chosen_id))
        file.check()
        return [(a.report, a.annotator, a.codes) if isinstance(a, Answers) else a.reason for a in file]


def test_a_label_is_its_code_or_name_and_a_blank_is_no_answer():
    assert labels(
        "Labels\n\nID;Annotator;Bleed;stroke\n007;ann;new OR worse;\n007;Final;none;1.0\n8;;;NA\n"
    ) == [
        ("007", "ann", {"bleed": "2"}),
        ("007", "", {"bleed": "0", "stroke": "1"}),
        "it has no answers",
    ]


def test_redcap_double_data_entry_with_label_headers():
    content = "Study No,Acute bleed?,Complete?,Complete?\n12--1,Old,x,x\n12--2,None (0),x,x\n12,1,x,x\n"
    assert labels(content) == [
        ("12", "redcap-1", {"bleed": "1"}),
        ("12", "redcap-2", {"bleed": "0"}),
        ("12", "", {"bleed": "1"}),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "id,bleed\n1,0\n2,SECRET\n",
            "a.csv, row 3: it has an unknown label for “Acute bleed?”; the labels are 0 (None)",
        ),
        ("id,bleed\n1,0\n1,2\n", "row 3: row 2 has another final label"),
        ("id,bleed\n,0\n", "row 2: its id is empty"),
        (
            "id,blood\n1,0\n",
            "a question: “Acute bleed?” (bleed), “Stroke” (stroke); its columns are id, blood",
        ),
        ("bleed,stroke\n1,0\n", 'no column "id"'),
        ("id,Stroke,Stroke\n1,0,1\n", 'two columns are named "Stroke"'),
    ],
)
def test_a_bad_label_file_is_refused_whole(content, message):
    with pytest.raises(FormatError) as refusal:
        labels(content)
    assert message in str(refusal.value)
    assert "SECRET" not in str(refusal.value)


def choice(name, label):
    return [{"from_name": name, "value": {"choices": [label]}}]


LABEL_STUDIO = [
    {
        "id": 99,
        "data": {"id": 7, "text": "a"},
        "annotations": [
            {"completed_by": 3, "result": choice("bleed", "Old"), "parent_prediction": 5, "lead_time": 7.5},
            {"completed_by": {"id": 4, "email": "b@example.org"}, "result": choice("Stroke", "No")},
            {"completed_by": 5, "result": choice("bleed", "Old"), "was_cancelled": True},
        ],
    }
]


def test_label_studio_keeps_who_said_what():
    content = json.dumps(LABEL_STUDIO)
    assert labels(content, "a.json") == [
        "a reader skipped this report",
        ("7", "label-studio-3", {"bleed": "1"}),
        ("7", "b@example.org", {"stroke": "0"}),
    ]
    _, assisted, blind = LabelFile(Source.from_bytes("a.json", content.encode()), study_of(), ExitStack())
    assert (assisted.assisted, assisted.seconds, blind.assisted) == (True, 7.5, False)


def test_label_studios_own_task_number_is_used_only_when_asked_for():
    content = json.dumps([{**LABEL_STUDIO[0], "data": {}}])
    with pytest.raises(FormatError, match="--id"):
        labels(content, "a.json")
    assert labels(content, "a.json", chosen_id="id")[1][0] == "99"


def test_public_label_studio_exports_hold_no_choice_about_a_whole_report():
    for path in corpus("formats").glob("label-studio-*/**/*.json"):
        rows = labels(path, tasks=[TaskLabels("infection", "", {"s": "Suspected"})], chosen_id="id")
        assert rows
        assert all(isinstance(row, str) for row in rows)


def test_a_public_redcap_export():
    rows = labels(
        corpus("formats/redcap/longitudinal/data.csv"), tasks=[TaskLabels("sex", "", {"0": "F", "1": "M"})]
    )
    assert rows[:2] == [("100", "", {"sex": "1"}), "it has no answers"]


def predictions(name, content, tasks=TASKS):
    rows = PredictionFile(Source.from_bytes(name, content.encode()), study_of(tasks), ExitStack())
    return [getattr(row, "reason", None) or (row.report, row.labels, row.probabilities) for row in rows]


def test_predictions_with_and_without_probabilities():
    rows = predictions(
        "a.csv", "id,stroke,stroke_p_0,stroke_p_1\n1,yes,0.25,0.75\n2,No,,\n3,unsure,,\n4,1,0.9,0.9\n"
    )
    assert rows[:2] == [
        ("1", {"stroke": "1"}, {"stroke": {"0": 0.25, "1": 0.75}}),
        ("2", {"stroke": "0"}, {}),
    ]
    assert "unknown label" in rows[2]
    assert "do not add up to 1" in rows[3]
    line = {"id": "1", "suggestions": {"stroke": {"label": "1", "probabilities": {"0": 0.25, "1": 0.75}}}}
    assert predictions("a.jsonl", json.dumps(line)) == rows[:1]


def test_predictions_are_found_behind_a_cover_sheet_and_a_missing_task_is_noted():
    workbook = as_xlsx([["Read me"]], [["id", "stroke"], ["7", "Yes"]])
    with ExitStack() as stack:
        file = PredictionFile(Source.from_bytes("a.xlsx", workbook), study_of(), stack)
        assert [(row.report, row.labels) for row in file] == [("7", {"stroke": "1"})]
    assert file.understood.notes[0].startswith("a.xlsx, sheet 1 was left out")
    assert file.understood.notes[1] == "a.xlsx, sheet 2 has no column for “Acute bleed?” (bleed)."


def test_codes_that_differ_only_in_a_sign_do_not_share_a_probability():
    tasks = [TaskLabels("trend", "Trend", {"-1": "Better", "1": "Worse"})]
    with pytest.raises(FormatError, match="differ only in punctuation"):
        predictions("a.csv", "id,trend,trend_p_-1,trend_p_1\n7,1,0.49,0.51\n", tasks)
    assert predictions("a.csv", "id,trend,trend_p_better,trend_p_worse\n7,1,0.25,0.75\n", tasks) == [
        ("7", {"trend": "1"}, {"trend": {"-1": 0.25, "1": 0.75}})
    ]


keys = st.sampled_from(
    ["id", "data", "result", "value", "choices", "completed_by", "labels", "answers", "bleed"]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(keys, values, max_size=2), st.dictionaries(keys, values, max_size=2))
def test_json_of_the_wrong_shape_gives_only_our_own_error(task, annotation):
    sound = LABEL_STUDIO[0]
    content = json.dumps([{**sound, **task, "annotations": [{**sound["annotations"][0], **annotation}]}])
    with suppress(FormatError):
        assert labels(content, "a.json")
