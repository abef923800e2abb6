from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.jobs import services
from annotation.jobs.queries import jobs_of, why_not_retriable
from annotation.models import Job, Role
from annotation.web.pages import POST, StudyRequest, go_to, study_page
from annotation.web.paging import newest_first


@study_page(Role.LEAD)
def job_list(request: StudyRequest) -> HttpResponse:
    state = state if (state := request.GET.get("state", "")) in Job.State.values else ""
    page = newest_first(request, jobs_of(request.study, state).defer("result"))
    rows = [(job, not why_not_retriable(job)) for job in page.items]
    context = {"page": page, "rows": rows, "state": state, "states": Job.State.choices}
    return render(request, "jobs/list.html", context)


@study_page(Role.LEAD, Role.ANALYST)
def progress(request: StudyRequest, job: int) -> HttpResponse:
    """Polled by a page that shows a running job, which reloads when the job ends."""
    found = get_object_or_404(request.study.jobs, pk=job)
    if found.finished and request.htmx:
        # The header lets forms.js keep a form that is being filled in.
        return HttpResponse(headers={"HX-Refresh": "true", "Job-Finished": "true"})
    return render(request, "jobs/progress.html", {"job": found})


@study_page(Role.LEAD, methods=POST)
def cancel(request: StudyRequest, job: int) -> HttpResponse:
    services.cancel(
        actor=request.user, study=request.study, job=get_object_or_404(request.study.jobs, pk=job)
    )
    back = request.POST.get("next", "")
    return (
        redirect(back)
        if back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        else go_to(request, "jobs")
    )


@study_page(Role.LEAD, methods=POST)
def retry(request: StudyRequest, job: int) -> HttpResponse:
    found = get_object_or_404(request.study.jobs, pk=job)
    services.retry(actor=request.user, study=request.study, job=found)
    messages.success(request, f"“{found.title}” will run again.")
    return go_to(request, "jobs")


urlpatterns = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/<int:job>/", progress, name="job-progress"),
    path("jobs/<int:job>/cancel/", cancel, name="job-cancel"),
    path("jobs/<int:job>/retry/", retry, name="job-retry"),
]
