from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Guideline, Role
from annotation.reading.guidelines import current_guideline
from annotation.studies.guidelines import publish_guideline
from annotation.web.api import Serializer, StudyView, replies


class GuidelineSerializer(Serializer):
    version = serializers.IntegerField(read_only=True)
    general = serializers.CharField(allow_blank=True, help_text="Markdown.")
    by_task = serializers.DictField(child=serializers.CharField(allow_blank=True), default=dict)
    summary = serializers.CharField(default="", allow_blank=True, max_length=500)
    changed_tasks = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Empty for a change of wording alone."
    )
    earlier_answers = serializers.ChoiceField(Guideline.EarlierAnswers.values, default="keep")


class CurrentGuideline(StudyView):
    roles = ()
    writing_roles = (Role.LEAD,)

    @extend_schema(responses=replies(ok=GuidelineSerializer))
    def get(self, request: Request) -> Response:
        """The current version."""
        return Response(GuidelineSerializer(current_guideline(self.study)).data)

    @extend_schema(request=GuidelineSerializer, responses=replies(created=GuidelineSerializer))
    def post(self, request: Request) -> Response:
        """Publish the next version, whole."""
        guideline = publish_guideline(actor=self.actor, study=self.study, **self.body(GuidelineSerializer))
        return Response(GuidelineSerializer(guideline).data, status=201)


urlpatterns = [path("guideline/", CurrentGuideline.as_view(), name="api-guideline")]
