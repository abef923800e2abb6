from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.deid_review.section_queries import last_cut, sections_in_sample, without_sections
from annotation.deid_review.sections import choose_sections
from annotation.jobs.api import JobSerializer
from annotation.models import Role
from annotation.text.sections import SECTIONS
from annotation.web.api import Serializer, StudyView, replies


class SectionsSerializer(Serializer):
    sections = serializers.ListField(
        child=serializers.ChoiceField(list(SECTIONS)), max_length=100, help_text="Empty for the whole text."
    )
    sampled = serializers.IntegerField(read_only=True)
    found = serializers.DictField(
        child=serializers.IntegerField(), read_only=True, help_text="The sampled reports with each section."
    )
    without_sections = serializers.IntegerField(read_only=True, help_text="Reports that are served whole.")
    job = JobSerializer(read_only=True, allow_null=True, help_text="The latest that cut the reports again.")


class Sections(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(responses=replies(ok=SectionsSerializer))
    def get(self, request: Request) -> Response:
        """The sections that the study reads and trains on, and how many reports have each."""
        sampled, found = sections_in_sample(self.study)
        facts = {"sections": self.study.sections, "sampled": sampled, "found": found}
        facts |= {"without_sections": without_sections(self.study).count(), "job": last_cut(self.study)}
        return Response(SectionsSerializer(facts).data)

    @extend_schema(request=SectionsSerializer, responses=replies(ok=SectionsSerializer))
    def put(self, request: Request) -> Response:
        """Choose the sections. Reports that are already stored are cut again by `job`."""
        choose_sections(actor=self.actor, study=self.study, **self.body(SectionsSerializer))
        return self.get(request)


urlpatterns = [path("sections/", Sections.as_view(), name="api-sections")]
