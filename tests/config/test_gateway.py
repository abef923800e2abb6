"""Turns, shares and bodies. `tests/faults/test_stalls.py` has the same with real connections."""

import io
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from select import select

import pytest
from django.core.exceptions import BadRequest
from django.db import connections
from django.http import HttpResponse, StreamingHttpResponse

from config.gateway import application, bodies
from config.gateway.application import Gateway
from config.processes import connections as silent_connections
from tests.running import wait_until


class Server:
    """Requests for a path that ends in `stuck` keep their turn until `freed` is set."""

    def __init__(self, threads):
        self.threads, self.gateway = threads, Gateway(self.view)
        self.freed, self.entered, self.connections = threading.Event(), [], set()

    def view(self, environ, start_response):
        path = environ["PATH_INFO"]
        self.entered.append(path)
        self.connections.add(connections["default"])
        if path.endswith("stuck"):
            self.freed.wait(60)
        start_response("200 OK", [])
        if path.endswith("export"):
            return StreamingHttpResponse([bytes(bodies.BLOCK_BYTES)] * 3)
        try:
            return HttpResponse(environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0))))
        except BadRequest:
            return HttpResponse(status=400)

    def send(self, path, token="", body=None, **meta):
        environ = {"PATH_INFO": f"/api/v1/studies/{path}", "wsgi.input": body or io.BytesIO(), **meta}
        environ |= {"HTTP_AUTHORIZATION": f"Bearer {token}"} if token else {}

        def ask():
            head = []
            content = self.gateway(environ, lambda *parts: head.extend(parts))
            return int(head[0][:3]), dict(head[1]), content

        return self.threads.submit(ask)


@pytest.fixture
def server(db):
    with ThreadPoolExecutor(64) as threads:
        server = Server(threads)
        yield server
        server.freed.set()


def test_a_locked_study_leaves_turns_for_the_others(server):
    stuck = [server.send(f"{study}/stuck", f"reader {n}") for study in "ab" for n in range(25)]
    wait_until(lambda: len(server.entered) == 12, "each study to take its share", 10)
    assert server.send("c/next", "reader 0").result(10)[0] == 200
    assert len(server.entered) == 13
    server.freed.set()
    assert {reply.result(10)[0] for reply in stuck} == {200}
    assert len(server.connections) == 13


def test_a_script_gets_two_turns_and_is_refused_past_its_queue(server):
    sent = [server.send("a/stuck", "script") for _ in range(32)]
    wait_until(lambda: sum(reply.done() for reply in sent) == 8, "the refusals", 10)
    assert len(server.entered) == 2
    assert server.send("a/next", "reader").result(10)[0] == 200
    server.freed.set()
    replies = [reply.result(10) for reply in sent]
    assert [headers["Retry-After"] for status, headers, _ in replies if status == 429] == ["1"] * 8
    assert server.send("a/next", "script").result(10)[0] == 200


def test_the_wait_for_a_turn_has_a_bound(server, monkeypatch):
    monkeypatch.setattr(application, "WAIT_SECONDS", 0.05)
    for _ in range(2):
        server.send("a/stuck", "script")
    wait_until(lambda: len(server.entered) == 2, "both turns to be taken", 10)
    assert server.send("a/next", "script").result(10)[0] == 503


def test_an_unread_download_holds_no_turn(server):
    downloads = [iter(server.send("a/export", "script").result(10)[2]) for _ in range(20)]
    begun = [server.threads.submit(next, download).result(10) for download in downloads]
    assert server.send("a/next", "script").result(10)[0] == 200
    for first, download in zip(begun, downloads, strict=True):
        assert len(first + server.threads.submit(b"".join, download).result(10)) == 3 * bodies.BLOCK_BYTES


@pytest.mark.parametrize("sent", [10, 100_000])
def test_a_body_that_is_cut_off_is_refused(server, sent):
    status, headers, _ = server.send("a/", body=io.BytesIO(bytes(sent)), CONTENT_LENGTH="200000").result(10)
    assert (status, headers["Connection"]) == (408, "close")


@pytest.mark.parametrize("size", [0, 10, bodies.BLOCK_BYTES, 200_000])
@pytest.mark.parametrize(
    "kind", ["application/json", "multipart/form-data", "application/x-www-form-urlencoded"]
)
def test_a_chunked_body_is_taken_only_if_a_cut_would_show(server, size, kind):
    body = io.BytesIO(b"a" * size)
    status, _, content = server.send(
        "a/", "", body, HTTP_TRANSFER_ENCODING="chunked", CONTENT_TYPE=kind
    ).result()
    if kind == "application/json" or not size:
        assert (status, content) == (200, [b"a" * size])
    else:
        assert status == 411


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how long a connection has been silent")
def test_a_silent_body_is_closed_unless_a_request_has_been_at_work_as_long(server, monkeypatch):
    monkeypatch.setattr(silent_connections, "BODY_SECONDS", 0.2)
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        address = listener.getsockname()
        body, download = (stack.enter_context(socket.create_connection(address, 10)) for _ in range(2))
        _, sender = (stack.enter_context(listener.accept()[0]) for _ in range(2))
        working = server.send("a/stuck")
        wait_until(lambda: server.entered, "the request to begin", 10)
        body.sendall(b"a")
        sender.setblocking(False)
        sent = sender.send(bytes(2**25))
        time.sleep(0.4)
        silent_connections.close_silent(address[1], server.gateway.pool)
        assert select([body], [], [], 0.1)[0] == []

        server.freed.set()
        working.result(10)
        silent_connections.close_silent(address[1], server.gateway.pool)
        assert body.recv(1) == b""
        assert len(stack.enter_context(download.makefile("rb")).read(sent)) == sent
        assert sender.send(b"more") == 4
