import csv
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.jobs import running
from annotation.jobs.dispatch import dispatch_once
from annotation.models import Job, Original
from modeling.experiments import jobs
from modeling.experiments.queries import experiment_status
from modeling.experiments.services import cancel_experiment, start_experiment
from tests.harness.cast import command

KEYWORDS = {"models": ["keywords"], "repeats": 5}


def start(lab, options=KEYWORDS):
    return start_experiment(actor=lab.lead, study=lab.study, name="obeid", options=options)


@pytest.fixture
def cells_run(monkeypatch):
    seen, run_cell = [], jobs.run_cell

    def watched(cell, data, progress):
        seen.append((cell, data))
        return run_cell(cell, data, progress)

    monkeypatch.setattr(jobs, "run_cell", watched)
    return seen


def test_obeid_compares_originals_under_audit_and_saves_no_model(new_lab, cells_run, tmp_path):
    lab = new_lab(deidentify=True)
    lab.label(24, "train", "Call 555-201-7788.")
    lab.label(6, "test", "Call 555-201-7788.")
    options = ["--set", "models=obeid-bayes", "--set", "repeats=1", "--output", tmp_path / "out", "--json"]
    outcome = json.loads(command("experiment", "ams", "obeid", *options))

    assert [table["key"] for table in outcome["tables"]] == ["scores", "differences"]
    rows = list(csv.DictReader((tmp_path / "out/obeid-scores.csv").read_text(encoding="utf-8").splitlines()))
    assert [(row["Text"], float(row["AUC"])) for row in rows] == [("original", 1.0), ("de-identified", 1.0)]
    assert "<svg" in (tmp_path / "out/obeid-plot-1.svg").read_text(encoding="utf-8")
    (_, original), (_, served) = cells_run
    assert ["7788" in text for text in original.originals.values()] == [True] * 30
    assert ["7788" in document.text for document in original.original_corpus()] == [True] * 24
    assert not served.originals
    assert not any("7788" in example.text for example in served.train)
    assert len(lab.events("experiment.originals_used")) == 1
    assert (lab.study.looks.count(), lab.study.model_versions.count(), lab.files()) == (1, 0, [])


def test_vectors_for_the_deidentified_text_open_the_originals_under_audit(new_lab, cells_run):
    lab = new_lab(deidentify=True)
    lab.label(12, "train", "Call 555-201-7788.")
    options = ["models=obeid-w2v", "repeats=1", "folds=2", "max_epochs=1"]
    printed = command("experiment", "ams", "obeid", *(f"--set={option}" for option in options))
    assert len(lab.events("experiment.originals_used")) == len(cells_run) == 2
    assert "De-identification replaced 36 of" in printed
    assert "Altered mental status has a small sample: 12 reports" in printed


def test_shin_ends_in_tables_and_plots_with_the_readers_agreement(lab):
    lab.notes(4, "train", queue=True)
    for answer in "0001":
        lab.read(lab.ann, ams="0")
        lab.read(lab.bob, ams=answer)
    grid = {"methods": ["cbow"], "widths": [8], "corpus_shares": [1], "attention_filters": [2]}
    options = {"baselines": ["svm-tfidf"], "train_shares": [1], "max_epochs": 1, **grid}
    api = lab.api(lab.lead)
    started = api.post(lab.api_url("experiments/"), {"name": "shin", "options": options}).json()
    lab.work()
    shown = api.get(lab.api_url(f"experiments/{started['id']}/")).json()
    assert (started["state"], shown["state"], shown["done"]) == ("running", "done", 2)
    [human] = [row for row in shown["outcome"]["tables"][0]["rows"] if "agreement" in str(row).lower()]
    assert 0.75 in human
    page = lab.browser(lab.analyst).get(lab.url(f"models/experiments/{started['id']}/")).text
    assert "<svg" in page
    assert "Altered mental status has a small sample" in page


def test_cells_fan_out_as_workers_take_them(lab, monkeypatch):
    experiment, run_cell, most = start(lab), jobs.run_cell, []

    def another_worker_joins(*arguments):
        most.append(lab.study.jobs.filter(state=Job.State.RUNNING).count())
        assert lab.study.jobs.filter(state=Job.State.QUEUED).count() <= 2
        dispatch_once()
        return run_cell(*arguments)

    monkeypatch.setattr(jobs, "run_cell", another_worker_joins)
    lab.work()
    experiment.refresh_from_db()
    assert (max(most), experiment_status(experiment).state, experiment.labels) == (5, "done", [])


def test_a_crash_loses_one_cell_and_later_labels_do_not_disturb_it(lab, cells_run):
    experiment = start(lab)
    dispatch_once()
    crashed = lab.study.jobs.filter(state=Job.State.QUEUED).earliest("pk")
    running._claim(crashed.pk)
    Job.objects.filter(pk=crashed.pk).update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    lab.label(4, "train")
    lab.work()
    experiment.refresh_from_db()
    assert experiment_status(experiment).state == "done"
    assert [(cell["repeat"], len(data.train)) for cell, data in cells_run] == [(n, 24) for n in range(5)]


def test_the_same_command_resumes_a_cancelled_experiment(lab, cells_run):
    experiment = start(lab)
    dispatch_once()
    cancel_experiment(actor=lab.lead, study=lab.study, experiment=experiment)
    lab.work()
    assert (
        experiment_status(experiment).state,
        experiment_status(experiment).done,
        lab.study.looks.count(),
    ) == (
        "stopped",
        1,
        0,
    )
    printed = command("experiment", "ams", "obeid", "--set", "models=keywords", "--set", "repeats=5")
    assert "Keyword patterns  de-identified  1.000" in printed
    assert (len(cells_run), lab.study.experiments.count(), lab.study.looks.count()) == (5, 1, 1)


def test_a_withdrawal_stops_it_and_erases_what_it_held(lab):
    experiment = start(lab)
    dispatch_once()
    lab.withdraw(lab.test_reports[0])
    lab.work()
    experiment.refresh_from_db()
    assert (experiment.labels, experiment.cells.filter(result__isnull=False).count()) == ([], 0)
    assert "Start it again" in experiment_status(experiment).error


@pytest.mark.parametrize(
    ("setting", "sentence"),
    [
        ("fold=3", "no option named 'fold'"),
        ("repeats=1.5", "takes whole numbers"),
        ("repeats=1,2", "one value"),
        ("models=gpt", "cannot be 'gpt'"),
        ("texts=original", "no original text"),
        ("seed=1", "label 10 more"),
    ],
)
def test_bad_options_and_too_few_labels_get_a_sentence(new_lab, setting, sentence):
    lab = new_lab()
    with pytest.raises(CommandError, match=sentence):
        command("experiment", "ams", "obeid", "--set", setting)
    assert not lab.study.experiments.exists()


def test_purged_originals_leave_the_deidentified_text(new_lab):
    lab = new_lab(deidentify=True)
    lab.label(12, "train")
    Original.objects.update(sealed=None)
    assert start(lab).options["texts"] == ["de-identified"]
    with pytest.raises(Conflict, match="no original text"):
        start(lab, {"texts": ["original"]})
