from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.exporting import releases
from annotation.exporting.api.serializers import CorpusChoices, file_replies
from annotation.exporting.release_queries import described, release_named, releases_of
from annotation.exporting.selection import contents_from, selection_from
from annotation.exporting.services import EXPORTERS
from annotation.models import Role
from annotation.web.api import UNBLIND, PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.downloads import attachment


class NewReleaseSerializer(CorpusChoices):
    name = serializers.CharField(help_text="Such as v1.0. It can never be used again.")
    description = serializers.CharField(default="", allow_blank=True, help_text="Markdown, for the card.")
    licence = serializers.CharField(default="", allow_blank=True)


class ReleasedFileSerializer(Serializer):
    name = serializers.CharField()
    size = serializers.IntegerField()
    sha256 = serializers.CharField()


class ReleaseSerializer(Serializer):
    name = serializers.CharField()
    state = serializers.ChoiceField(["building", "ready", "failed", "withdrawn"])
    reason = serializers.CharField(allow_null=True, help_text="Why it failed or was withdrawn.")
    description = serializers.CharField()
    licence = serializers.CharField()
    frozen_at = serializers.DateTimeField(allow_null=True)
    withdrawn_at = serializers.DateTimeField(allow_null=True)
    size = serializers.IntegerField(allow_null=True)
    sha256 = serializers.CharField(allow_null=True, help_text="Of the zip.")
    files = ReleasedFileSerializer(many=True)
    counts = serializers.DictField()


class ReleaseView(StudyView):
    roles = EXPORTERS
    writing_roles = (Role.LEAD,)


class Releases(ReleaseView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(ReleaseSerializer)))
    def get(self, request: Request) -> Response:
        """The study's releases, oldest first."""
        return self.paged(releases_of(self.study), lambda page: map(described, page))

    @extend_schema(request=NewReleaseSerializer, responses=replies(409, accepted=ReleaseSerializer))
    def post(self, request: Request) -> Response:
        """Ask a worker to freeze a release. It can be downloaded once its state is `ready`."""
        body = self.body(NewReleaseSerializer)
        release = releases.create_release(
            actor=self.actor,
            study=self.study,
            selection=selection_from(body),
            contents=contents_from(body, answers=True),
            **{name: body[name] for name in ("name", "description", "licence")},
        )
        return Response(described(release), status=202)


class OneRelease(ReleaseView):
    @extend_schema(responses=replies(ok=ReleaseSerializer))
    def get(self, request: Request, name: str) -> Response:
        """A release's state, counts and checksums."""
        return Response(described(release_named(self.study, name)))


class DownloadRelease(ReleaseView):
    @extend_schema(parameters=[UNBLIND], responses=file_replies("application/zip", 409))
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """The release's zip, the same bytes every time. 409 unless it is ready."""
        release = release_named(self.study, name)
        return attachment(
            releases.download_release(
                actor=self.actor, study=self.study, release=release, unblind=self.unblind
            )
        )


class WithdrawRelease(ReleaseView):
    @extend_schema(request=None, responses=replies(ok=ReleaseSerializer))
    def post(self, request: Request, name: str) -> Response:
        """Delete the release's file for good. Its name, card and checksums stay."""
        release = release_named(self.study, name)
        releases.withdraw_release(actor=self.actor, study=self.study, release=release)
        return Response(described(release))


urlpatterns = [
    path("releases/", Releases.as_view(), name="api-releases"),
    path("releases/<str:name>/", OneRelease.as_view(), name="api-release"),
    path("releases/<str:name>/download/", DownloadRelease.as_view(), name="api-release-download"),
    path("releases/<str:name>/withdraw/", WithdrawRelease.as_view(), name="api-release-withdraw"),
]
