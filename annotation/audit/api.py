from typing import Any

from django.http import StreamingHttpResponse
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.audit.exports import SUFFIXES, export_trail, require_auditor
from annotation.audit.queries import THE_OPERATOR, EventFilter, matching
from annotation.exporting.api.serializers import file_replies
from annotation.models import AuditEvent, Role, Study
from annotation.web.api import PageQuery, Serializer, StudyView, View, page_of, replies
from annotation.web.downloads import attachment
from annotation.writers.formats import FORMATS


class AuditEventSerializer(Serializer):
    number = serializers.IntegerField(help_text="From 1 in each trail, with no gap.")
    at = serializers.DateTimeField()
    actor = serializers.SerializerMethodField(help_text="Null for the operator.")
    event = serializers.CharField()
    report = serializers.CharField(allow_blank=True)
    details = serializers.DictField()
    hash = serializers.CharField()

    def get_actor(self, event: AuditEvent) -> str | None:
        return event.actor_name or None


class AuditQuery(Serializer):
    actor = serializers.CharField(required=False, help_text=f"A user name, or `{THE_OPERATOR}`.")
    event = serializers.CharField(required=False, help_text="Such as `corpus.exported`.")
    report = serializers.CharField(required=False, help_text="A public id.")
    since = serializers.DateField(required=False, help_text="The first day, in the server's time zone.")
    until = serializers.DateField(required=False, help_text="The last day.")


AuditPage = page_of(AuditEventSerializer)


class _OfStudy(StudyView):
    roles = (Role.LEAD,)


class _OfInstallation(View):
    study: Study | None = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        require_auditor(self.actor, None)


def _routes(base: Any, name: str) -> list[URLPattern]:
    operation = name.replace("-", "_")

    class Trail(base):  # type: ignore[misc]
        @extend_schema(
            operation_id=f"{operation}_list",
            tags=["audit"],
            parameters=[PageQuery, AuditQuery],
            responses=replies(ok=AuditPage),
        )
        def get(self, request: Request) -> Response:
            """Who did what, oldest first. Leads see a study's trail; administrators, the server's."""
            events = matching(self.study, EventFilter(**self.query(AuditQuery)))
            page: Response = self.paged(events, AuditEventSerializer, by="number")
            return page

    def export(suffix: str) -> URLPattern:
        class Export(base):  # type: ignore[misc]
            @extend_schema(
                operation_id=f"{operation}_{suffix}",
                tags=["audit"],
                parameters=[AuditQuery],
                responses=file_replies(FORMATS[suffix].content_type),
            )
            def get(self, request: Request) -> StreamingHttpResponse:
                """The trail, streamed."""
                wanted = EventFilter(**self.query(AuditQuery))
                return attachment(
                    export_trail(actor=self.actor, study=self.study, suffix=suffix, wanted=wanted)
                )

        route: URLPattern = path(f"audit.{suffix}", Export.as_view(), name=f"api-{name}-{suffix}")
        return route

    return [path("audit/", Trail.as_view(), name=f"api-{name}"), *map(export, SUFFIXES)]


root_urlpatterns = _routes(_OfInstallation, "installation-audit")
urlpatterns = _routes(_OfStudy, "audit")
