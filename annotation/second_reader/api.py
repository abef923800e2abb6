from django.urls import path
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Role
from annotation.second_reader.queries import SecondReader, figures
from annotation.second_reader.services import configure
from annotation.web.api import Serializer, StudyView, replies

_FIGURES = resolve_type_hint(SecondReader)  # type: ignore[no-untyped-call]


class SecondReaderSettingsSerializer(Serializer):
    enabled = serializers.BooleanField(required=False, allow_null=True)
    check_percent = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=100,
        help_text="The share of the model's agreements that a second person reads all the same.",
    )


class ModelAsSecondReader(StudyView):
    roles = (Role.LEAD, Role.ANALYST)

    @extend_schema(responses=replies(ok=_FIGURES))
    def get(self, request: Request) -> Response:
        """The readings that a model saved as second reader, and the error that random checks found."""
        return Response(figures(self.study))

    @extend_schema(request=SecondReaderSettingsSerializer, responses=replies(409, ok=_FIGURES))
    def patch(self, request: Request) -> Response:
        """Let the active model be the second reader of train reports, or stop it."""
        configure(actor=self.actor, study=self.study, **self.body(SecondReaderSettingsSerializer))
        return Response(figures(self.study))


urlpatterns = [path("second-reader/", ModelAsSecondReader.as_view(), name="api-second-reader")]
