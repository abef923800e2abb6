from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from annotation.refusals import NotFound, Refusal, WouldUnblind

_TITLES = {400: "That did not work", 403: "Not with your role", 404: "Not found", 409: "Not possible now"}


def refusal_page(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(refusal), "code": refusal.code}, status=refusal.status)
    if isinstance(refusal, WouldUnblind):
        fields = [(name, value) for name, values in request.POST.lists() for value in values]
        context = {"message": str(refusal), "fields": [f for f in fields if f[0] != "csrfmiddlewaretoken"]}
        return render(request, "errors/unblind.html", context, status=refusal.status)
    titled = {"title": _TITLES[refusal.status], "message": str(refusal)}
    return render(request, "errors/refusal.html", titled, status=refusal.status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_page(request, NotFound("There is nothing at this address."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = (
        "The request was malformed or too large, or used a host name that this server does not know. "
        "If that is the cause, the operator can add it to OVERREAD_ALLOWED_HOSTS."
    )
    return _without_session(request, 400, message)


def server_error(request: HttpRequest) -> HttpResponse:
    return _without_session(request, 500, "Something went wrong on the server. Its log has the details.")


def _without_session(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """The fault may lie in the session or the database, so neither is touched."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message, "code": "error"}, status=status)
    context = {"title": _TITLES[400], "message": message}
    return HttpResponse(render_to_string("errors/refusal.html", context), status=status)
