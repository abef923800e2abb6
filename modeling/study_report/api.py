"""The study report."""

from typing import TYPE_CHECKING

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Role
from annotation.web.api import Serializer, StudyView, replies
from annotation.web.api_errors import ErrorSerializer
from annotation.web.downloads import attachment
from modeling.study_report import services
from modeling.study_report.document import StudyReport

if TYPE_CHECKING:
    pass

_REFUSALS = {(status, "application/json"): ErrorSerializer for status in replies()}


class StudyReportQuery(Serializer):
    min_cell = serializers.IntegerField(
        default=services.DEFAULT_MIN_CELL,
        min_value=1,
        max_value=services.MAX_MIN_CELL,
        help_text="Smaller counts of patients' characteristics and labels are hidden.",
    )
    metadata = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Break down by these columns alone."
    )
    model = serializers.CharField(required=False, help_text="By default the active model.")


class StudyReportTableSerializer(Serializer):
    title = serializers.CharField()
    columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField(child=serializers.JSONField(allow_null=True)))
    notes = serializers.ListField(child=serializers.CharField())


class StudyReportSerializer(Serializer):
    study = serializers.CharField()
    synthetic = serializers.BooleanField()
    made_at = serializers.DateTimeField()
    min_cell = serializers.IntegerField()
    methods = serializers.CharField(allow_blank=True, help_text="Blanks for the authors are in brackets.")
    tables = serializers.DictField(child=StudyReportTableSerializer())


class _Report(StudyView):
    roles = (Role.LEAD, Role.ANALYST)

    def document(self) -> "StudyReport":
        choices = self.query(StudyReportQuery)
        choices["model_version"] = choices.pop("model", "")
        return services.make_report(actor=self.actor, study=self.study, **choices)


@extend_schema(tags=["report"], parameters=[StudyReportQuery])
class ReportAsHtml(_Report):
    @extend_schema(responses={(200, "text/html"): OpenApiTypes.STR, **_REFUSALS})
    def get(self, request: Request) -> HttpResponseBase:
        """The study report, as one file that prints well. It holds no report text."""
        return attachment(services.download(self.document(), "html"))


@extend_schema(tags=["report"], parameters=[StudyReportQuery])
class ReportAsZip(_Report):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY, **_REFUSALS})
    def get(self, request: Request) -> HttpResponseBase:
        """The study report, with each of its tables as a CSV file."""
        return attachment(services.download(self.document(), "zip"))


@extend_schema(tags=["report"], parameters=[StudyReportQuery])
class ReportAsJson(_Report):
    @extend_schema(responses=replies(ok=StudyReportSerializer))
    def get(self, request: Request) -> Response:
        """The study report's tables and draft methods."""
        return Response(self.document().as_json())


urlpatterns = [
    path("report.html", ReportAsHtml.as_view(), name="api-study-report-html"),
    path("report.zip", ReportAsZip.as_view(), name="api-study-report-zip"),
    path("report.json", ReportAsJson.as_view(), name="api-study-report-json"),
]
