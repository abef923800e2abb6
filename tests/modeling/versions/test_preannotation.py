import json

import pytest
from django.core.management import CommandError

from annotation.jobs.dispatch import dispatch_once
from annotation.models import Assignment, Batch, Report, Suggestion
from annotation.reading.queueing import queue_reports
from annotation.reading.suggestions import latest_for, unpack
from modeling.versions.jobs import preannotation
from modeling.versions.services import activate
from tests.harness.cast import command, locked


def suggested(report):
    suggestion = latest_for(report.text_versions.get(current=True).pk)
    return suggestion and unpack(suggestion)["ams"]


def test_a_new_report_gains_attention_and_evidence_with_no_further_action(lab):
    lab.train_nam()
    [(queued, _)], [(pooled, _)] = lab.notes(1, "train", queue=True), lab.notes(1, "test")
    lab.work()
    for report in (queued, pooled):
        suggestion, text = suggested(report), report.text_versions.get().text
        assert suggestion["source"] == "v1"
        assert [text[span["start"] : span["end"]] for span in suggestion["attention"]][:2] == ["Came", "with"]
        assert suggestion["evidence"]


def test_the_old_pool_waits_until_it_is_queued(lab):
    [(report, label)] = lab.notes(1, "train")
    lab.train()
    assert not Suggestion.objects.exists()
    batch = lab.study.batches.create(name="Draw", method=Batch.Method.CHOSEN, readers=2)
    with locked(lab.study):
        queue_reports(lab.study, batch, [report.pk])
    lab.work()
    assert suggested(report)["label"] == label


def test_retraining_renews_the_unread_queue_and_keeps_what_a_reader_was_shown(lab):
    lab.configure(suggestion_policy="all")
    lab.train()
    lab.notes(3, "train", queue=True)
    lab.work()
    read = lab.read(lab.ann).report
    lab.read(lab.bob)
    shown = lab.claim(lab.ann)
    second = lab.train()
    assert second.source.active
    assert suggested(read)["source"] == "v1"
    assert {suggested(report)["source"] for report in Report.objects.filter(state="reading")} == {"v2"}
    kept = Suggestion.objects.filter(source__name="v1").values_list("text_version__report", flat=True)
    assert set(kept) == {read.pk, shown.round.report_id}


def test_the_front_of_the_queue_comes_first_and_turns_cover_the_rest(lab, monkeypatch):
    first = lab.train()
    lab.notes(9, "train", queue=True)
    lab.train()
    monkeypatch.setattr(preannotation, "TURN", 4)
    activate(actor=lab.lead, study=lab.study, source=first.source)
    dispatch_once()
    seats = Assignment.objects.filter(seat=Assignment.objects.first().seat).order_by("position")
    assert [suggested(seat.round.report)["source"] for seat in seats] == ["v1"] * 2 + ["v2"] * 7
    pooled = lab.notes(9, "dev")
    lab.work()
    reports = [*(seat.round.report for seat in seats), *(report for report, _ in pooled)]
    assert {suggested(report)["source"] for report in reports} == {"v1"}


def test_predict_prepares_text_as_import_does_and_stores_nothing(new_lab, tmp_path):
    lab = new_lab(deidentify=True).fill()
    lab.train_nam()
    texts = ["Seen 03/04/2021, call 555-201-7788. Is confused.", "Confused", "Xyzzy plugh"]
    path = tmp_path / "new.csv"
    path.write_text("id;text\n" + "".join(f"r{n};{t}\n" for n, t in enumerate(texts)), encoding="utf-8-sig")
    before = Report.objects.count(), Suggestion.objects.count()

    lines = [json.loads(line) for line in command("predict", "ams", path, "--explain").splitlines()]
    plain = json.loads(command("predict", "ams", path, "--model-version", "v1").splitlines()[0])
    assert (Report.objects.count(), Suggestion.objects.count()) == before
    assert [line["id"] for line in lines] == ["r0", "r1", "r2"]
    assert all({"attention", "evidence"} <= line["suggestions"]["ams"].keys() for line in lines)
    assert plain["suggestions"]["ams"].keys() == {"source", "label", "probabilities"}
    [imported] = lab.add_reports(texts[:1])
    assert lines[0]["text"] == imported.text_versions.get().text
    assert "2021" not in lines[0]["text"]


def test_predict_names_what_is_missing(lab, tmp_path):
    with pytest.raises(CommandError, match="no model yet"):
        command("predict", "ams", tmp_path / "none.csv")
    lab.train()
    with pytest.raises(CommandError, match=r"no model version 7\. The latest is version 1"):
        command("predict", "ams", tmp_path / "none.csv", "--model-version", "7")
    with pytest.raises(CommandError, match=r"none\.csv"):
        command("predict", "ams", tmp_path / "none.csv")
