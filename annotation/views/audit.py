from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.models import Role
from annotation.views.base import StudyRequest, study_page
from annotation.views.paging import newest_first


@study_page(Role.LEAD)
def trail(request: StudyRequest) -> HttpResponse:
    page = newest_first(request, request.study.audit_events.select_related("actor"))
    return render(request, "studies/audit.html", {"page": page})


urlpatterns = [path("audit/", trail, name="audit")]
