from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.http import require_safe


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


urlpatterns = [
    path("healthz", health, name="health"),
    path("", include("annotation.urls")),
    path("", include("modeling.urls")),
]

handler400 = "annotation.views.errors.bad_request"
handler404 = "annotation.views.errors.not_found"
handler500 = "annotation.views.errors.server_error"
