"""The life of a login session: how it starts, what keeps it alive, and when it ends."""

import time
from collections.abc import Callable

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse

from annotation import audit
from annotation.accounts import lockouts
from annotation.models import User

Handler = Callable[[HttpRequest], HttpResponse]

# The time of the last activity is a signed cookie, tied to its session, so that keeping it writes nothing.
ACTIVITY_COOKIE = "active"
PASSED_SECOND_FACTOR = "passed_second_factor"
JUST_LOGGED_OUT = "just_logged_out"
_STARTED_AT = "started_at"


def address_of(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


def start(request: HttpRequest, user: User, *, method: str, second_factor: bool) -> None:
    auth.login(request, user)
    request.session.update({_STARTED_AT: time.time(), PASSED_SECOND_FACTOR: second_factor})
    request.session.pop(JUST_LOGGED_OUT, None)
    lockouts.remember(user=user, address=address_of(request))
    audit.record(
        user, "user.logged_in", method=method, second_factor=second_factor, address=address_of(request)
    )


def end(request: HttpRequest, *, reason: str) -> None:
    if isinstance(request.user, User):
        audit.record(request.user, "user.logged_out", reason=reason, address=address_of(request))
    auth.logout(request)
    request.session[JUST_LOGGED_OUT] = True


def idle_seconds() -> float:
    return float(settings.OVERREAD_IDLE_MINUTES * 60)


def seconds_left(request: HttpRequest) -> float:
    """Seconds until the idle log-off. This request counts as activity unless a page sent it by itself."""
    return idle_seconds() - (_idle_for(request) if _is_background(request) else 0)


def _idle_for(request: HttpRequest) -> float:
    now = time.time()
    stamp = request.get_signed_cookie(ACTIVITY_COOKIE, None, salt=request.session.session_key or "")
    return now - float(stamp or request.session.get(_STARTED_AT, now))


def _is_background(request: HttpRequest) -> bool:
    """Whether a page sent this request by itself, as a poll or reload, so that it is no sign of activity."""
    headers = request.META
    if "HTTP_HX_REQUEST" in headers or "HTTP_X_BACKGROUND" in headers:
        return request.method == "GET"
    reload = headers.get("HTTP_CACHE_CONTROL") == "max-age=0" and request.method == "GET"
    return reload and "HTTP_SEC_FETCH_USER" not in headers


def page_context(request: HttpRequest) -> dict[str, object]:
    return {
        "idle_seconds": idle_seconds(),
        "idle_seconds_left": lambda: seconds_left(request),
        "sign_on_name": settings.OVERREAD_OIDC_ISSUER and settings.OVERREAD_OIDC_NAME,
    }


def guard(get_response: Handler) -> Handler:
    """Middleware that treats an expired session as anonymous, which pages and the API then refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SESSION_COOKIE_NAME not in request.COOKIES or auth.SESSION_KEY not in request.session:
            return get_response(request)
        if settings.OVERREAD_REQUIRE_SECOND_FACTOR and not request.session.get(PASSED_SECOND_FACTOR):
            end(request, reason="second_factor_required")
            messages.info(request, "A second factor is now required. Log in again to go on.")
        elif idle_seconds() and _idle_for(request) >= idle_seconds():
            end(request, reason="idle")
            messages.info(request, "You were logged out because you were away. Unsaved answers are kept.")
        response = get_response(request)
        if idle_seconds() and auth.SESSION_KEY in request.session and not _is_background(request):
            response.set_signed_cookie(
                ACTIVITY_COOKIE,
                f"{time.time():.6f}",
                salt=request.session.session_key or "",
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware
