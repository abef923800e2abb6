"""Readers at work over HTTP, on a real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

import pytest

from annotation.synthetic import emergency_notes
from tests.running import wait_until

pytestmark = pytest.mark.processes

ANNOTATORS = [f"reader{number}" for number in range(8)]
REPORTS = 60


@pytest.fixture(scope="module")
def site(site):
    site.serve("--processes", 2)
    return site


def study_with_reports(site, slug):
    roles = {"lead": "lead"} | dict.fromkeys(ANNOTATORS, "annotator")
    clients = site.add_study(slug, "ams", roles, deidentify=False, retrain_every=0)
    reports = [{"source_id": note.source_id, "text": note.text} for note in emergency_notes(REPORTS)]
    added = clients["lead"].post("reports/", reports).json
    assert [report["status"] for report in added] == ["created"] * REPORTS
    return clients


def read_until_done(client, acknowledged):
    while (offer := client.post("next/")).status != 204:
        assert offer.status == 200, offer.text
        reply = client.post(f"assignments/{offer.json['assignment']}/submit/", {"answers": {"ams": "1"}})
        assert reply.status in (200, 201), reply.text
        acknowledged.append(offer.json["report"]["id"])


def readers_by_report(lead):
    lines = map(json.loads, lead.get("export.jsonl?all=true").text.splitlines())
    return {line["id"]: [annotation["annotator"] for annotation in line["annotations"]] for line in lines}


def assert_read_exactly_twice(lead):
    readers = readers_by_report(lead)
    assert [(len(names), len(set(names))) for names in readers.values()] == [(2, 2)] * REPORTS


def test_eight_annotators_at_once_give_every_report_exactly_two_readings(site):
    clients = study_with_reports(site, "crowd")
    done = {name: [] for name in ANNOTATORS}
    with ThreadPoolExecutor(len(ANNOTATORS)) as pool:
        list(pool.map(lambda name: read_until_done(clients[name], done[name]), ANNOTATORS))

    assert sum(map(len, done.values())) == 2 * REPORTS
    assert_read_exactly_twice(clients["lead"])
    assert "ERROR" not in site.server.output


def test_every_acknowledged_answer_survives_the_killing_of_the_server(site):
    clients = study_with_reports(site, "crash")
    done = {name: [] for name in ANNOTATORS[:3]}
    with ThreadPoolExecutor(len(done)) as pool:
        readers = [pool.submit(read_until_done, clients[name], done[name]) for name in done]
        wait_until(lambda: sum(map(len, done.values())) >= 20, "some answers")
        site.server.kill()
    assert all(isinstance(reader.exception(), OSError | HTTPException) for reader in readers)

    site.serve()
    stored = readers_by_report(clients["lead"])
    assert [(name, report) for name in done for report in done[name] if name not in stored[report]] == []

    for name in done:
        read_until_done(clients[name], done[name])
    assert_read_exactly_twice(clients["lead"])
