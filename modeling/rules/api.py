from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.web.api import Serializer, replies
from modeling.core.api import ModelView
from modeling.rules.queries import rules_of
from modeling.rules.services import restore_rules, set_rules


def _by_label() -> serializers.DictField:
    entries = serializers.ListField(child=serializers.CharField())
    return serializers.DictField(child=entries, default=dict, help_text="By label code.")


class TaskRulesSerializer(Serializer):
    keywords = _by_label()
    codes = _by_label()


class RulesSerializer(Serializer):
    tasks = serializers.DictField(child=TaskRulesSerializer(), help_text="By task key.")


class Rules(ModelView):
    @extend_schema(responses=replies(ok=RulesSerializer))
    def get(self, request: Request) -> Response:
        """The keyword patterns and ICD codes that are scored as baselines."""
        return Response({"tasks": {key: rules.to_json() for key, rules in rules_of(self.study).items()}})

    @extend_schema(request=RulesSerializer, responses=replies(ok=RulesSerializer))
    def patch(self, request: Request) -> Response:
        """Replace the lists of the tasks that are named."""
        set_rules(actor=self.actor, study=self.study, lists=self.body(RulesSerializer)["tasks"])
        return self.get(request)

    @extend_schema(responses=replies(ok=RulesSerializer))
    def delete(self, request: Request) -> Response:
        """Go back to the shipped lists."""
        restore_rules(actor=self.actor, study=self.study)
        return self.get(request)


urlpatterns = [path("models/rules/", Rules.as_view(), name="api-model-rules")]
