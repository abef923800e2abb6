import json
from itertools import count

import pytest
from django.core.management import CommandError

from annotation.batches import services as batches
from annotation.core import hooks
from annotation.core.errors import Conflict, Invalid
from annotation.governance import closing
from annotation.jobs import services as jobs
from modeling.active_learning import jobs as drawing
from modeling.active_learning.services import request_draw, start_queue, stop_queue
from modeling.models import StandingQueue
from tests.harness.cast import command

_numbers = count()
PLAIN, MIXED = "Is alert and oriented.", "Is alert and confused, oriented and drowsy."


def pooled(lab, number, split, sign=PLAIN):
    texts = [f"Bed {n} ward {n} day {n}. {sign}" for n, _ in zip(_numbers, range(number), strict=False)]
    return lab.add_reports(texts, queue=False, split=split)


def draw(lab, **options):
    job = lab.finish(request_draw(actor=lab.lead, study=lab.study, **options))
    assert job.error == ""
    return lab.study.active_draws.get(pk=job.result["id"])


def reports_of(batch):
    return {item.report for item in batch.items.all()}


def tick(lab):
    hooks.listener.on_tick()
    lab.work()
    return lab.study.active_draws.count()


def test_the_model_chooses_unsure_train_reports_and_never_dev_or_test(lab):
    pooled(lab, 10, "train")
    unsure = pooled(lab, 3, "train", MIXED)
    pooled(lab, 2, "dev", MIXED), pooled(lab, 2, "test", MIXED)
    made = draw(lab, size=3, random_percent=0, readers=1)
    assert reports_of(made.batch) == set(unsure)
    assert (made.batch.method, made.batch.readers, made.sample) == ("active", 1, None)
    assert made.batch.frame["chosen_by"] == "A linear model of 24 labelled reports"
    assert set(made.batch.items.values_list("probability", flat=True)) == {None}
    assert lab.claim(lab.ann).round.report in unsure


def test_the_active_version_chooses_until_it_has_missed_many_labels(lab):
    pooled(lab, 4, "train")
    version = lab.train()
    assert draw(lab, size=1).version == version
    lab.label(12, "train")
    assert draw(lab, size=1).version is None


def test_a_study_with_no_labels_begins_by_lot(new_lab):
    lab = new_lab()
    pooled(lab, 6, "train")
    made = draw(lab, size=4)
    assert (made.chosen, made.random, made.batch.frame["chosen_by"]) == (4, 0, "Lot, with no model yet")


def test_the_random_share_is_steady_and_grows_one_probability_sample(new_lab):
    lab = new_lab()
    pooled(lab, 20, "train")
    held_out = {*pooled(lab, 5, "dev"), *pooled(lab, 5, "test")}
    draws = [draw(lab, size=3, random_percent=25) for _ in range(4)]
    assert [(made.chosen, made.random) for made in draws] == [(2, 1), (2, 1), (3, 0), (2, 1)]
    [sample] = lab.study.batches.filter(method="random")
    assert reports_of(sample) < held_out
    assert list(sample.items.values_list("probability", flat=True)) == [0.3] * 3
    assert (sample.frame["pool"], sample.frame["size"], sample.frame["splits"]) == (10, 3, ["dev", "test"])


@pytest.mark.parametrize(("change", "frame"), [("import", 9), ("return", 8), ("readers", 6)])
def test_a_changed_frame_begins_a_new_sample(new_lab, change, frame):
    lab = new_lab()
    pooled(lab, 6, "train"), pooled(lab, 8, "dev")
    first = draw(lab, size=4, random_percent=50).sample
    if change == "import":
        pooled(lab, 3, "test")
    elif change == "return":
        batches.return_unread(actor=lab.lead, study=lab.study, batch=first)
    second = draw(lab, size=4, random_percent=50, readers=1 if change == "readers" else 2).sample
    assert second != first
    assert set(second.items.values_list("probability", flat=True)) == {2 / frame}
    assert set(first.items.values_list("probability", flat=True)) == {2 / 8}


def test_a_draw_starts_again_if_its_reports_were_taken_meanwhile(new_lab, monkeypatch):
    lab = new_lab()
    reports, choose = pooled(lab, 4, "train"), drawing.choose

    def interrupted(*arguments):
        if not lab.study.batches.exists():
            batches.draw_batch(actor=lab.lead, study=lab.study, draw=batches.Draw(size=2))
        return choose(*arguments)

    monkeypatch.setattr(drawing, "choose", interrupted)
    assert draw(lab, size=4).chosen == 2
    assert [report.rounds.count() for report in reports] == [1] * 4


def test_the_queue_draws_as_readers_run_low_and_stops_at_its_budget(new_lab):
    lab = new_lab()
    pooled(lab, 20, "train")
    start_queue(actor=lab.lead, study=lab.study, size=4, budget=10, readers=1)
    assert [tick(lab), tick(lab)] == [1, 1]
    lab.read(lab.ann)
    assert tick(lab) == 1
    lab.read(lab.ann)
    assert tick(lab) == 2
    while seat := lab.claim(lab.ann):
        lab.submit(lab.ann, seat)
        tick(lab)
    assert list(lab.study.active_draws.order_by("pk").values_list("chosen", flat=True)) == [4, 4, 2]
    queue = StandingQueue.of(lab.study)
    assert (queue.running, queue.stopped_because) == (False, "It has drawn all of its budget.")


def test_a_quick_reader_gets_only_a_few_draws_ahead(new_lab):
    lab = new_lab()
    pooled(lab, 20, "train")
    start_queue(actor=lab.lead, study=lab.study, size=2)
    while tick(lab) and (seat := lab.claim(lab.ann)):
        lab.submit(lab.ann, seat)
    assert tick(lab) == 3
    lab.read(lab.bob)
    assert tick(lab) == 4


def test_the_queue_stops_and_says_why_when_only_near_copies_are_left(new_lab):
    lab = new_lab()
    lab.add_reports([PLAIN] * 3, queue=False, split="train")
    start_queue(actor=lab.lead, study=lab.study, size=2)
    assert [tick(lab) for _ in range(4)] == [1] * 4
    assert lab.study.jobs.filter(state="failed").count() == 1
    page = lab.browser(lab.lead).get(lab.url("models/active-learning/")).text
    assert "The standing queue has stopped. The unassigned training reports are near-copies" in page
    pooled(lab, 2, "train")
    start_queue(actor=lab.lead, study=lab.study, size=2)
    assert tick(lab) == 2


@pytest.mark.parametrize("how", ["stop", "cancel", "close"])
def test_a_queue_that_is_stopped_draws_no_more(new_lab, how):
    lab = new_lab()
    pooled(lab, 4, "train")
    queue = start_queue(actor=lab.lead, study=lab.study, size=2)
    if how == "stop":
        stop_queue(actor=lab.lead, study=lab.study)
    elif how == "cancel":
        jobs.cancel(actor=lab.lead, study=lab.study, job=queue.job)
    else:
        closing.close_study(actor=lab.lead, study=lab.study, cancel_jobs=True)
    assert [tick(lab), tick(lab)] == [0, 0]


def test_bad_requests_are_refused_before_any_job(new_lab):
    lab = new_lab()
    pooled(lab, 1, "dev")
    with pytest.raises(Conflict, match="No training report is unassigned"):
        request_draw(actor=lab.lead, study=lab.study)
    pooled(lab, 1, "train")
    with pytest.raises(Invalid, match="allow at least that many"):
        start_queue(actor=lab.lead, study=lab.study, allowed_readers=[lab.ann.pk])
    for flag, value in (("--size", 0), ("--random-percent", 100), ("--budget", 0), ("--readers", 0)):
        with pytest.raises(CommandError):
            command("active-learning", "start", "ams", flag, value)
    assert not lab.study.jobs.exists()


def test_the_page_the_routes_and_the_command(lab):
    pooled(lab, 12, "train"), pooled(lab, 4, "dev")
    browser, api = lab.browser(lab.lead), lab.api(lab.lead)
    form = {"how": "once", "size": 2, "random_percent": 50, "readers": 2, "double_read_percent": 100}
    assert browser.post(lab.url("models/active-learning/"), form).status_code == 302
    body = {"size": 2, "readers": 1, "allowed_readers": ["ann"]}
    accepted = api.post(lab.api_url("active-learning/draws/"), body, format="json")
    lab.work()
    result = api.get(accepted["Location"]).json()["result"]
    assert api.get(lab.api_url("active-learning/draws/")).json()["results"][1] == result
    assert lab.study.batches.get(pk=result["batch"]).allowed_readers == [lab.ann.pk]
    assert "Training reports queued: 1." in command("active-learning", "draw", "ams", "--size", 2)

    queue = lab.api_url("active-learning/queue/")
    assert api.post(queue, {"budget": 5}, format="json").json()["running"]
    assert api.delete(queue).status_code == 204
    lab.train()
    printed = command("active-learning", "curve", "ams")
    status = api.get(lab.api_url("active-learning/")).json()
    # Which it is turns on the patients that the half share happens to hold.
    outlook = status["outlook"]["ams"]["outlook"]
    assert printed.split()[-1] == outlook
    assert status == json.loads(command("active-learning", "status", "ams", "--json"))
    assert (status["draws"], status["unfinished"], status["queue"]["running"]) == (3, 6, False)
    badge = {"climbing": "Still climbing", "level": "Levelled off", "unclear": "Unclear"}[outlook]
    for page in ("models/active-learning/", "models/v1/"):
        assert badge in browser.get(lab.url(page)).text
