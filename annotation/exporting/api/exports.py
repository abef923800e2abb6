from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core import change_times
from annotation.exporting import services
from annotation.exporting.analysis import Layout, layout_from
from annotation.exporting.api.serializers import ExportQuery, file_replies
from annotation.exporting.crosswalk import crosswalk
from annotation.exporting.selection import contents_from, selection_from
from annotation.models import Report, Role, Round, Split
from annotation.reports.queries import report_named
from annotation.search.serializers import AS_OF_HEADER, with_as_of
from annotation.web.api import UNBLIND, Serializer, StudyView, replies
from annotation.web.downloads import attachment
from annotation.web.serializers import MarkSerializer, answers_field, suggestions_field
from annotation.writers.analysis_formats import CORPUS_FORMATS

_COUNTS = [
    OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description, response=[200])
    for name, description in {
        "Overread-Reports": "How many reports the export held when it began.",
        "Overread-Left-Out": "The study's other reports: filtered=0, excluded=0, hidden=0, unlabelled=0.",
    }.items()
]


class ShownReportSerializer(Serializer):
    id = serializers.CharField()
    text_version = serializers.IntegerField()


class ExportedReadingSerializer(Serializer):
    annotator = serializers.CharField()
    answers = answers_field()
    assisted = serializers.BooleanField()
    round = serializers.IntegerField()
    round_kind = serializers.ChoiceField(Round.Kind.values)
    text_version = serializers.IntegerField()
    guideline_version = serializers.IntegerField(allow_null=True)
    unsure = serializers.BooleanField()
    seconds = serializers.FloatField(allow_null=True)
    marks = MarkSerializer(many=True, required=False)
    earlier_reports = ShownReportSerializer(many=True, required=False)
    retired = serializers.ListField(child=serializers.CharField(), required=False)
    blind_answers = answers_field(required=False)


class ReportInFullSerializer(Serializer):
    id = serializers.CharField()
    patient = serializers.CharField()
    split = serializers.ChoiceField(Split.values)
    text = serializers.CharField(allow_null=True, help_text="Null while the report is hidden for a leak.")
    text_version = serializers.IntegerField()
    labels = answers_field()
    label_sources = serializers.DictField(child=serializers.CharField())
    annotations = ExportedReadingSerializer(many=True)
    state = serializers.ChoiceField(Report.State.values)
    suggestions = suggestions_field()


class ReportInFull(StudyView):
    roles = services.EXPORTERS

    @extend_schema(
        parameters=[UNBLIND],
        responses=replies(409, ok=ReportInFullSerializer),
    )
    def get(self, request: Request, report: str) -> Response:
        """One report's export line, with the active model's suggestions."""
        found = report_named(self.study, report)
        return Response(
            services.view_report(actor=self.actor, study=self.study, report=found, unblind=self.unblind)
        )


class Crosswalk(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(tags=["export"], responses=file_replies("text/csv"))
    def get(self, request: Request) -> StreamingHttpResponse:
        """Every report's public ids beside its source ids and true date. It identifies patients."""
        return attachment(crosswalk(actor=self.actor, study=self.study, suffix="csv"))


def _export_view(suffix: str) -> Any:
    class Export(StudyView):
        roles = services.EXPORTERS

        @extend_schema(
            tags=["export"],
            parameters=[ExportQuery, *_COUNTS, AS_OF_HEADER],
            responses=file_replies(CORPUS_FORMATS[suffix].content_type, 409),
        )
        def get(self, request: Request) -> StreamingHttpResponse:
            """The corpus, streamed. By default, the reports that have at least one final label."""
            query, began = self.query(ExportQuery), change_times.as_of(self.study)
            layout = layout_from(query)
            download = services.export(
                actor=self.actor,
                study=self.study,
                suffix=suffix,
                selection=selection_from(query),
                contents=contents_from(query, answers=suffix == "jsonl" and layout == Layout()),
                layout=layout,
                unblind=query["unblind"],
            )
            return with_as_of(attachment(download), began)

    return Export.as_view()


urlpatterns = [
    *(
        path(f"export.{suffix}", _export_view(suffix), name=f"api-export-{suffix}")
        for suffix in CORPUS_FORMATS
    ),
    path("reports/<slug:report>/", ReportInFull.as_view(), name="api-report"),
    path("crosswalk.csv", Crosswalk.as_view(), name="api-crosswalk"),
]
