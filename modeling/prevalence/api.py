from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.batches.api import BatchSerializer, BatchView, described
from annotation.batches.services import MAX_DRAW
from annotation.exporting.api.serializers import StrictSerializer
from annotation.web.api import Serializer, replies
from modeling.cohorts.api import TAGS, model_field
from modeling.core.api import ModelView
from modeling.prevalence.estimates import prevalence
from modeling.prevalence.services import SAMPLE_SIZE, draw_sample


class PrevalenceQuery(StrictSerializer):
    model = model_field("the classification whose model has seen least of the sample")
    batch = serializers.IntegerField(
        default=None, help_text="Default: the sample with most reports to check a model."
    )


class ShareSerializer(Serializer):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    reason = serializers.CharField(required=False, help_text="Why there is no value.")


class RawCountSerializer(Serializer):
    count = serializers.IntegerField()
    value = serializers.FloatField(allow_null=True)


class LabelPrevalenceSerializer(Serializer):
    name = serializers.CharField()
    raw = RawCountSerializer()
    labels_only = ShareSerializer()
    prediction_powered = ShareSerializer()


class TaskPrevalenceSerializer(Serializer):
    title = serializers.CharField()
    population = serializers.IntegerField(help_text="The reports that the shares are of.")
    counted = serializers.IntegerField(help_text="Those of them that enter by their final label.")
    n = serializers.IntegerField(help_text="The sampled reports that check the model.")
    learnt_from = serializers.IntegerField(help_text="Those read before it was trained, which cannot.")
    disputed = serializers.IntegerField()
    unread = serializers.IntegerField()
    labels = serializers.DictField(child=LabelPrevalenceSerializer(), help_text="By code.")


class PrevalenceSampleSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    method = serializers.CharField()
    drawn = serializers.IntegerField()


class PrevalenceSerializer(Serializer):
    model = serializers.CharField(allow_null=True)
    batch = PrevalenceSampleSerializer(allow_null=True)
    reports = serializers.IntegerField()
    reason = serializers.CharField(help_text="Why nothing is estimated, or empty.")
    notes = serializers.ListField(child=serializers.CharField())
    tasks = serializers.DictField(child=TaskPrevalenceSerializer(), help_text="By key.")


class Prevalence(ModelView):
    @extend_schema(tags=TAGS, parameters=[PrevalenceQuery], responses=replies(409, ok=PrevalenceSerializer))
    def get(self, request: Request) -> Response:
        """Each label's share of the cohort, with 95% intervals. As `overread prevalence --json`."""
        return Response(prevalence(self.study, **self.query(PrevalenceQuery)))


class NewSampleSerializer(Serializer):
    size = serializers.IntegerField(default=SAMPLE_SIZE, min_value=1, max_value=MAX_DRAW)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=2**31)


class Sample(BatchView):
    @extend_schema(tags=TAGS, request=NewSampleSerializer, responses=replies(409, created=BatchSerializer))
    def post(self, request: Request) -> Response:
        """Draw a random sample whose readers see no suggestions, to check the model's counts."""
        batch = draw_sample(actor=self.actor, study=self.study, **self.body(NewSampleSerializer))
        return Response(described(self.study, [batch])[0], status=201)


urlpatterns = [
    path("prevalence/", Prevalence.as_view(), name="api-prevalence"),
    path("prevalence/sample/", Sample.as_view(), name="api-prevalence-sample"),
]
