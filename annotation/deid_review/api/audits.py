from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.deid_review import audits as deid_audits
from annotation.deid_review.audit_queries import audit_numbered, audit_results
from annotation.models import Role
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies


class AuditDrawSerializer(Serializer):
    size = serializers.IntegerField(
        default=deid_audits.DEFAULT_SIZE, min_value=1, max_value=deid_audits.MAX_SIZE
    )


class AuditShareSerializer(Serializer):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    n = serializers.IntegerField()
    reason = serializers.CharField(required=False, help_text="Why there is no value.")


class AuditedReportSerializer(Serializer):
    id = serializers.CharField()
    missed = serializers.IntegerField(allow_null=True, help_text="Identifier words. Null until checked.")


class DeidAuditSerializer(Serializer):
    id = serializers.IntegerField()
    drawn_at = serializers.DateTimeField()
    drawn_from = serializers.IntegerField()
    size = serializers.IntegerField()
    checked = serializers.IntegerField()
    next = serializers.CharField(allow_null=True, help_text="The report to check next.")
    recall = AuditShareSerializer()
    precision = AuditShareSerializer()
    leak_rate = AuditShareSerializer()
    recall_by_class = serializers.DictField(child=AuditShareSerializer())
    reports = AuditedReportSerializer(many=True)


class Audits(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(
        parameters=[PageQuery],
        responses=replies(ok=page_of(DeidAuditSerializer)),
    )
    def get(self, request: Request) -> Response:
        """The audits of the de-identifier, oldest first."""
        return self.paged(self.study.deid_audits.all(), lambda page: map(audit_results, page))

    @extend_schema(request=AuditDrawSerializer, responses=replies(409, created=DeidAuditSerializer))
    def post(self, request: Request) -> Response:
        """Draw a random sample. Check each report by posting its spans with `audit`."""
        audit = deid_audits.draw_audit(actor=self.actor, study=self.study, **self.body(AuditDrawSerializer))
        return Response(audit_results(audit), status=201)


class Audit(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(responses=replies(ok=DeidAuditSerializer))
    def get(self, request: Request, audit: int) -> Response:
        """Recall, precision and leak rate over the reports checked so far, with 95% intervals."""
        return Response(audit_results(audit_numbered(self.study, audit)))


urlpatterns = [
    path("deid/audits/", Audits.as_view(), name="api-deid-audits"),
    path("deid/audits/<int:audit>/", Audit.as_view(), name="api-deid-audit"),
]
