"""De-identification of a study as a whole: its counts, its settings, a second run and the purge."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

import deid
from annotation.deid_review.purging import purge_originals
from annotation.deid_review.queries import kept_original_count, open_leak_reports, replacements
from annotation.deid_review.settings import deid_settings, update_deid_settings
from annotation.deid_review.text_versions import refresh_texts
from annotation.jobs.api import JobSerializer, accepted
from annotation.jobs.queries import text_jobs
from annotation.models import Role
from annotation.web.api import Serializer, StudyView, replies


class ClassCountSerializer(Serializer):
    replacements = serializers.IntegerField()
    reports = serializers.IntegerField()


class DeidSummarySerializer(Serializer):
    reports = serializers.IntegerField()
    originals = serializers.IntegerField(help_text="Those not purged.")
    open_leaks = serializers.IntegerField()
    classes = serializers.DictField(child=ClassCountSerializer())
    job = JobSerializer(allow_null=True, help_text="The latest second run or purge.")


class DeidSettingsSerializer(Serializer):
    deidentify = serializers.BooleanField()
    mode = serializers.ChoiceField(deid.MODES)
    day_first = serializers.BooleanField(help_text="Read 03/04/2021 as 3 April.")
    patterns_only = serializers.BooleanField(help_text="For text that is not in English.")
    always = serializers.ListField(child=serializers.CharField(allow_blank=True))
    never = serializers.ListField(child=serializers.CharField(allow_blank=True))
    transformer = serializers.CharField(
        allow_null=True, allow_blank=True, max_length=500, help_text="Only an administrator may change it."
    )


class AgainSerializer(Serializer):
    serve_originals = serializers.BooleanField(
        default=False, help_text="Go on, although de-identification is off and the identifiers come back."
    )


class PurgeSerializer(Serializer):
    confirm = serializers.CharField(help_text="The study's name.")


class LeadView(StudyView):
    roles = (Role.LEAD,)


class Summary(LeadView):
    @extend_schema(responses=replies(ok=DeidSummarySerializer))
    def get(self, request: Request) -> Response:
        """Replacements by class, in the reports' current texts."""
        counts = replacements(self.study)
        summary = {
            "reports": counts.total,
            "originals": kept_original_count(self.study),
            "open_leaks": open_leak_reports(self.study).count(),
            "classes": {
                kind: {"replacements": spans, "reports": counts.reports[kind]}
                for kind, spans in counts.spans.most_common()
            },
            "job": text_jobs(self.study).last(),
        }
        return Response(DeidSummarySerializer(summary).data)


class Settings(LeadView):
    @extend_schema(responses=replies(ok=DeidSettingsSerializer))
    def get(self, request: Request) -> Response:
        """The study's de-identification settings."""
        return Response(deid_settings(self.study))

    @extend_schema(request=DeidSettingsSerializer, responses=replies(ok=DeidSettingsSerializer))
    def patch(self, request: Request) -> Response:
        """Change some of them. Reports already stored follow once the study is de-identified again."""
        changes = self.body(DeidSettingsSerializer, partial=True)
        update_deid_settings(actor=self.actor, study=self.study, **changes)
        return Response(deid_settings(self.study))


class Again(LeadView):
    @extend_schema(request=AgainSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """De-identify every report again under the present settings, keeping the leads' edits."""
        job = refresh_texts(actor=self.actor, study=self.study, **self.body(AgainSerializer))
        return accepted(request, job)


class Purge(LeadView):
    @extend_schema(request=PurgeSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Erase every original for good."""
        job = purge_originals(actor=self.actor, study=self.study, **self.body(PurgeSerializer))
        return accepted(request, job)


urlpatterns = [
    path("deid/", Summary.as_view(), name="api-deid"),
    path("deid/settings/", Settings.as_view(), name="api-deid-settings"),
    path("deid/again/", Again.as_view(), name="api-deid-again"),
    path("deid/purge/", Purge.as_view(), name="api-deid-purge"),
]
