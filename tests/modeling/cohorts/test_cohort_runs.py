import json
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from annotation.core.errors import Conflict, NotAllowed
from annotation.jobs.dispatch import dispatch_once
from annotation.jobs.services import cancel as cancel_job
from annotation.models import Job, Suggestion, TextVersion
from annotation.reading.suggestions import latest_for, unpack
from modeling.cohorts import jobs as cohort_jobs
from modeling.cohorts import runs
from modeling.cohorts.rows import RowLayout
from modeling.cohorts.run_queries import classification_to_use, run_status
from modeling.versions.queries import load
from tests.harness.cast import command


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(runs, "CHUNK_REPORTS", 10)


def start(lab, version):
    return runs.classify(actor=lab.lead, study=lab.study, source=version.source)


def classified(classification):
    layout = RowLayout(classification.tasks)
    chunks = classification.chunks.order_by("pk")
    return [pk for chunk in chunks for pk in layout.read(chunk.rows)["report"].tolist()]


def sources():
    return [latest_for(pk).source.name for pk in TextVersion.objects.values_list("pk", flat=True)]


def test_every_report_gets_the_suggestion_that_predict_gives(lab):
    version = lab.train_nam()
    result = json.loads(command("cohort", "classify", "ams", "--json"))
    assert result == {"model": "v1", "state": "done", "done": 52, "reports": 52, "error": ""}
    assert classified(classification_to_use(lab.study)) == sorted(r.pk for r in lab.study.reports.all())
    texts = list(TextVersion.objects.all())
    for text, expected in zip(
        texts, load(version).predict([t.text for t in texts], explain=True), strict=True
    ):
        stored, expected = unpack(latest_for(text.pk))["ams"], expected["ams"].to_json()
        assert stored["label"] == expected["label"]
        assert stored["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-5)
        for kind in ("attention", "evidence"):
            assert stored[kind] == [pytest.approx(span, abs=1e-3) for span in expected[kind]]


def test_a_few_chunks_wait_at_a_time_and_none_in_the_quick_queue(lab):
    start(lab, lab.train())
    waiting = Job.objects.filter(state="queued")
    assert list(waiting.values_list("queue", flat=True)) == ["training"] * runs.WAITING_CHUNKS


@pytest.mark.parametrize("from_the_jobs_page", [False, True])
def test_a_cancelled_classification_resumes_without_redoing_chunks(lab, from_the_jobs_page):
    version = lab.train()
    classification = start(lab, version)
    dispatch_once()
    if from_the_jobs_page:
        cancel_job(actor=lab.lead, study=lab.study, job=Job.objects.filter(state="queued").first())
    else:
        command("cohort", "cancel", "ams")
    lab.work()
    assert (run_status(classification).state, run_status(classification).done < 52) == ("stopped", True)
    with pytest.raises(Conflict, match="not been classified"):
        classification_to_use(lab.study)
    assert start(lab, version) == classification
    lab.work()
    assert run_status(classification).state == "done"
    assert Job.objects.filter(state="done", handler="cohort.classify").count() == 6
    assert Suggestion.objects.count() == 52
    with pytest.raises(CommandError, match="nothing to cancel"):
        command("cohort", "cancel", "ams")


def test_a_new_version_leaves_no_gap_and_keeps_what_readers_had(lab):
    lab.configure(suggestion_policy="all")
    lab.notes(1, "train", queue=True)
    first = start(lab, lab.train())
    lab.work()
    shown = lab.read(lab.ann)
    lab.read(lab.bob)
    lab.configure(suggestion_policy="none")
    lab.notes(1, "train", queue=True)
    lab.work()
    blind = lab.read(lab.ann)
    second = start(lab, lab.train())
    dispatch_once()
    assert set(sources()) == {"v1", "v2"}
    assert classification_to_use(lab.study) == first
    lab.work()
    assert set(sources()) == {"v2"}
    assert (classification_to_use(lab.study), classification_to_use(lab.study, "v1")) == (second, first)
    kept = Suggestion.objects.filter(source__name="v1").values_list("text_version", flat=True)
    assert set(kept) == {shown.text_version_id, blind.text_version_id}


def test_an_older_version_takes_nothing_from_the_active_one(lab):
    older = lab.train()
    start(lab, lab.train())
    lab.work()
    classification = start(lab, older)
    lab.work()
    assert len(classified(classification)) == Suggestion.objects.count() == 52
    assert set(sources()) == {"v2"}


def test_another_model_replaces_an_unfinished_classification(lab):
    older, newer = lab.train(), lab.train()
    start(lab, older)
    start(lab, newer)
    lab.work()
    assert [each.source.name for each in lab.study.classifications.all()] == ["v2"]
    assert not Job.objects.filter(state="failed").exists()


def test_a_withdrawal_erases_predictions_even_of_a_chunk_in_hand(lab, monkeypatch):
    early, late = lab.train_reports[:2]
    gone, predict = {early.pk, late.pk}, cohort_jobs._predict

    def withdrawing(*arguments):
        predicted = predict(*arguments)
        if early.pk:
            lab.withdraw(early)
        return predicted

    monkeypatch.setattr(cohort_jobs, "_predict", withdrawing)
    classification = start(lab, lab.train())
    lab.work()
    lab.withdraw(late)
    assert len(classified(classification)) == 50
    assert gone.isdisjoint(classified(classification))


def test_the_page_asks_for_a_worker_only_once_none_has_come(lab):
    def page():
        return lab.browser(lab.lead).get(lab.url("cohort/")).text

    start(lab, lab.train_nam())
    assert "Waiting for a worker" in page()
    assert "overread worker" not in page()
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert "overread worker" in page()
    Job.objects.create(
        study=lab.study,
        title="Retraining",
        queue=Job.objects.latest("pk").queue,
        state="running",
        lease_ends_at=timezone.now() + timedelta(minutes=1),
    )
    assert "Waiting for “Retraining”" in page()
    assert "overread worker" not in page()


def test_only_a_lead_classifies_and_only_with_a_model(lab):
    with pytest.raises(CommandError, match="no model yet"):
        command("cohort", "classify", "ams")
    with pytest.raises(NotAllowed):
        runs.classify(actor=lab.analyst, study=lab.study, source=lab.train().source)
