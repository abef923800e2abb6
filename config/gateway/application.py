"""The WSGI application that admits requests to Django."""

import io
import json
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpResponseBase
from django.http.cookie import parse_cookie

from config import metrics
from config.gateway.bodies import BLOCK_BYTES, Body
from config.gateway.turns import TURNS_PER_CLIENT, TURNS_PER_STUDY, Shares, Turn, TurnPool

REQUESTS_PER_TOKEN = 24
# Behind an HTTP/2 proxy, a browser asks for all of a page's images at once.
REQUESTS_PER_SESSION = 100
WAIT_SECONDS = 120.0
# A script that ignores Retry-After would otherwise keep the process busy with refusing it.
REFUSAL_PAUSE_SECONDS = 0.25

# Outside a study, the first part of the path stands in for it, so that logins cannot crowd out the rest.
_STUDY = re.compile(r"(?:/api/v1)?(/studies/[^/]*|/?[^/]*)")

_REFUSALS = {
    408: ("incomplete_body", "The request's body was cut off. Send it again."),
    411: ("length_required", "Only JSON may come in chunks. Send this with a Content-Length header."),
    429: ("too_many_requests", "You have too many requests under way at once. Send fewer at a time."),
    503: ("unavailable", "The server is busy. What was saved is safe. Try again in a moment."),
}


class _Refused(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class Gateway:
    def __init__(self, django: Callable[..., Any]) -> None:
        self._django, self.pool = django, TurnPool()
        self._lock = threading.Lock()
        self._under_way: Counter[str] = Counter()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/healthz":
            return _whole(self._django(environ, start_response))
        try:
            return self._answer(environ, start_response)
        except _Refused as refusal:
            return _refuse(environ, start_response, refusal.status)

    def _answer(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        client, most_requests, shares = _classify(environ)
        turn = Turn(self.pool, shares)
        body = _open_body(environ, turn)
        environ[metrics.ARRIVED] = time.perf_counter()
        # The server's own way of sending a file would close the response without a turn.
        environ.pop("wsgi.file_wrapper", None)
        head: list[Any] = []
        stream = None
        under_way = self._count(client, 1)
        try:
            if client and under_way > most_requests:
                raise _Refused(429)
            if not turn.take(WAIT_SECONDS):
                raise _Refused(503)
            try:
                response = self._django(environ, lambda *parts: head.extend(parts))
                if body.broken:
                    response.close()
                    raise _Refused(408)
                start_response(*head)
                if not response.streaming:
                    return _whole(response)
            finally:
                turn.give_up()
            stream = _Stream(response, turn, lambda: self._count(client, -1))
            return stream
        finally:
            if stream is None:
                self._count(client, -1)

    def _count(self, client: str, change: int) -> int:
        with self._lock:
            self._under_way[client] = count = self._under_way[client] + change
            if not count:
                del self._under_way[client]
            return count


def _classify(environ: WSGIEnvironment) -> tuple[str, int, Shares]:
    """The client, if any, its most requests at once, and its shares. Django checks the credentials later."""
    found = _STUDY.match(environ["PATH_INFO"])
    study = found[1] if found else ""
    token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    is_token = token[0].lower() == "bearer"
    cookies = {} if is_token else parse_cookie(environ.get("HTTP_COOKIE", ""))
    credential = token[2].strip() if is_token else cookies.get(settings.SESSION_COOKIE_NAME)
    if not credential:
        return "", 0, {study: TURNS_PER_STUDY}
    # A client that waits for one study can still work in another.
    client = f"{credential} in {study}"
    most = REQUESTS_PER_TOKEN if is_token else REQUESTS_PER_SESSION
    return client, most, {study: TURNS_PER_STUDY, client: TURNS_PER_CLIENT}


def _open_body(environ: WSGIEnvironment, turn: Turn) -> Body:
    """Waits for the first block, which for most requests is the whole body."""
    declared = environ.get("CONTENT_LENGTH") or ""
    chunked = "HTTP_TRANSFER_ENCODING" in environ
    length = None if chunked else int(declared) if declared.isdecimal() else 0
    body = Body(environ["wsgi.input"], length, turn)
    try:
        body.receive()
    except BadRequest:
        raise _Refused(408) from None
    if chunked:
        # granian passes on a cut-off chunked body as if it were whole, and only JSON shows the cut.
        if body.received and not environ.get("CONTENT_TYPE", "").startswith("application/json"):
            raise _Refused(411)
        # Django reads no further than this header says. The JSON parser measures for itself what it reads.
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1
        environ["CONTENT_LENGTH"] = str(body.received if body.ended else most)
    environ["wsgi.input"] = io.BufferedReader(body)
    return body


def _whole(response: Any) -> list[bytes]:
    """The server sends a list without keeping a thread for it."""
    try:
        return [response.content]
    finally:
        response.close()


class _Stream:
    """A download, which has a turn only while it makes its next block."""

    def __init__(self, response: Any, turn: Turn, when_closed: Callable[[], object]) -> None:
        self._response: HttpResponseBase | None = response
        self._chunks: Iterator[bytes] = iter(response)
        self._turn, self._when_closed = turn, when_closed

    def __iter__(self) -> Iterator[bytes]:
        try:
            while block := self._next_block():
                yield block
        finally:
            self.close()

    def _next_block(self) -> bytes:
        block = bytearray()
        with self._turn.held():
            for chunk in self._chunks:
                block += chunk
                if len(block) >= BLOCK_BYTES:
                    break
        return bytes(block)

    def close(self) -> None:
        response, self._response = self._response, None
        if response is not None:
            self._when_closed()
            with self._turn.held():
                response.close()


def _refuse(environ: WSGIEnvironment, start_response: StartResponse, status: int) -> list[bytes]:
    code, detail = _REFUSALS[status]
    metrics.count_refusal(code)
    is_api = environ["PATH_INFO"].startswith("/api/")
    content_type = "application/json" if is_api else "text/plain; charset=utf-8"
    headers = [("Content-Type", content_type), ("Cache-Control", "no-store")]
    headers.append(("Retry-After", "1") if status in (429, 503) else ("Connection", "close"))
    if status == 429:
        time.sleep(REFUSAL_PAUSE_SECONDS)
    start_response(f"{status} {HTTPStatus(status).phrase}", headers)
    return [(json.dumps({"detail": detail, "code": code}) if is_api else f"{detail}\n").encode()]
