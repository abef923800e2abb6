"""Headers that every page and reply carries, and the log of requests."""

import logging
import time

from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.utils.functional import empty

from annotation.accounts.sessions import Handler
from annotation.core.log_events import event
from config.logs import route_of

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)

logger = logging.getLogger("config.requests")


def protect_pages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Hospital computers are shared, so report text must not rest in the browser's cache.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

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
    """Only if the request has looked the user up: the database may be the very thing that failed."""
    user = getattr(request, "user", None)
    return None if getattr(user, "_wrapped", None) is empty else getattr(user, "pk", None)
