from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs.api import JobSerializer, accepted
from annotation.models import Role
from annotation.web.api import Serializer, replies
from modeling.core.api import ModelView
from modeling.sharing import services
from modeling.sharing.queries import warnings_before_sharing
from modeling.versions.queries import version_named


class VocabularySerializer(Serializer):
    words = serializers.ListField(child=serializers.CharField(), help_text="The commonest first.")
    warnings = serializers.ListField(child=serializers.CharField())


class BundlingSerializer(Serializer):
    strike = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Words to leave out."
    )


class BundleFileSerializer(Serializer):
    bundle = serializers.FileField()


class Vocabulary(ModelView):
    roles = (Role.LEAD,)

    @extend_schema(responses=replies(409, ok=VocabularySerializer))
    def get(self, request: Request, model: str) -> Response:
        """The words that a bundle of this version would hold. Read them before sharing it."""
        version = version_named(self.study, model)
        words = services.review_vocabulary(actor=self.actor, study=self.study, version=version)
        return Response({"words": words, "warnings": warnings_before_sharing(self.study, version)})


class Bundle(ModelView):
    roles = (Role.LEAD,)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY, **replies(409)})
    def get(self, request: Request, model: str) -> FileResponse:
        """Download the bundle that was last made of this version."""
        version = version_named(self.study, model)
        name, content = services.open_bundle(actor=self.actor, study=self.study, version=version)
        return FileResponse(content, as_attachment=True, filename=name)

    @extend_schema(request=BundlingSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request, model: str) -> Response:
        """Make a bundle of this version."""
        version, strike = version_named(self.study, model), self.body(BundlingSerializer)["strike"]
        return accepted(
            request,
            services.request_bundle(actor=self.actor, study=self.study, version=version, strike=strike),
        )


class BundleImport(ModelView):
    roles = (Role.LEAD,)
    parser_classes = [MultiPartParser]

    @extend_schema(request=BundleFileSerializer, responses=replies(accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Add another installation's bundle as a version, scored on this study's dev labels."""
        content = self.body(BundleFileSerializer)["bundle"]
        return accepted(request, services.request_import(actor=self.actor, study=self.study, content=content))


urlpatterns = [
    path("models/import/", BundleImport.as_view(), name="api-model-import"),
    path("models/<slug:model>/vocabulary/", Vocabulary.as_view(), name="api-model-vocabulary"),
    path("models/<slug:model>/bundle/", Bundle.as_view(), name="api-model-bundle"),
]
