from typing import Any

from django.conf import settings
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.core import change_times
from annotation.core.bulk import among
from annotation.formats.record import SPLITS, Record
from annotation.importing.reports import add_reports
from annotation.models import Report, Role
from annotation.models.imports import STATUSES
from annotation.search.filters import filter_from, resolved
from annotation.search.finding import search
from annotation.search.listing import listed
from annotation.search.serializers import AS_OF_HEADER, FilterSerializer, ListedReportSerializer, with_as_of
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.api_parsing import Cell, Name

MAX_REPORTS = 2000
_SEARCH_SECONDS = 10.0


class NewReportSerializer(Serializer):
    source_id = Name(help_text="Sending it again with other text corrects the report.")
    # A report that is too long is skipped with its reason, and does not spoil the rest of the request.
    text = serializers.CharField(
        allow_blank=True, trim_whitespace=False, max_length=settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    )
    source_patient = Cell(required=False)
    split = serializers.RegexField(
        f"^({'|'.join(SPLITS)})$", required=False, error_messages={"invalid": "Give train, dev or test."}
    )
    date = serializers.DateField(required=False, allow_null=True)
    icd_codes = serializers.ListField(child=serializers.CharField(), required=False, max_length=200)
    metadata = serializers.DictField(child=Cell(), required=False, help_text="Not de-identified.")
    identifiers = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=200,
        help_text="Names of people, to be removed from the text.",
    )


class AddedReportSerializer(Serializer):
    id = serializers.CharField(allow_null=True, help_text="The public id; null if skipped.")
    source_id = serializers.CharField()
    status = serializers.CharField(help_text=f"One of: {', '.join(STATUSES)}.")
    reason = serializers.CharField(allow_null=True, help_text="Why it was skipped.")


class AddReportsQuery(Serializer):
    queue = serializers.BooleanField(default=True, help_text="False leaves new reports in the pool.")
    site = serializers.CharField(
        default="", allow_blank=True, help_text="The hospital whose ids these are, in a study of several."
    )


def record_from(given: dict[str, Any]) -> Record:
    return Record(
        given["source_id"],
        given["text"],
        given.get("source_patient") or "",
        given.get("split", ""),
        given.get("date"),
        tuple(code.upper() for code in given.get("icd_codes", ())),
        given.get("metadata", {}),
        tuple(("NAME", name) for name in given.get("identifiers", ())),
    )


class Reports(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(
        summary="List the reports",
        description="Oldest first. A slow search may give a short page, so follow `next` until it is null.",
        parameters=[PageQuery, FilterSerializer, AS_OF_HEADER],
        responses=replies(ok=page_of(ListedReportSerializer)),
    )
    def get(self, request: Request) -> Response:
        limit = self.query(PageQuery)["limit"]
        wanted = resolved(self.study, filter_from(self.query(FilterSerializer)))
        began = change_times.as_of(self.study)
        found = search(
            self.actor, self.study, wanted, count=limit + 1, seconds=_SEARCH_SECONDS, start=self.page_start
        )
        reply = self.paged(
            Report.objects.filter(pk__in=among(found.ids)).select_related("patient"),
            lambda page: ListedReportSerializer(listed(self.actor, self.study, page, wanted), many=True).data,
            go_on_from=found.stopped_at,
        )
        return with_as_of(reply, began)

    @extend_schema(
        summary="Add reports",
        description=f"At most {MAX_REPORTS:,} a request. The reply has one entry for each, in order.",
        parameters=[AddReportsQuery],
        request=NewReportSerializer(many=True),
        responses=replies(ok=AddedReportSerializer(many=True)),
    )
    def post(self, request: Request) -> Response:
        query = AddReportsQuery(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        records = [
            record_from(given) for given in self.body(NewReportSerializer, many=True, max_length=MAX_REPORTS)
        ]
        results = add_reports(actor=self.actor, study=self.study, records=records, **query.validated_data)
        return Response(
            [
                {
                    "id": result.public_id or None,
                    "source_id": record.source_id,
                    "status": result.status,
                    "reason": result.reason or None,
                }
                for record, result in zip(records, results, strict=True)
            ]
        )


urlpatterns = [path("reports/", Reports.as_view(), name="api-reports")]
