import errno
import sys

from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from annotation.core.errors import NotFound, Unavailable, UserError, WouldUnblind

_TITLES = {
    400: "That did not work",
    403: "Not with your role",
    404: "Not found",
    409: "Not possible now",
    413: "Too large",
    503: "Not available now",
}


def error_page(request: HttpRequest, refusal: UserError) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(refusal), "code": refusal.code}, status=refusal.status)
    if isinstance(refusal, WouldUnblind):
        fields = [(name, value) for name, values in request.POST.lists() for value in values]
        context = {"message": str(refusal), "fields": [f for f in fields if f[0] != "csrfmiddlewaretoken"]}
        return render(request, "errors/unblind.html", context, status=refusal.status)
    titled = {"title": _TITLES[refusal.status], "message": str(refusal)}
    return render(request, "errors/refusal.html", titled, status=refusal.status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, NotFound("There is nothing at this address."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = (
        "The request was malformed or too large, or used a host name that this server does not know. "
        "If that is the cause, the operator can add it to OVERREAD_ALLOWED_HOSTS."
    )
    return _without_session(request, 400, message)


def server_error(request: HttpRequest) -> HttpResponse:
    if _is_outage(sys.exception()):
        message = (
            "The database is busy or unavailable, or a disk is full. What was saved is safe. "
            "Try again in a moment."
        )
        response = _without_session(request, Unavailable.status, message, Unavailable.code)
        response["Retry-After"] = "5"
        return response
    return _without_session(request, 500, "Something went wrong on the server. Its log has the details.")


def _is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
    # PostgreSQL's InternalError comes from a read-only server, or a session that it ended for standing idle.
    return isinstance(error, OperationalError | InterfaceError | InternalError)


def _without_session(request: HttpRequest, status: int, message: str, code: str = "error") -> HttpResponse:
    """Render an error page without the session or the database, since the fault may lie in either."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message, "code": code}, status=status)
    context = {"title": _TITLES.get(status, _TITLES[400]), "message": message}
    return HttpResponse(render_to_string("errors/refusal.html", context), status=status)
