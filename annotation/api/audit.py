from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import PageQuery, Shape, StudyView, page_of, replies
from annotation.models import Role


class AuditEventSerializer(Shape):
    id = serializers.IntegerField()
    at = serializers.DateTimeField()
    actor = serializers.CharField(
        source="actor.username", allow_null=True, help_text="Null for the operator."
    )
    event = serializers.CharField()
    report = serializers.CharField(allow_blank=True)
    details = serializers.DictField()


class Trail(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(AuditEventSerializer)))
    def get(self, request: Request) -> Response:
        """Who did what, oldest first."""
        return self.paged(self.study.audit_events.select_related("actor"), AuditEventSerializer)


urlpatterns = [path("audit/", Trail.as_view(), name="api-audit")]
