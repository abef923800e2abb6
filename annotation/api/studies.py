from django.urls import URLPattern, path
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyView


class Scheme(StudyView):
    roles = ()

    def get(self, request: Request) -> Response:
        return Response({"tasks": [task.as_dict() for task in self.study.scheme.values()]})


root_urlpatterns: list[URLPattern] = []
urlpatterns = [path("scheme/", Scheme.as_view(), name="api-scheme")]
