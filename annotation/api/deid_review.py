from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Shape, StudyView, replies
from annotation.api.shapes import note_field
from annotation.selectors.reports import report_named
from annotation.services import leaks


class LeakNoteSerializer(Shape):
    note = note_field()


class ReportLeak(StudyView):
    roles = ()

    @extend_schema(request=LeakNoteSerializer, responses=replies(empty=None))
    def post(self, request: Request, report: str) -> Response:
        """Say that a report still holds an identifier. It is hidden until a lead has mended it."""
        found = report_named(self.study, report)
        leaks.report_leak(actor=self.actor, study=self.study, report=found, **self.body(LeakNoteSerializer))
        return Response(status=204)


urlpatterns = [
    path("reports/<slug:report>/leak/", ReportLeak.as_view(), name="api-leak"),
]
