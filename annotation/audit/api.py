from typing import Any

from django.http import StreamingHttpResponse
from django.urls import URLPattern, include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.audit.exports import SUFFIXES, export_trail, require_auditor
from annotation.audit.queries import ANONYMOUS, THE_OPERATOR, EventFilter, matching
from annotation.exporting.api.serializers import file_replies
from annotation.governance.receipts import require_receipt
from annotation.models import AuditEvent, Role, Study
from annotation.reports.finding import public_id_of
from annotation.web.api import PageQuery, Serializer, StudyView, View, page_of, replies
from annotation.web.downloads import attachment
from annotation.writers.formats import FORMATS


class AuditEventSerializer(Serializer):
    number = serializers.IntegerField(help_text="From 1 in each trail, with no gap.")
    at = serializers.DateTimeField()
    actor = serializers.SerializerMethodField(help_text="Null for the operator, and for a failed login.")
    event = serializers.CharField()
    report = serializers.CharField(allow_blank=True)
    details = serializers.DictField()
    hash = serializers.CharField()

    def get_actor(self, event: AuditEvent) -> str | None:
        return event.actor_name or None


class AuditQuery(Serializer):
    actor = serializers.CharField(
        required=False, help_text=f"A user name, `{THE_OPERATOR}` or `{ANONYMOUS}`."
    )
    event = serializers.CharField(required=False, help_text="Such as `corpus.exported`.")
    report = serializers.CharField(
        required=False,
        help_text="A public id or an accession number. Lists and exports that held it count too.",
    )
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


class _OfDestroyedStudy(View):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.study = require_receipt(self.actor, self.kwargs.pop("study")).study


def _wanted(view: Any) -> EventFilter:
    query = view.query(AuditQuery)
    report = public_id_of(actor=view.actor, study=view.study, given=query.pop("report", ""))
    return EventFilter(**query, report=report)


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
            events = matching(self.study, _wanted(self))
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
                wanted = _wanted(self)
                return attachment(
                    export_trail(actor=self.actor, study=self.study, suffix=suffix, wanted=wanted)
                )

        route: URLPattern = path(f"audit.{suffix}", Export.as_view(), name=f"api-{name}-{suffix}")
        return route

    return [path("audit/", Trail.as_view(), name=f"api-{name}"), *map(export, SUFFIXES)]


root_urlpatterns = [
    *_routes(_OfInstallation, "installation-audit"),
    path("receipts/<slug:study>/", include(_routes(_OfDestroyedStudy, "receipt-audit"))),
]
urlpatterns = _routes(_OfStudy, "audit")
