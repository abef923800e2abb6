"""Headers that every page and reply carries, the size of forms, and the log of requests."""

import logging
import time

from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.utils.functional import empty

from annotation.accounts.sessions import Handler
from annotation.core.errors import TooLarge
from annotation.core.log_events import event
from annotation.formats.limits import MB, in_words
from annotation.web.error_pages import error_page
from config.logs import route_of

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)

# Decoding a form takes up to 50 times its size in memory. Uploads have limits of their own.
FORM_BYTES = 4 * MB
ANONYMOUS_FORM_BYTES = 1 * MB

logger = logging.getLogger("config.requests")


def protect_pages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Hospital computers are shared, so report text must not rest in the browser's cache.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def limit_forms(get_response: Handler) -> Handler:
    """Refuses by the declared length, before the CSRF check reads the body. The REST routes read no form."""

    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH") or ""
        length = int(declared) if declared.isdecimal() else 0
        if length > FORM_BYTES and request.content_type == "application/x-www-form-urlencoded":
            return error_page(request, TooLarge(f"A form may hold {in_words(FORM_BYTES)} at most."))
        is_page = not request.path_info.startswith("/api/")
        if length > ANONYMOUS_FORM_BYTES and is_page and not request.user.is_authenticated:
            return error_page(request, TooLarge("You are not logged in. Log in, then send this again."))
        return get_response(request)

    return middleware


def log_requests(get_response: Handler) -> Handler:
    if not logger.isEnabledFor(logging.INFO):
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        fields = event(
            "request",
            method=request.method,
            route=route_of(request),
            status=response.status_code,
            ms=round(1000 * (time.perf_counter() - started), 1),
            user=_user_id(request),
            address=request.META.get("REMOTE_ADDR"),
        )
        logger.info("Answered a request", extra=fields)
        return response

    return middleware


def _user_id(request: HttpRequest) -> int | None:
    """The user's id, if the request has already loaded it, since the database may be what failed."""
    user = getattr(request, "user", None)
    return None if getattr(user, "_wrapped", None) is empty else getattr(user, "pk", None)
