"""Routes that take one report out of the study, or send it back to the readers."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Role
from annotation.reading import exclusions, retiring
from annotation.reports.queries import report_named
from annotation.web.api import StudyView, replies
from annotation.web.serializers import ExclusionSerializer


class ExcludeReport(StudyView):
    roles = (Role.LEAD, Role.ADJUDICATOR)

    @extend_schema(request=ExclusionSerializer, responses=replies(empty=None))
    def post(self, request: Request, report: str) -> Response:
        """Take a report out of the study. Its answers are kept."""
        found = report_named(self.study, report)
        exclusions.exclude(actor=self.actor, study=self.study, report=found, **self.body(ExclusionSerializer))
        return Response(status=204)

    @extend_schema(responses=replies(empty=None))
    def delete(self, request: Request, report: str) -> Response:
        """Restore an excluded report. For leads only."""
        exclusions.restore(actor=self.actor, study=self.study, report=report_named(self.study, report))
        return Response(status=204)


class ReadAgain(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(request=None, responses=replies(409, empty=None))
    def post(self, request: Request, report: str) -> Response:
        """Retire the report's answers and rulings, and open a new blind round on its current text."""
        retiring.read_again(actor=self.actor, study=self.study, report=report_named(self.study, report))
        return Response(status=204)


urlpatterns = [
    path("reports/<slug:report>/reread/", ReadAgain.as_view(), name="api-reread"),
    path("reports/<slug:report>/exclusion/", ExcludeReport.as_view(), name="api-exclusion"),
]
