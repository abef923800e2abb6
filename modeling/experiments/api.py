from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.web.api import PageQuery, Serializer, page_of, replies
from modeling.core.api import ModelView
from modeling.experiments import services
from modeling.experiments.queries import (
    as_csv,
    experiment_numbered,
    experiment_status,
    experiments_of,
    table_named,
)
from modeling.ml.experiments.plan import EXPERIMENTS
from modeling.models import Experiment


class NewExperimentSerializer(Serializer):
    name = serializers.ChoiceField(list(EXPERIMENTS))
    options = serializers.DictField(default=dict, help_text="As for `overread experiment --set`.")


class ExperimentSerializer(NewExperimentSerializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(["running", "stopped", "done"])
    done = serializers.IntegerField()
    cells = serializers.IntegerField()
    error = serializers.CharField()
    outcome = serializers.JSONField(allow_null=True, help_text="Its tables and plots, once it is done.")


def _shown(experiment: Experiment) -> dict[str, Any]:
    return {
        "id": experiment.pk,
        "name": experiment.name,
        "options": experiment.options,
        **asdict(experiment_status(experiment)),
        "outcome": experiment.outcome,
    }


class Experiments(ModelView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(ExperimentSerializer)))
    def get(self, request: Request) -> Response:
        """The study's experiments, oldest first."""
        return self.paged(experiments_of(self.study), lambda page: map(_shown, page))

    @extend_schema(request=NewExperimentSerializer, responses=replies(409, accepted=ExperimentSerializer))
    def post(self, request: Request) -> Response:
        """Start an experiment. It counts as a look at the test split."""
        given = self.body(NewExperimentSerializer)
        return Response(_shown(services.start_experiment(actor=self.actor, study=self.study, **given)), 202)


class OneExperiment(ModelView):
    @extend_schema(responses=replies(ok=ExperimentSerializer))
    def get(self, request: Request, experiment: int) -> Response:
        """Its progress or its outcome."""
        return Response(_shown(experiment_numbered(self.study, experiment)))


class Resumption(ModelView):
    @extend_schema(request=None, responses=replies(409, ok=ExperimentSerializer))
    def post(self, request: Request, experiment: int) -> Response:
        """Go on after a failure or a cancellation, keeping the cells that have finished."""
        found = experiment_numbered(self.study, experiment)
        services.resume_experiment(actor=self.actor, study=self.study, experiment=found)
        return Response(_shown(found))


class Cancellation(ModelView):
    @extend_schema(request=None, responses=replies(ok=ExperimentSerializer))
    def post(self, request: Request, experiment: int) -> Response:
        """Stop it. It can be resumed."""
        found = experiment_numbered(self.study, experiment)
        services.cancel_experiment(actor=self.actor, study=self.study, experiment=found)
        return Response(_shown(found))


class ExperimentTable(ModelView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR, **replies()})
    def get(self, request: Request, experiment: int, table: str) -> HttpResponse:
        """One of its tables, by key."""
        content = as_csv(table_named(experiment_numbered(self.study, experiment), table))
        return HttpResponse(content, "text/csv; charset=utf-8")


urlpatterns = [
    path("experiments/", Experiments.as_view(), name="api-experiments"),
    path("experiments/<int:experiment>/", OneExperiment.as_view(), name="api-experiment"),
    path("experiments/<int:experiment>/resume/", Resumption.as_view(), name="api-experiment-resume"),
    path("experiments/<int:experiment>/cancel/", Cancellation.as_view(), name="api-experiment-cancel"),
    path(
        "experiments/<int:experiment>/<slug:table>.csv",
        ExperimentTable.as_view(),
        name="api-experiment-table",
    ),
]
