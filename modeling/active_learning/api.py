from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.batches.api import BatchView, ReadingSettingsSerializer, with_reader_ids
from annotation.jobs.api import JobSerializer, accepted
from annotation.web.api import PageQuery, Serializer, page_of, replies
from modeling.active_learning import services
from modeling.active_learning.queries import describe_draw, draws_of, status
from modeling.core.api import ModelView
from modeling.models.active_learning import DEFAULT_RANDOM_PERCENT, DEFAULT_SIZE, MAX_RANDOM_PERCENT, MAX_SIZE


class NewActiveDrawSerializer(ReadingSettingsSerializer):
    size = serializers.IntegerField(min_value=1, max_value=MAX_SIZE, default=DEFAULT_SIZE)
    random_percent = serializers.IntegerField(
        min_value=0,
        max_value=MAX_RANDOM_PERCENT,
        default=DEFAULT_RANDOM_PERCENT,
        help_text="The share of `size` that is drawn at random from dev and test.",
    )


class NewStandingQueueSerializer(NewActiveDrawSerializer):
    budget = serializers.IntegerField(
        min_value=1,
        max_value=services.MAX_BUDGET,
        allow_null=True,
        default=None,
        help_text="It stops after this many more reports.",
    )


class ActiveDrawSerializer(Serializer):
    id = serializers.IntegerField()
    chosen = serializers.IntegerField(help_text="Train reports.")
    batch = serializers.IntegerField(allow_null=True, help_text="The batch of the train reports.")
    chosen_by = serializers.CharField(allow_blank=True)
    version = serializers.IntegerField(allow_null=True)
    random = serializers.IntegerField(help_text="Dev and test reports.")
    sample = serializers.IntegerField(allow_null=True, help_text="The random batch that those joined.")
    standing = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class StandingQueueSerializer(Serializer):
    running = serializers.BooleanField()
    size = serializers.IntegerField()
    random_percent = serializers.IntegerField()
    budget = serializers.IntegerField(allow_null=True, help_text="Reports that it may still draw.")
    stopped_because = serializers.CharField(allow_blank=True)


class ActiveLearningSerializer(Serializer):
    draws = serializers.IntegerField()
    chosen = serializers.IntegerField()
    random = serializers.IntegerField()
    unfinished = serializers.IntegerField(help_text="Drawn reports that still wait for a reader.")
    train_pool = serializers.IntegerField()
    queue = StandingQueueSerializer()
    curve_version = serializers.IntegerField(allow_null=True, help_text="The newest with a learning curve.")
    outlook = serializers.DictField(
        help_text="By task key, that curve's end: reports, macro_f1, its gain over half as many labels, "
        "and an outlook of climbing, level or unclear."
    )


class Status(ModelView):
    @extend_schema(responses=replies(ok=ActiveLearningSerializer))
    def get(self, request: Request) -> Response:
        """What has been drawn, the standing queue, and whether more labels still help."""
        return Response(status(self.study))


class Draws(ModelView, BatchView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(ActiveDrawSerializer)))
    def get(self, request: Request) -> Response:
        """Every draw, oldest first."""
        return self.paged(draws_of(self.study), lambda page: map(describe_draw, page))

    @extend_schema(request=NewActiveDrawSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Queue the train reports that the model is least sure of. The job's result is the draw."""
        fields = with_reader_ids(self.study, self.body(NewActiveDrawSerializer))
        return accepted(request, services.request_draw(actor=self.actor, study=self.study, **fields))


class Queue(BatchView):
    @extend_schema(request=NewStandingQueueSerializer, responses=replies(409, ok=StandingQueueSerializer))
    def post(self, request: Request) -> Response:
        """Start the standing queue, or replace its settings. It draws whenever the readers run low."""
        fields = with_reader_ids(self.study, self.body(NewStandingQueueSerializer))
        queue = services.start_queue(actor=self.actor, study=self.study, **fields)
        return Response(StandingQueueSerializer(queue).data)

    @extend_schema(responses=replies(409, empty=None))
    def delete(self, request: Request) -> Response:
        """Stop it. What it has drawn stays before the readers."""
        services.stop_queue(actor=self.actor, study=self.study)
        return Response(status=204)


urlpatterns = [
    path("active-learning/", Status.as_view(), name="api-active-learning"),
    path("active-learning/draws/", Draws.as_view(), name="api-active-learning-draws"),
    path("active-learning/queue/", Queue.as_view(), name="api-active-learning-queue"),
]
