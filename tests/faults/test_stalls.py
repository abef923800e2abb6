"""Stalled clients and frozen workers. Readers of other studies are served within a second."""

import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from benchmarks.stalls import CONNECTIONS, add_long_reports, head, stalled
from tests.faults.site import LEASE_SECONDS, PASSWORD, frozen
from tests.faults.work import Import
from tests.running import Client, running, wait_until

pytestmark = [pytest.mark.faults, pytest.mark.processes]


def assert_served(site, reader):
    """`next` takes the study's lock, work or no work. `benchmarks/stalls.py` measures the longest wait."""
    waits = []
    for _ in range(5):
        started = time.monotonic()
        assert reader.post("next/").status in (200, 204)
        assert Client(site.port).get("/healthz").status == 200
        waits.append(time.monotonic() - started)
    # A busy computer may delay one request, but by less than any timeout that would end a stall.
    assert sorted(waits)[-2] < 1
    assert max(waits) < LEASE_SECONDS - 2


def test_unfinished_requests(site):
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in site.browser.cookies.items())
    token, form = f"Bearer {site.lead['reading'].token}", "application/x-www-form-urlencoded"
    reports = "POST /api/v1/studies/reading/reports/"
    upload = '--part\r\nContent-Disposition: form-data; name="reports"; filename="a.csv"\r\n\r\n'
    kinds = [
        "",
        "GET /login/ HTTP/1.1\r\nHost: 127",
        head("POST /login/", Content_Type=form, Content_Length=100) + "username=",
        head("POST /login/", Content_Type=form, Content_Length=200_000) + "a" * 70_000,
        head(reports, Authorization=token, Content_Type="application/json", Transfer_Encoding="chunked"),
        head(
            "POST /studies/reading/imports/",
            Cookie=cookies,
            Content_Type="multipart/form-data; boundary=part",
            Content_Length=9_000_000,
        )
        + upload.ljust(70_000, "a"),
    ]
    imports = site.value("SELECT count(*) FROM annotation_import")
    with ExitStack() as stack:
        for request in kinds:
            stack.enter_context(stalled(site, request))
        # Taking in 600 requests is itself work, so this one need only come before any of them times out.
        started = time.monotonic()
        assert site.annotator.post("next/").status == 200
        assert time.monotonic() - started < 20
        assert_served(site, site.annotator)
        assert_served(site, site.other_annotator)
        Client(site.port).log_in("lead", PASSWORD)
    assert site.value("SELECT count(*) FROM annotation_import") == imports


def test_unread_exports(site):
    lead = site.add_study("long", "ams", {"owner": "lead"}, deidentify=False, retrain_every=0)["owner"]
    add_long_reports(lead)
    export = "/api/v1/studies/long/export.jsonl?all=true"
    assert len(lead.get(export).text) > 12_000_000

    with stalled(site, head(f"GET {export}", Authorization=f"Bearer {lead.token}")) as connections:
        assert_served(site, site.annotator)
        statuses = [connection.recv(12, socket.MSG_PEEK)[-3:] for connection in connections]
        assert (statuses.count(b"200"), statuses.count(b"429")) == (24, CONNECTIONS - 24)
        assert_served(site, site.annotator)
    wait_until(lambda: lead.get("progress/").status == 200, "the token's share to be free again")
    metrics = Client(site.port, token=PASSWORD).get("/metrics").text
    assert re.search(r'overread_requests_refused_total\{code="too_many_requests"\} [1-9]', metrics)
    assert 'route="/api/v1/studies/<slug:study>/next/"' in metrics


@pytest.mark.parametrize("site", ["embedded"], indirect=True)
def test_a_chunked_body_is_read(site):
    lead = site.lead["reading"]
    headers = {"Authorization": f"Bearer {lead.token}", "Content-Type": "application/json"}
    for title, padding in (("Short", 0), ("Long", 200_000)):
        chunks = iter([b" " * padding, json.dumps({"title": title}).encode()])
        with closing(HTTPConnection("127.0.0.1", site.port, timeout=60)) as connection:
            connection.request("PATCH", "/api/v1/studies/reading/", chunks, headers)
            assert json.load(connection.getresponse())["title"] == title


def holds_its_study(site):
    if site.postgres:
        held = "relation = 'annotation_report'::regclass AND mode = 'RowExclusiveLock'"
        return site.rows(f"SELECT 1 FROM pg_locks WHERE {held}")
    return site.is_writing_an_answer()


def test_a_worker_frozen_inside_an_imports_transaction(site):
    worker, work = site.process("quick worker"), Import(site)
    wait_until(work.is_halfway, "the import to get under way", pause=0.02)
    with ExitStack() as fault, ThreadPoolExecutor(20) as readers:
        while True:
            wait_until(lambda: holds_its_study(site), "the import to write", pause=0.002)
            fault.enter_context(frozen(worker))
            if holds_its_study(site):
                break
            fault.close()
        waiting = [readers.submit(site.annotator.post, "next/") for _ in range(20)]
        assert_served(site, site.other_annotator)
        assert {reply.result().status for reply in waiting} == {200}
        assert work.finishes()["attempt"] == 2
        assert running([worker]) == []


@pytest.mark.parametrize("site", ["cluster"], indirect=True)
def test_postgresql_frees_a_study_from_a_frozen_host(site):
    before = site.value("SELECT count(*) FROM pg_stat_activity")
    holder = site.launch("shell", "--no-imports", "--command", HOLD_THE_STUDY)
    holder.wait_for_output("locked")
    try:
        with frozen(holder.process), ThreadPoolExecutor(20) as readers:
            waiting = [readers.submit(site.annotator.post, "next/") for _ in range(20)]
            assert_served(site, site.other_annotator)
            assert not any(reply.done() for reply in waiting)
            assert {reply.result().status for reply in waiting} == {200}
        assert site.value("SELECT count(*) FROM pg_stat_activity") < before + 10
    finally:
        holder.kill()


HOLD_THE_STUDY = """
import time
from django.db import transaction
from annotation.models import Study
with transaction.atomic():
    Study.objects.select_for_update().get(slug="reading")
    print("locked", flush=True)
    time.sleep(600)
"""
