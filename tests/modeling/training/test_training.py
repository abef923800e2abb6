import json
import subprocess
import sys

import pytest
from django.core.management import CommandError

from annotation.core.errors import Conflict
from annotation.core.permissions import OPERATOR
from annotation.formats.sources import Source
from annotation.importing import labels as label_imports
from annotation.jobs import running
from annotation.models import Job
from modeling.core.wording import named_among
from modeling.management import base
from modeling.ml.embeddings import Embeddings
from modeling.models import Workbench
from modeling.rules.services import set_rules
from modeling.training import jobs
from modeling.training.services import request_training
from modeling.versions.queries import active_version, load
from tests.harness.cast import Cast, command
from tests.harness.chart_review import scheme


def test_the_command_trains_and_prints_scores_beside_the_svm(lab):
    result = json.loads(command("train", "ams", "--model", "linear", "--json"))
    task = result["tasks"]["ams"]
    assert (result["version"], result["active"], task["model"]) == (1, True, "linear")
    assert task["dev"] == {"n": 20, "accuracy": 1.0, "macro_f1": 1.0, "f1": {"0": 1.0, "1": 1.0}}
    assert task["baselines"]["svm"]["accuracy"] == 1.0
    assert task["baselines"]["majority"]["accuracy"] == 0.5
    assert "test" not in task
    assert lab.study.looks.count() == 0


def test_test_scores_come_only_when_asked_for_and_each_look_is_counted(lab):
    result = json.loads(command("train", "ams", "--model", "svm", "--test", "--json"))
    assert result["tasks"]["ams"]["test"]["n"] == 8
    assert "svm (served)  test" in command("train", "ams", "--model", "svm", "--test")
    assert lab.study.looks.count() == 2


def test_test_reports_reach_no_vocabulary_embedding_or_selection(lab):
    lab.notes(4, "train", "Okapi.")
    first = lab.train_nam()
    learnt = Embeddings.from_bytes(Workbench.of(lab.study).embeddings.read())
    for words in (load(first).words, learnt.words):
        assert "okapi" in words
        assert "zebra" not in words
    assert not {report.pk for report in lab.test_reports} & set(first.labelled_reports)

    lab.label(30, "test", "Zebra and okapi.", relabel=lambda label: "1")
    Workbench.objects.update(embeddings="")
    second = lab.train_nam()
    assert second.summary == first.summary
    texts = ["Is confused, zebra.", "Okapi is alert."]
    assert (load(second).probabilities(texts)["ams"] == load(first).probabilities(texts)["ams"]).all()


def test_hidden_and_excluded_reports_are_not_learnt_from(lab):
    for word, flag in (("Leak.", "hidden"), ("Junk.", "excluded")):
        reports = lab.label(4, "train", word)
        lab.study.reports.filter(pk__in=[report.pk for report in reports]).update(**{flag: True})
    version = lab.train()
    assert not {"leak", "junk"} & set(load(version).words)
    assert version.summary["train_reports"] == 24


def test_too_few_labels_gets_a_sentence_with_the_number_needed(new_lab):
    lab = new_lab()
    lab.label(4, "train")
    with pytest.raises(CommandError, match=r"\b10\b"):
        command("train", "ams")
    with pytest.raises(Conflict, match=r"\b10\b"):
        request_training(actor=lab.lead, study=lab.study)
    assert not lab.study.jobs.exists()


def test_it_retrains_after_every_n_labels_with_the_active_versions_settings(lab):
    lab.train(model="linear", seed=3)
    lab.configure(retrain_every=5)
    lab.label(4, "train")
    assert not lab.study.jobs.filter(state=Job.State.QUEUED, queue=Job.Queue.TRAINING).exists()
    lab.label(1, "train")
    lab.label(5, "train")
    assert lab.study.jobs.filter(state=Job.State.QUEUED, queue=Job.Queue.TRAINING).count() == 1
    lab.work()
    version = active_version(lab.study)
    settings = version.summary["settings"]
    assert (version.number, version.origin, settings["model"], settings["seed"]) == (
        2,
        "automatic",
        "linear",
        3,
    )


def test_an_import_of_several_chunks_is_followed_by_one_retraining(lab, monkeypatch):
    monkeypatch.setattr(label_imports, "CHUNK_ROWS", 5)
    lab.train(model="linear")
    lab.configure(retrain_every=5)
    rows = "".join(f"{report.public_id},{label}\n" for report, label in lab.notes(12, "train"))
    file = Source.from_bytes("labels.csv", f"id,ams\n{rows}".encode())
    # A worker is free after every chunk.
    label_imports.import_labels(actor=OPERATOR, study=lab.study, file=file, progress=lambda *_: lab.work())
    lab.work()
    assert lab.study.jobs.filter(title="Retraining").count() == 1
    assert len(active_version(lab.study).labelled_reports) == 24 + 20 + 12


def test_labels_that_arrive_while_a_training_starts_up_are_not_trained_on_twice(lab, monkeypatch):
    lab.train(model="linear")
    lab.configure(retrain_every=5)
    train_version, late = jobs.train_version, [5]

    def start_slowly(run):
        if late:
            lab.label(late.pop(), "train")
        return train_version(run)

    monkeypatch.setattr(jobs, "train_version", start_slowly)
    lab.label(5, "train")
    lab.work()
    assert lab.study.model_versions.filter(origin="automatic").count() == 1


def test_a_failed_training_names_its_question_by_title(lab):
    set_rules(actor=lab.lead, study=lab.study, lists={"ams": {}})
    job = lab.finish(request_training(actor=lab.lead, study=lab.study, choices={"model": "keywords"}))
    assert job.error.startswith(f"“{lab.study.scheme['ams'].title}” has no list of")


def test_a_failed_training_is_shown_though_it_cancelled_a_later_retraining(lab):
    lab.configure(retrain_every=5)
    set_rules(actor=lab.lead, study=lab.study, lists={"ams": {}})
    request_training(actor=lab.lead, study=lab.study, choices={"model": "keywords"})
    lab.label(5, "train")
    lab.work()
    assert lab.study.jobs.get(title="Retraining").state == Job.State.CANCELLED
    assert "Training failed." in lab.browser(lab.lead).get(lab.url("models/")).text


def test_a_refusal_is_reworded_only_for_a_question_that_the_study_has(lab):
    said = [named_among(f"For question {key}, it differs.", lab.study.targets) for key in ("ams", "bleed")]
    assert said == ["For question “Altered mental status”, it differs.", "For question bleed, it differs."]


def test_a_refusal_about_several_questions_gives_each_its_own_title_and_label(db):
    targets = Cast(scheme()).study.targets
    said = "Question bleed has only the label 1. Question sites.sdh has only the label 1."
    assert named_among(said, targets) == (
        "“Bleed” has only the label “Possible”. “Where is the blood: Subdural” has only the label “Yes”."
    )


def test_retraining_too_early_is_no_failure(new_lab):
    lab = new_lab(retrain_every=2)
    lab.label(4, "train")
    job = lab.finish(lab.study.jobs.get())
    assert job.state == Job.State.DONE
    assert "10" in job.result["waiting"]


def test_with_redis_the_command_waits_for_a_worker_and_says_that_there_is_none(lab, settings, monkeypatch):
    settings.REDIS_URL = "set, though the command never connects"
    monkeypatch.setattr(base, "EXPLAIN_WAIT_AFTER_SECONDS", 0)
    notes = []

    def start_a_worker_when_told(self, message):
        notes.append(message)
        running.run(lab.study.jobs.earliest("pk").pk)

    monkeypatch.setattr(base.JobCommand, "note", start_a_worker_when_told)
    assert json.loads(command("train", "ams", "--model", "svm", "--json"))["version"] == 1
    assert notes[0].startswith("No worker has taken the job. Start one with `overread worker`")


def test_web_processes_start_without_the_learning_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("OVERREAD_HOME", str(tmp_path))
    script = (
        "import sys, django; django.setup(); import config.urls;"
        "print([name for name in ('torch', 'gensim', 'sklearn') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
