"""Each kind of question, from a reading to its final label and export."""

import csv
import io
import json
import math
import zipfile

import pytest

import deid
from annotation.agreement.queries import agreement
from annotation.batches.quality import create_quality_batch
from annotation.batches.queries import matches_with_finals
from annotation.core.errors import Conflict
from annotation.core.permissions import OPERATOR
from annotation.deid_review.corrections import mend
from annotation.deid_review.elsewhere import remove_everywhere
from annotation.formats.record import Record
from annotation.models import Answer, FinalLabel, Ruling
from annotation.reading.retiring import retire_all_answers
from annotation.studies.scheme_changes import update_scheme
from tests.harness.cast import Cast, command, locked, run_jobs, state
from tests.harness.chart_review import (
    NORMAL,
    SUBDURAL,
    disputes,
    exported,
    labels,
    read,
    rule,
    scheme,
    submit,
)


def change(cast, key, **settings):
    tasks = {name: task.as_dict() for name, task in cast.study.scheme.items()}
    tasks[key] = {**tasks.get(key, {"key": key, "title": key}), **settings}
    update_scheme(actor=OPERATOR, study=cast.study, tasks=list(tasks.values()))


def test_readers_agree_on_sets_in_any_order_numbers_within_tolerance_and_texts_in_any_case(cast):
    first = {**SUBDURAL, "sites": ["sah", "sdh"], "cause": "Fall  from height"}
    report = read(
        cast, first, {**SUBDURAL, "sites": ["sdh", "sah"], "shift": 8.0, "cause": "fall from HEIGHT"}
    )
    assert state(report) == "final"
    assert labels(cast, report) == {
        **SUBDURAL,
        "sites": ["sdh", "sah"],
        "shift": 7.5,
        "cause": "Fall from height",
    }


def test_a_question_that_does_not_apply_is_left_out_and_the_report_is_complete(cast):
    report = read(cast, NORMAL, NORMAL)
    assert (state(report), labels(cast, report)) == ("final", NORMAL)


@pytest.mark.parametrize(
    ("answers", "key"),
    [
        ({**NORMAL, "sites": []}, "sites"),
        ({**NORMAL, "depth": None}, "depth"),
        ({**NORMAL, "bleed": "1"}, "sites"),
        ({**NORMAL, "bleed": None}, "bleed"),
        ({**NORMAL, "bleed": 0}, "bleed"),
        ({**SUBDURAL, "sites": ["sah"]}, "depth"),
        ({**SUBDURAL, "sites": "sdh"}, "sites"),
        ({**SUBDURAL, "sites": ["sdh", "edh"]}, "sites"),
        ({**SUBDURAL, "shift": "7"}, "shift"),
        ({**SUBDURAL, "shift": True}, "shift"),
        ({**SUBDURAL, "shift": 41}, "shift"),
        ({**SUBDURAL, "cause": " "}, "cause"),
        ({**SUBDURAL, "cause": {"a": 1}}, "cause"),
    ],
)
def test_a_bad_answer_is_refused_by_name(cast, answers, key):
    cast.add_reports(1)
    reply = submit(cast, cast.ann, answers)
    assert (reply.status_code, reply.json()["field"]) == (400, f"answers.{key}")
    assert not Answer.objects.exists()


def test_numbers_beyond_the_tolerance_and_not_stated_are_disputes(cast):
    far, unstated = (read(cast, SUBDURAL, {**SUBDURAL, "shift": shift}) for shift in (8.5, None))
    assert [dispute["tasks"] for dispute in disputes(cast)] == [["shift"], ["shift"]]
    assert [each["answers"]["shift"] for each in disputes(cast)[1]["annotations"]] == [7, None]
    assert rule(cast, unstated, {"shift": None}).json()["answers"] == {"shift": None}
    assert labels(cast, unstated) == {**SUBDURAL, "shift": None}
    change(cast, "shift", tolerance=2)
    assert labels(cast, far)["shift"] == 7.75


def test_the_adjudicator_settles_what_follows_from_the_parent(cast):
    present, absent = (
        read(cast, NORMAL, {**SUBDURAL, **NORMAL, "bleed": "2"}),
        read(cast, SUBDURAL, {**NORMAL, "shift": 7, "cause": "fall"}),
    )
    assert disputes(cast)[0]["kinds"] == {"bleed": "disagreement", "sites": "follows", "depth": "follows"}
    assert rule(cast, present, {"bleed": "1"}).json()["field"] == "answers.sites"
    assert rule(cast, absent, {"bleed": "0", "sites": ["sdh"]}).status_code == 400
    assert rule(cast, present, {"bleed": "1", "sites": ["sah"]}).status_code == 200
    assert rule(cast, absent, {"bleed": "0"}).status_code == 200
    assert labels(cast, present) == {**NORMAL, "bleed": "1", "sites": ["sah"]}
    assert labels(cast, absent) == {"bleed": "0", "shift": 7, "cause": "Fall"}
    assert (state(present), state(absent), disputes(cast)) == ("final", "final", [])


@pytest.mark.parametrize(
    ("ruling", "kept"),
    [
        ({"bleed": "1"}, {"sites": ["sdh"], "depth": 9}),
        ({"bleed": "0"}, {}),
        ({"bleed": "1", "sites": ["sah"]}, {"sites": ["sah"]}),
    ],
)
def test_an_agreed_answer_waits_for_the_ruling_on_its_parent(cast, ruling, kept):
    report = read(cast, SUBDURAL, {**SUBDURAL, "bleed": "1"})
    assert disputes(cast)[0]["tasks"] == ["bleed"]
    assert labels(cast, report) == {"shift": 7, "cause": "Fall"}
    assert rule(cast, report, ruling).status_code == 200
    assert (state(report), labels(cast, report)) == ("final", {"shift": 7, "cause": "Fall", **ruling, **kept})


def test_a_ruling_may_not_answer_what_an_agreed_answer_rules_out(cast):
    possible = {**NORMAL, "bleed": "1", "sites": ["sah"]}
    report = read(cast, possible, {**possible, "bleed": "2"})
    refusal = rule(cast, report, {"bleed": "1", "depth": 5})
    assert (refusal.status_code, refusal.json()["field"]) == (400, "answers.depth")
    ruling = {"bleed": "1", "sites": ["sdh"], "depth": 5}
    assert rule(cast, report, ruling).status_code == 200
    assert labels(cast, report) == {**NORMAL, **ruling}


def test_a_majority_carries_what_follows_only_if_it_agrees_on_that_too(db):
    cast = Cast(scheme(), readers=3, consensus="majority")
    third = cast.join("cat", "annotator")
    for depth, tasks in ((9, []), (10, ["depth"])):
        read(cast, SUBDURAL, {**SUBDURAL, "depth": depth})
        submit(cast, third, NORMAL)
        assert [key for dispute in disputes(cast) for key in dispute["tasks"]] == tasks


def test_a_correction_takes_what_no_longer_applies_out_of_agreement(cast):
    report = read(cast, SUBDURAL, SUBDURAL)
    seat = report.annotations.get(annotator=cast.ann).assignment_id
    reply = cast.api(cast.ann).post(
        cast.api_url(f"assignments/{seat}/correct/"), {"answers": NORMAL}, format="json"
    )
    assert reply.json()["answers"] == NORMAL
    sites = agreement(cast.study)["tasks"]["sites"]
    assert (sites["n"], sites["left_out"]["single_reads"], sites["left_out"]["not_applicable"]) == (0, 0, 1)


def test_a_new_conditional_task_is_asked_only_where_it_applies(cast):
    normal, bleed = read(cast, NORMAL, NORMAL), read(cast, SUBDURAL, SUBDURAL)
    disputed = read(cast, SUBDURAL, {**SUBDURAL, "bleed": "1"})
    [half_read] = cast.add_reports(1)
    submit(cast, cast.ann, SUBDURAL)
    change(cast, "age", kind="number", show_if={"task": "bleed", "labels": ["2"]})
    assert (state(normal), state(bleed)) == ("final", "reading")
    assert [(each["report"]["id"], each["tasks"]) for each in disputes(cast)] == [
        (disputed.public_id, ["bleed", "age"])
    ]
    for reader in (cast.ann, cast.bob, cast.ann):
        while seat := cast.claim(reader):
            assert submit(cast, reader, {"age": 3} if seat.tasks == ["age"] else SUBDURAL).status_code == 200
    assert labels(cast, bleed) == labels(cast, half_read) == {**SUBDURAL, "age": 3}
    assert "age" not in labels(cast, normal)


def test_reading_a_parent_again_reads_what_follows_too(cast):
    report = read(cast, NORMAL, NORMAL)
    with locked(cast.study):
        retire_all_answers(OPERATOR, cast.study, ["bleed"], Answer.Retired.REREAD)
    again = {"bleed": "2", "sites": ["sdh"], "depth": 4}
    for reader in (cast.ann, cast.bob):
        assert submit(cast, reader, again).status_code == 200
    assert labels(cast, report) == {**NORMAL, **again}


def test_a_scheme_keeps_what_its_answers_rest_on(cast):
    read(cast, SUBDURAL, SUBDURAL)
    for key, settings, cause in (
        ("cause", {"kind": "number"}, "its kind must stay"),
        ("shift", {"unit": "cm"}, "its unit must stay"),
        ("sites", {"show_if": None}, "the condition"),
        ("sites", {"labels": [{"code": "sdh", "name": "S"}]}, None),
    ):
        if cause is None:
            change(cast, key, **settings)
        else:
            with pytest.raises(Conflict, match=cause):
                change(cast, key, **settings)
    assert list(cast.study.scheme["sites"].names) == ["sdh"]


def test_gold_allows_the_tolerance(cast):
    [report] = cast.add_reports(1, queue=False)
    cast.import_labels(report, **SUBDURAL)
    batch = create_quality_batch(actor=OPERATOR, study=cast.study, kind="gold", size=1)
    submit(cast, cast.ann, {**SUBDURAL, "shift": 8, "depth": 10, "cause": "FALL"})
    assert matches_with_finals(batch) == [("ann", 5, 4)]
    gold = {
        key: task["readers"][0]["gold"]["percent_agreement"]["value"]
        for key, task in agreement(cast.study)["tasks"].items()
    }
    assert gold == {"bleed": 1, "sites": 1, "depth": 0, "shift": 1, "cause": 1}


@pytest.mark.parametrize("mode", ["tags", "surrogates"])
def test_a_typed_answer_loses_its_identifiers(db, mode):
    cast = Cast(scheme(), deid_options={"mode": mode})
    text = Record("A7712345", "Patient name: Zorbo Quillfeather\nFall. Foley catheter.")
    answers = {**NORMAL, "cause": "quillfeather fell, A7712345, call 617-555-0134; Foley"}
    report = read(cast, answers, {**NORMAL, "cause": "Other"}, text)
    cleaned = "[PATIENT] fell, [ID], call [PHONE]; Foley"
    assert disputes(cast)[0]["annotations"][0]["answers"]["cause"] == cleaned
    assert rule(cast, report, {"cause": answers["cause"]}).json()["answers"] == {"cause": cleaned}
    assert labels(cast, report)["cause"] == cleaned


def test_a_mend_reaches_typed_answers(cast):
    text = "Struck by the blorfle machine."
    report = read(cast, {**NORMAL, "cause": "Blorfle machine"}, {**NORMAL, "cause": "a blorfle"}, text)
    rule(cast, report, {"cause": "blorfle injury"})
    start = text.index("blorfle")
    mend(
        actor=cast.lead,
        study=cast.study,
        report=report,
        spans=[deid.Span(start, start + 7, "OTHER")],
        text_version=1,
    )
    assert labels(cast, report)["cause"] == "[OTHER] injury"
    assert not any(
        model.objects.filter(label__icontains="blorfle").exists() for model in (Answer, Ruling, FinalLabel)
    )


def test_a_typed_answer_loses_what_identifies_the_patient_in_their_other_reports(cast):
    text = "Struck by the blorfle machine."
    [first] = cast.add_reports(
        [Record("a", text, "p1", identifiers=(("NAME", "Quillfeather"),))], queue=False
    )
    answers = {**NORMAL, "cause": "blorfle machine fell on quillfeather"}
    report = read(cast, answers, answers, Record("b", "Stable.", "p1"))
    assert labels(cast, report)["cause"] == "blorfle machine fell on [NAME]"
    api = cast.api(cast.lead)
    api.post(cast.api_url("releases/"), {"name": "v1", "text_answers": True}, format="json")
    run_jobs()
    spans = [deid.Span(text.index("blorfle"), text.index(" machine"), "OTHER")]
    mend(actor=cast.lead, study=cast.study, report=first, spans=spans, text_version=1)
    assert labels(cast, report)["cause"] == "[OTHER] machine fell on [NAME]"
    assert cast.study.releases.get().withdrawn_at


def test_a_listed_term_leaves_typed_answers_though_no_text_holds_it(cast):
    report = read(cast, *[{**NORMAL, "cause": "hit by a blorfle"}] * 2)
    for term in ("blorfle", "other"):
        remove_everywhere(actor=cast.lead, study=cast.study, terms=[term])
        run_jobs()
        assert labels(cast, report)["cause"] == "hit by a [OTHER]"
    assert not Answer.objects.filter(label__contains="blorfle").exists()


def test_exports_give_each_kind_its_form_and_typed_answers_only_when_asked(cast, tmp_path):
    import pyarrow.parquet

    both = {**SUBDURAL, "sites": ["sdh", "sah"], "shift": None, "cause": "=Fall"}
    for answers in (both, NORMAL):
        read(cast, answers, answers)
    assert "Fall" not in json.dumps(exported(cast))
    assert [line["labels"] for line in exported(cast, "text_answers=true")] == [both, NORMAL]
    assert [line["labels"]["bleed"] for line in exported(cast, "label=sites=Subarachnoid")] == ["2"]

    rows = list(csv.DictReader(io.StringIO(command("export", "own", "--format", "csv", "--text-answers"))))
    assert [[row[key] for key in ("sites", "depth", "shift", "cause")] for row in rows] == [
        ["sdh|sah", "9", "not stated", "'=Fall"],
        ["", "", "0", "not stated"],
    ]
    command("export", "own", "--output", tmp_path / "own.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "own.parquet").to_pydict()
    assert (table["depth"], math.isnan(table["shift"][0]), "cause" in table) == ([9, None], True, False)


def test_a_release_carries_the_scheme_and_counts_each_tick(cast):
    read(cast, SUBDURAL, SUBDURAL)
    api = cast.api(cast.lead)
    assert api.post(cast.api_url("releases/"), {"name": "v1"}, format="json").status_code < 300
    run_jobs()
    release = cast.study.releases.get()
    with zipfile.ZipFile(
        io.BytesIO(b"".join(api.get(cast.api_url("releases/v1/download/")).streaming_content))
    ) as archive:
        files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    assert scheme(files["scheme.toml"]).tasks == scheme().tasks
    assert list(release.counts["labels"]["sites"].values()) == [{"sdh": 1}]
    assert not any(b"Fall" in content for content in files.values())
    assert "typed answers to “Stated cause” are left out" in release.card


def test_pages_show_answers_in_words(cast):
    report = read(cast, SUBDURAL, {**SUBDURAL, "cause": "<b>Fall</b>"})
    for user, path in (
        (cast.lead, f"reports/{report.public_id}/"),
        (cast.lead, "reports/?label=sites:sdh"),
        (cast.bob, "read/history/"),
        (cast.judge, f"disputes/{report.public_id}/"),
    ):
        page = cast.browser(user).get(cast.url(path)).text
        assert ("7 mm" in page, "Subdural" in page, "<b>Fall" in page) == (True, True, False), path
