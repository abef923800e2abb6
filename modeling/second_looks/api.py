from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs.api import JobSerializer, accepted
from annotation.web.api import PageQuery, Serializer, page_of, replies
from modeling.core.api import ModelView
from modeling.models.second_looks import DEFAULT_CONTROL_PERCENT, DEFAULT_SIZE, MAX_CONTROL_PERCENT, MAX_SIZE
from modeling.second_looks import services
from modeling.second_looks.queries import looks_of, summary


class NewSecondLooksSerializer(Serializer):
    size = serializers.IntegerField(min_value=1, max_value=MAX_SIZE, default=DEFAULT_SIZE)
    control_percent = serializers.IntegerField(
        min_value=0,
        max_value=MAX_CONTROL_PERCENT,
        default=DEFAULT_CONTROL_PERCENT,
        help_text="The share of `size` that is drawn at random.",
    )
    tasks = serializers.ListField(child=serializers.CharField(), default=list, help_text="Empty for all.")


class OutcomesSerializer(Serializer):
    sent = serializers.IntegerField()
    waiting = serializers.IntegerField()
    kept = serializers.IntegerField()
    changed = serializers.IntegerField()
    excluded = serializers.IntegerField()
    called_off = serializers.IntegerField()


class LabelCheckSerializer(Serializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    labels_ranked = serializers.IntegerField()
    labels_doubted = serializers.IntegerField(help_text="Those for which the model preferred another label.")
    suspects = OutcomesSerializer()
    controls = OutcomesSerializer()


class SecondLooksSerializer(Serializer):
    all = OutcomesSerializer()
    suspects = OutcomesSerializer()
    controls = OutcomesSerializer()
    tasks = serializers.DictField(child=OutcomesSerializer())
    sources = serializers.DictField(child=OutcomesSerializer(), help_text="By the source of the label sent.")
    checks = LabelCheckSerializer(many=True)


class SecondLookSerializer(Serializer):
    report = serializers.CharField()
    task = serializers.CharField()
    check = serializers.IntegerField()
    outcome = serializers.CharField(help_text="waiting, kept, changed, excluded or called_off.")
    label = serializers.CharField(help_text="As it was when sent.")  # type: ignore[assignment]
    source = serializers.CharField()  # type: ignore[assignment]
    ruled = serializers.CharField(allow_null=True, help_text="This and the rest are null until the ruling.")
    predicted = serializers.CharField(allow_null=True)
    probability = serializers.FloatField(allow_null=True, help_text="The model's, for `label`.")
    control = serializers.BooleanField(allow_null=True)


class SecondLooks(ModelView):
    @extend_schema(responses=replies(ok=SecondLooksSerializer))
    def get(self, request: Request) -> Response:
        """How many labels were sent for a second look, and what became of them."""
        return Response(summary(self.study))

    @extend_schema(request=NewSecondLooksSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Send the train labels that are likeliest to be wrong to the adjudicators."""
        fields = self.body(NewSecondLooksSerializer)
        return accepted(request, services.request_second_looks(actor=self.actor, study=self.study, **fields))


class Labels(ModelView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(SecondLookSerializer)))
    def get(self, request: Request) -> Response:
        """Each label that was sent. Those of reports that you could still read blind are left out."""
        return self.paged(
            looks_of(self.study).select_related("report", "task"),
            lambda page: services.open_looks(actor=self.actor, study=self.study, looks=page),
        )


class CallOff(ModelView):
    @extend_schema(request=None, responses=replies(409, ok=SecondLooksSerializer))
    def post(self, request: Request) -> Response:
        """Make the labels that still wait final again, as they were."""
        services.call_off(actor=self.actor, study=self.study)
        return Response(summary(self.study))


urlpatterns = [
    path("second-looks/", SecondLooks.as_view(), name="api-second-looks"),
    path("second-looks/labels/", Labels.as_view(), name="api-second-looks-labels"),
    path("second-looks/call-off/", CallOff.as_view(), name="api-second-looks-call-off"),
]
