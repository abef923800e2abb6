from importlib import import_module

from django.urls import URLPattern, include, path

from annotation.api import documentation
from annotation.api import studies as studies_api
from annotation.views import accounts, home

_PAGE_TOPICS = "agreement deid_review exports imports jobs dashboard"
_API_TOPICS = "agreement deid_review exports imports studies reading adjudication"


def _routes(package: str, topics: str) -> list[URLPattern]:
    return [route for topic in topics.split() for route in import_module(f"{package}.{topic}").urlpatterns]


urlpatterns = [
    *home.urlpatterns,
    *accounts.urlpatterns,
    path("studies/<slug:study>/", include(_routes("annotation.views", _PAGE_TOPICS))),
    path("api/v1/", include([*documentation.urlpatterns, *studies_api.root_urlpatterns])),
    path("api/v1/studies/<slug:study>/", include(_routes("annotation.api", _API_TOPICS))),
]
