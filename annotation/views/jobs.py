from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from annotation.models import Job, Role
from annotation.services import jobs
from annotation.views.base import POST, StudyRequest, go_to, study_page


@study_page(Role.LEAD)
def job_list(request: StudyRequest) -> HttpResponse:
    return render(request, "jobs/list.html", {"jobs": request.study.jobs.order_by("-pk")[:100]})


@study_page(Role.LEAD, Role.ANALYST)
def progress(request: StudyRequest, job: int) -> HttpResponse:
    """Polled by a page that shows a running job, which reloads when the job ends."""
    found = get_object_or_404(request.study.jobs, pk=job)
    if found.finished and request.htmx:
        return HttpResponseClientRefresh()
    waiting_long = found.state == Job.State.QUEUED and timezone.now() - found.created_at > timedelta(
        seconds=15
    )
    unattended = waiting_long and not Job.objects.filter(state=Job.State.RUNNING).exists()
    return render(request, "jobs/progress.html", {"job": found, "unattended": unattended})


@study_page(Role.LEAD, methods=POST)
def cancel(request: StudyRequest, job: int) -> HttpResponse:
    jobs.cancel(actor=request.user, study=request.study, job=get_object_or_404(request.study.jobs, pk=job))
    return go_to(request, "jobs")


urlpatterns = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/<int:job>/", progress, name="job-progress"),
    path("jobs/<int:job>/cancel/", cancel, name="job-cancel"),
]
