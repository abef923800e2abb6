from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

import deid
from annotation.deid_review import corrections, elsewhere, leaks
from annotation.deid_review.audit_queries import audit_numbered
from annotation.deid_review.settings import MAX_TERM_LENGTH
from annotation.jobs.api import JobSerializer, accepted
from annotation.models import Leak, Role
from annotation.reading.disclosure import Shows, disclose
from annotation.reports.queries import report_named
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.serializers import note_field


class LeakNoteSerializer(Serializer):
    note = note_field()


class LeakQuery(PageQuery):
    outcome = serializers.ChoiceField(Leak.Outcome.values, default=Leak.Outcome.OPEN)


class LeakSerializer(Serializer):
    id = serializers.IntegerField()
    report = serializers.CharField(source="report.public_id")
    reporter = serializers.CharField(allow_null=True, help_text="Null where the de-identifier failed.")
    reported_at = serializers.DateTimeField(source="created_at")
    outcome = serializers.ChoiceField(Leak.Outcome.values)


class NotedLeakSerializer(Serializer):
    id = serializers.IntegerField()
    reporter = serializers.CharField(allow_null=True)
    reported_at = serializers.DateTimeField()
    text_version = serializers.IntegerField()
    note = serializers.CharField()


class IdentifierSpanSerializer(Serializer):
    start = serializers.IntegerField(min_value=0, help_text="In code points of `original`.")
    end = serializers.IntegerField(min_value=1)
    type = serializers.ChoiceField(list(deid.TYPES))


class ReplacedSpanSerializer(IdentifierSpanSerializer):
    stand_in = serializers.CharField()
    by_hand = serializers.BooleanField()


class ComparisonSerializer(Serializer):
    id = serializers.CharField()
    text_version = serializers.IntegerField()
    purged = serializers.BooleanField(help_text="If so, `original` is the served text and `spans` is empty.")
    original = serializers.CharField()
    served = serializers.CharField()
    spans = ReplacedSpanSerializer(many=True)
    leaks = NotedLeakSerializer(many=True)


class LeaksSeenSerializer(Serializer):
    last_leak = serializers.IntegerField(
        default=None, allow_null=True, help_text="The newest leak that you saw. Later ones stay open."
    )


class MendSerializer(LeaksSeenSerializer):
    spans = IdentifierSpanSerializer(many=True, help_text="Every span to replace, old and new.")
    text_version = serializers.IntegerField(help_text="As the comparison gave it.")
    purged = serializers.BooleanField(default=False, help_text="As the comparison gave it.")
    audit = serializers.IntegerField(
        default=None, allow_null=True, help_text="The audit that this checks for."
    )


class RecurrenceSerializer(Serializer):
    term = serializers.CharField()
    reports = serializers.IntegerField(help_text=f"Counted up to {elsewhere.MAX_COUNTED:,}.")
    report = serializers.CharField(help_text="The first of them, where `before` and `after` stand around it.")
    before = serializers.CharField()
    after = serializers.CharField()


class EverywhereSerializer(Serializer):
    terms = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TERM_LENGTH), min_length=1, max_length=elsewhere.MAX_TERMS
    )


class MendedSerializer(Serializer):
    elsewhere = RecurrenceSerializer(
        many=True, help_text="What was removed here and is still in other reports."
    )
    text_version = serializers.IntegerField()
    served = serializers.CharField()
    hidden = serializers.BooleanField()


class ReportLeak(StudyView):
    roles = ()

    @extend_schema(request=LeakNoteSerializer, responses=replies(empty=None))
    def post(self, request: Request, report: str) -> Response:
        """Say that a report still holds an identifier. It is hidden until a lead has mended it."""
        found = report_named(self.study, report)
        leaks.report_leak(actor=self.actor, study=self.study, report=found, **self.body(LeakNoteSerializer))
        return Response(status=204)


class Leaks(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(parameters=[LeakQuery], responses=replies(ok=page_of(LeakSerializer)))
    def get(self, request: Request) -> Response:
        """Reported leaks, oldest first. Their notes come with the report's comparison."""
        found = self.study.leaks.filter(outcome=self.query(LeakQuery)["outcome"])
        return self.paged(found.select_related("report", "reporter"), LeakSerializer)


class Comparison(StudyView):
    roles = (Role.LEAD,)
    replies_with_text = True

    @extend_schema(responses=replies(ok=ComparisonSerializer))
    def get(self, request: Request, report: str) -> Response:
        """A report's original, its spans and its open leaks. Each request is audited."""
        shown = corrections.compare(
            actor=self.actor, study=self.study, report=report_named(self.study, report)
        )
        return Response(shown)

    @extend_schema(request=MendSerializer, responses=replies(409, ok=MendedSerializer))
    def post(self, request: Request, report: str) -> Response:
        """Replace exactly these spans. Versions that hold what is newly removed are blanked."""
        found, fields = report_named(self.study, report), self.body(MendSerializer)
        number = fields.pop("audit")
        fields["sample"] = None if number is None else audit_numbered(self.study, number)
        fields["spans"] = [deid.Span(**span) for span in fields["spans"]]
        served, removed = corrections.mend(actor=self.actor, study=self.study, report=found, **fields)
        found.refresh_from_db()
        disclose(self.actor, self.study, "report.viewed", found, Shows.TEXT)
        others = elsewhere.find_elsewhere(actor=self.actor, study=self.study, report=found, terms=removed)
        reply = {"text_version": served.number, "served": served.text, "hidden": found.hidden}
        return Response(MendedSerializer({**reply, "elsewhere": others}).data)


class Everywhere(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(request=EverywhereSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Add terms to those always removed, and take them out of every stored report."""
        job = elsewhere.remove_everywhere(
            actor=self.actor, study=self.study, **self.body(EverywhereSerializer)
        )
        return accepted(request, job)


class Dismiss(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(request=LeaksSeenSerializer, responses=replies(empty=None))
    def post(self, request: Request, report: str) -> Response:
        """Close a report's leaks as false alarms, and show it again as it is."""
        found = report_named(self.study, report)
        leaks.dismiss_leaks(
            actor=self.actor, study=self.study, report=found, **self.body(LeaksSeenSerializer)
        )
        return Response(status=204)


urlpatterns = [
    path("reports/<slug:report>/leak/", ReportLeak.as_view(), name="api-leak"),
    path("deid/everywhere/", Everywhere.as_view(), name="api-deid-everywhere"),
    path("deid/leaks/", Leaks.as_view(), name="api-leaks"),
    path("deid/reports/<slug:report>/", Comparison.as_view(), name="api-deid-report"),
    path("deid/reports/<slug:report>/dismiss/", Dismiss.as_view(), name="api-deid-dismiss"),
]
