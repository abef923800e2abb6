from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation.jobs import services
from annotation.jobs.queries import jobs_of, why_not_retriable
from annotation.models import Job, Role
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies


class ListedJobSerializer(Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    queue = serializers.ChoiceField(Job.Queue.values)
    state = serializers.ChoiceField(Job.State.values)
    attempt = serializers.IntegerField(help_text="How many times a worker has started it.")
    done = serializers.IntegerField()
    total = serializers.IntegerField(allow_null=True)
    stage = serializers.CharField(allow_blank=True)
    error = serializers.CharField(allow_blank=True)
    retriable = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)

    def get_retriable(self, job: Job) -> bool:
        return not why_not_retriable(job)


class JobSerializer(ListedJobSerializer):
    result = serializers.JSONField(allow_null=True, help_text="Of a training: as `overread train --json`.")


def accepted(request: Request, job: Job) -> Response:
    """The reply of any route that starts a job."""
    url = reverse("api-job", [job.study.slug, job.pk], request=request)
    return Response(JobSerializer(job).data, status=202, headers={"Location": url})


class JobsQuery(PageQuery):
    state = serializers.ChoiceField(Job.State.values, required=False)


class JobView(StudyView):
    roles = (Role.LEAD,)

    def job(self, number: int) -> Job:
        return get_object_or_404(self.study.jobs, pk=number)


class Jobs(JobView):
    @extend_schema(parameters=[JobsQuery], responses=replies(ok=page_of(ListedJobSerializer)))
    def get(self, request: Request) -> Response:
        """The study's background jobs, oldest first."""
        state = self.query(JobsQuery).get("state", "")
        return self.paged(jobs_of(self.study, state).defer("result"), ListedJobSerializer)


class OneJob(JobView):
    @extend_schema(responses=replies(ok=JobSerializer))
    def get(self, request: Request, job: int) -> Response:
        """A job's progress, and then its result or its error."""
        return Response(JobSerializer(self.job(job)).data)


class Cancel(JobView):
    @extend_schema(request=None, responses=replies(409, ok=JobSerializer))
    def post(self, request: Request, job: int) -> Response:
        """Stop a job at its next step. One that has already ended stays as it is."""
        services.cancel(actor=self.actor, study=self.study, job=self.job(job))
        return Response(JobSerializer(self.job(job)).data)


class Retry(JobView):
    @extend_schema(request=None, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request, job: int) -> Response:
        """Run a failed or cancelled job again. One that is waiting or running stays as it is."""
        services.retry(actor=self.actor, study=self.study, job=self.job(job))
        return accepted(request, self.job(job))


urlpatterns = [
    path("jobs/", Jobs.as_view(), name="api-jobs"),
    path("jobs/<int:job>/", OneJob.as_view(), name="api-job"),
    path("jobs/<int:job>/cancel/", Cancel.as_view(), name="api-job-cancel"),
    path("jobs/<int:job>/retry/", Retry.as_view(), name="api-job-retry"),
]
