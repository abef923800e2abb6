"""A classified cohort takes in new and corrected reports by itself."""

import json
import time

import pytest

from annotation.formats.record import Record
from modeling.cohorts import jobs, runs
from tests.harness.cast import Cast, command, run_jobs

BLEED, NORMAL = "Acute subdural hematoma.", "No acute hemorrhage."


@pytest.fixture
def feed(db, monkeypatch):
    monkeypatch.setattr(runs, "CHUNK_REPORTS", 2)
    cast = Cast(rules=True, deidentify=False)
    cast.add_reports([Record("first", NORMAL), BLEED, NORMAL], queue=False)
    return cast


def counts(cast):
    found = cast.api(cast.lead).get(cast.api_url("cohort/?label=bleed=2")).json()
    return found["reports"], found["classified"], found["unclassified"]


def test_only_what_is_new_is_classified_and_an_undo_is_followed(feed, monkeypatch, tmp_path):
    command("cohort", "classify", "head-ct")
    asked, predict = [], jobs._predict
    monkeypatch.setattr(
        jobs, "_predict", lambda run, source, ids: asked.extend(ids) or predict(run, source, ids)
    )
    (tmp_path / "a.csv").write_text(
        f"id,text\nfirst,{BLEED}\n" + "".join(f"n{n},{BLEED} {n}\n" for n in range(4))
    )
    command("import", "head-ct", tmp_path / "a.csv", "--no-queue")
    assert counts(feed) == (1, 2, 5)
    run_jobs()
    assert (counts(feed), len(asked)) == ((6, 7, 0), 5)
    lines = command("cohort", "export", "head-ct").splitlines()
    assert [json.loads(line)["id"] for line in lines] == [
        r.public_id for r in feed.study.reports.order_by("pk")
    ]

    command("imports", "undo", "head-ct", feed.study.imports.get().pk)
    run_jobs()
    assert counts(feed) == (1, 3, 0)


def test_reports_that_arrive_while_it_is_classified_are_taken_in(feed):
    command("cohort", "classify", "head-ct", "--no-wait")
    feed.add_reports([BLEED], queue=False)
    run_jobs()
    assert counts(feed) == (2, 4, 0)


def test_a_script_fetches_only_the_predictions_that_are_new(feed):
    api, asked = feed.api(feed.lead), ["2020-01-01"]

    def fetched():
        time.sleep(0.002)
        reply = api.get(feed.api_url(f"cohort/export.jsonl?changed_since={asked[-1]}"))
        asked.append(reply["Overread-As-Of"])
        return [json.loads(line)["id"] for line in b"".join(reply.streaming_content).splitlines()]

    command("cohort", "classify", "head-ct")
    assert (len(fetched()), fetched()) == (3, [])
    [new] = feed.add_reports([BLEED], queue=False)
    assert fetched() == []
    run_jobs()
    assert (fetched(), fetched()) == ([new.public_id], [])
    assert new.public_id in command("cohort", "export", "head-ct", "--changed-since", asked[-3])
    command("cohort", "classify", "head-ct")
    assert len(fetched()) == 4
    for query in ("cohort/patients/?changed_since=2020-01-01", "cohort/?changed_since=yesterday"):
        assert api.get(feed.api_url(query)).json()["field"] == "changed_since"
