from django.urls import include, path

from config.health import health, readiness

urlpatterns = [
    path("healthz", health, name="health"),
    path("readyz", readiness, name="readiness"),
    path("", include("annotation.urls")),
    path("", include("modeling.urls")),
]

handler400 = "annotation.web.error_pages.bad_request"
handler404 = "annotation.web.error_pages.not_found"
handler500 = "annotation.web.error_pages.server_error"
