"""Makes every write safe to repeat: the first request does the work, and a repeat gets its reply.

A form is known by its CSRF token, which Django masks anew for each page that it renders, together with what
was entered. A REST request is known by its `Idempotency-Key`. Refusals are not kept, so they can be retried.
"""

import base64
import hashlib
import json
import logging
import time
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any, TypeVar

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.uploadedfile import UploadedFile
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from annotation.core import keys
from annotation.core.errors import Conflict, Invalid
from annotation.models import IdempotentRequest
from annotation.web.error_pages import error_page

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(days=1)
# How long a repeat waits for the first request to end.
WAIT_SECONDS = 20.0
# How long after its reply a repeat still counts as the second half of a double click.
DOUBLE_CLICK_SECONDS = 10.0
_POLL_SECONDS = 0.05
_KEPT_HEADERS = ("Content-Type", "Location", "Overread-Ignored")

R = TypeVar("R", bound=HttpResponseBase)
logger = logging.getLogger(__name__)


class InProgress(Conflict):
    code = "in_progress"


class KeyReused(Conflict):
    code = "key_reused"


@dataclass(frozen=True, repr=False)
class _Reply:
    status: int
    headers: dict[str, str]
    body: str
    cookies: list[str]
    # The browser's session before and after, which differ if the request logged somebody in or out.
    sessions: list[str]
    user: int | None
    at: float

    def response(self) -> HttpResponse:
        response = HttpResponse(self.body, status=self.status, headers=self.headers)
        response["Idempotent-Replayed"] = "true"
        return response


class _Attempt:
    """One request's hold on its key. It is kept on the request as `attempt`."""

    def __init__(self, name: object, content: object, *, is_form: bool) -> None:
        self.key, self.is_form = keys.keyed_hash("request", repr(name)), is_form
        self._cipher = Fernet(base64.urlsafe_b64encode(keys.keyed_digest("reply", repr((name, content)))))
        self.is_first = False
        # Those of the first reply, for a browser that did not wait for it.
        self.missed_cookies: list[str] = []

    def begin(self) -> _Reply | None:
        """Gives the reply to an earlier request with this key, or None if this is the first."""
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            row, self.is_first = IdempotentRequest.objects.get_or_create(key=self.key)
            if self.is_first:
                return None
            if row.reply is not None:
                break
            if time.monotonic() >= deadline:
                raise InProgress(
                    "This was sent before, and is still under way or was cut off by a restart. "
                    "It was not started a second time. Look whether it was done before you ask for it anew."
                )
            time.sleep(_POLL_SECONDS)
        try:
            return _Reply(**json.loads(self._cipher.decrypt(bytes(row.reply))))
        except InvalidToken:
            raise KeyReused(f"This {HEADER} was used for another request. Give each its own.") from None

    def end(self, request: HttpRequest, response: HttpResponseBase) -> None:
        row = IdempotentRequest.objects.filter(key=self.key)
        # A page that answers a form is, unless it says otherwise, the form with its errors or a preview.
        done = response.status_code in (302, 303) if self.is_form else response.status_code < 300
        if not isinstance(response, HttpResponse) or not (done or getattr(response, "shown_once", False)):
            row.delete()
            return
        reply = _Reply(
            status=response.status_code,
            headers={name: response[name] for name in _KEPT_HEADERS if name in response},
            body=response.content.decode(),
            cookies=[cookie.OutputString() for cookie in response.cookies.values()],
            sessions=[_session_sent(request), request.session.session_key or ""],
            user=request.user.pk,
            at=time.time(),
        )
        row.update(reply=self._cipher.encrypt(json.dumps(asdict(reply)).encode()))


def shown_once(response: R) -> R:
    """Marks a page that follows a change and cannot be made again, such as a new token's."""
    response.__dict__["shown_once"] = True
    return response


def entered(request: HttpRequest) -> object:
    """A form's fields, and its files by name and content."""
    files = [(field, file.name, _digest(file)) for field, given in request.FILES.lists() for file in given]
    return [*request.POST.lists()], files


def _digest(file: UploadedFile) -> str:
    # A file that was encrypted as it arrived was hashed then.
    if known := getattr(file, "sha256", ""):
        return known
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def repeated_form(request: HttpRequest) -> HttpResponse | None:
    """The reply to give if this form was sent before. It reads the request's body."""
    if not request.POST.get("csrfmiddlewaretoken"):
        return None
    attempt = _Attempt((request.get_full_path(), entered(request)), None, is_form=True)
    request.__dict__["attempt"] = attempt
    try:
        reply = attempt.begin()
    except InProgress as refusal:
        return error_page(request, refusal)
    if reply is None:
        return None
    (before, after), sent = reply.sessions, _session_sent(request)
    double_click = time.time() - reply.at < DOUBLE_CLICK_SECONDS
    if double_click and sent == before != after and SessionStore().exists(after):
        attempt.missed_cookies = reply.cookies
    elif request.user.pk != reply.user or (reply.user is None and sent != after):
        # The reply was somebody else's, or its session has ended. The usual checks turn the form away.
        return None
    elif not double_click:
        messages.info(request, "That form had already been sent, so nothing was done a second time.")
    return reply.response()


def repeated_call(request: HttpRequest, user_id: int, body: object) -> HttpResponse | None:
    """The reply to give if this user has sent a REST request with the same key before."""
    if not (key := request.headers[HEADER].strip()):
        raise Invalid(f"The {HEADER} header may not be blank. Leave it out instead.")
    attempt = _Attempt((user_id, key), (request.method, request.get_full_path(), body), is_form=False)
    request.__dict__["attempt"] = attempt
    reply = attempt.begin()
    return reply.response() if reply else None


def _session_sent(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def forget_old_requests() -> None:
    IdempotentRequest.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


class IdempotencyMiddleware(MiddlewareMixin):
    """It comes before the session and CSRF middleware, since logging in changes the cookies of both."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        # The exempt views read their own bodies: REST routes, and pages that receive uploads.
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        return repeated_form(request)

    def process_response(self, request: HttpRequest, response: R) -> R:
        attempt: _Attempt | None = getattr(request, "attempt", None)
        if attempt and attempt.is_first:
            try:
                attempt.end(request, response)
            except DatabaseError:
                # The work is done, so its reply must still go out.
                logger.warning("A reply could not be kept for a repeat of its request")
        for cookie in attempt.missed_cookies if attempt else ():
            response.cookies.pop(cookie.partition("=")[0], None)
            response.cookies.load(cookie)
        return response
