from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotation.adjudication import queries, services
from annotation.models import DisputedTask, Role, TextVersion
from annotation.questions.conditions import values_of
from annotation.reading.disclosure import Shows, disclose
from annotation.reports.queries import report_named
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.serializers import MarkSerializer, ReportTextSerializer, answers_field, note_field


class DisputeQuery(PageQuery):
    cursor = serializers.RegexField(queries.PLACE, required=False)
    task = serializers.CharField(default="")
    kind = serializers.ChoiceField(DisputedTask.Kind.values, required=False)
    batch = serializers.IntegerField(default=None, min_value=1)


class AnonymousReadingSerializer(Serializer):
    annotator = serializers.CharField(help_text="Reader A, Reader B and so on.")
    answers = answers_field()
    unsure = serializers.BooleanField()
    note = serializers.CharField()
    marks = MarkSerializer(many=True)


class DisputeSerializer(Serializer):
    report = ReportTextSerializer()
    tasks = serializers.ListField(child=serializers.CharField())
    kinds = serializers.DictField(child=serializers.ChoiceField(DisputedTask.Kind.values))
    gap = serializers.IntegerField()
    annotations = AnonymousReadingSerializer(many=True)
    revision = serializers.IntegerField()


class RulingSerializer(Serializer):
    answers = answers_field()
    revision = serializers.IntegerField(min_value=0, help_text="As the queue gave it.")
    note = note_field()


class NewRulingSerializer(RulingSerializer):
    replace = serializers.BooleanField(
        default=False,
        help_text="Replace your own ruling on this revision, if it arrived and nothing followed.",
    )


class HoldSerializer(Serializer):
    until = serializers.DateTimeField()
    revision = serializers.IntegerField()


class ReopeningSerializer(Serializer):
    tasks = serializers.ListField(child=serializers.CharField())
    note = note_field()


class Disagreements(StudyView):
    roles = (Role.ADJUDICATOR,)

    @extend_schema(parameters=[DisputeQuery], responses=replies(ok=page_of(DisputeSerializer)))
    def get(self, request: Request) -> Response:
        """The disputes that you may rule on, the widest gaps first."""
        filters = self.query(DisputeQuery)
        limit, cursor = filters.pop("limit"), filters.pop("cursor", None)
        disputes = queries.narrowed(self.study, queries.open_to(self.actor, self.study), **filters)
        if cursor:
            disputes = queries.after(disputes, cursor)
        # The revision is read before the answers, so that it can be older than they are but never newer.
        found = list(disputes.select_related("report").prefetch_related("tasks__task")[: limit + 1])
        page, report_ids = found[:limit], [dispute.report_id for dispute in found[:limit]]
        if page:
            named = [dispute.report.public_id for dispute in page]
            disclose(self.actor, self.study, "disputes.listed", report_ids, Shows.ANSWERS, reports=named)

        current = TextVersion.objects.filter(report__in=report_ids, current=True)
        texts = {text.report_id: text for text in current}
        readings = queries.anonymous_readings(self.study, report_ids)
        results = [
            {
                "report": {"id": dispute.report.public_id, "text": texts[dispute.report_id].text},
                "tasks": queries.disputed_keys(self.study, dispute),
                "kinds": {disputed.task.key: disputed.kind for disputed in dispute.tasks.all()},
                "gap": dispute.gap,
                "annotations": [
                    {
                        "annotator": reading.reader,
                        "answers": values_of(self.study.questions, reading.answers),
                        "unsure": reading.unsure,
                        "note": reading.note,
                        "marks": reading.marks_in(texts[dispute.report_id]),
                    }
                    for reading in readings[dispute.report_id]
                ],
                "revision": dispute.report.revision,
            }
            for dispute in page
            # Its patient may have been withdrawn meanwhile.
            if dispute.report_id in texts
        ]
        following = None
        if len(found) > limit:
            following = replace_query_param(
                request.build_absolute_uri(), "cursor", queries.place_of(page[-1])
            )
        return Response({"next": following, "results": results})


class Hold(StudyView):
    roles = (Role.ADJUDICATOR,)

    @extend_schema(request=None, responses=replies(409, ok=HoldSerializer))
    def post(self, request: Request, report: str) -> Response:
        """Keep a dispute from the other adjudicators for ten minutes, while you consider it."""
        dispute = services.hold(actor=self.actor, study=self.study, report=report_named(self.study, report))
        return Response({"until": dispute.lease_ends_at, "revision": dispute.report.revision})


class Adjudicate(StudyView):
    roles = (Role.ADJUDICATOR,)

    @extend_schema(request=NewRulingSerializer, responses=replies(409, ok=RulingSerializer))
    def post(self, request: Request, report: str) -> Response:
        """Rule on the disputed tasks. 409 means that the readings have changed since that revision."""
        found = report_named(self.study, report)
        ruling = self.body(NewRulingSerializer)
        made = services.adjudicate(actor=self.actor, study=self.study, report=found, **ruling)
        return Response(RulingSerializer({**ruling, "answers": services.ruled_answers(made)}).data)


class Reopen(StudyView):
    roles = (Role.LEAD, Role.ADJUDICATOR)

    @extend_schema(request=ReopeningSerializer, responses=replies(409, empty=None))
    def post(self, request: Request, report: str) -> Response:
        """Send final labels to the adjudicators. Their history is kept."""
        found = report_named(self.study, report)
        services.reopen(actor=self.actor, study=self.study, report=found, **self.body(ReopeningSerializer))
        return Response(status=204)


urlpatterns = [
    path("disagreements/", Disagreements.as_view(), name="api-disagreements"),
    path("reports/<slug:report>/hold/", Hold.as_view(), name="api-hold"),
    path("reports/<slug:report>/adjudication/", Adjudicate.as_view(), name="api-adjudication"),
    path("reports/<slug:report>/reopen/", Reopen.as_view(), name="api-reopen"),
]
