from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.views.base import StudyRequest, study_page


@study_page()
def overview(request: StudyRequest) -> HttpResponse:
    return render(request, "base.html")


urlpatterns = [path("", overview, name="study")]
