from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from annotation.deid_review.section_queries import (
    last_cut,
    preview_cuts,
    sections_in_sample,
    without_sections,
)
from annotation.deid_review.sections import choose_sections
from annotation.models import Role
from annotation.reading.disclosure import Shows, disclose
from annotation.reading.excerpts import show_excerpts
from annotation.text.sections import SECTIONS
from annotation.web.pages import GET_POST, StudyRequest, go_to, study_page


@study_page(Role.LEAD, methods=GET_POST)
def sections(request: StudyRequest) -> HttpResponse:
    study = request.study
    if request.method == "POST":
        choose_sections(actor=request.user, study=study, sections=request.POST.getlist("sections"))
        messages.success(request, "The choice of sections was saved.")
        return go_to(request, "sections")
    tried = [key for key in SECTIONS if key in request.GET.getlist("sections")]
    if cuts := preview_cuts(study, tried):
        disclose(request.user, study, "sections.previewed", [cut.report.pk for cut in cuts], Shows.TEXT)
    if request.headers.get("HX-Target") == "preview":
        return render(request, "imports/section_preview.html", {"cuts": cuts})
    sampled, found = sections_in_sample(study)
    lacking = without_sections(study)
    listed = list(lacking.order_by("pk")[:60]) if study.sections else []
    job = last_cut(study)
    context = {
        "rows": [(key, title, found[key], found[key] / max(1, sampled)) for key, title in SECTIONS.items()],
        "ticked": tried or study.sections,
        "cuts": cuts,
        "sampled": sampled,
        "total": study.reports.count(),
        "lacking": listed,
        "excerpts": show_excerpts(request.user, study, [report.public_id for report in listed]),
        "lacking_count": lacking.count(),
        "job": job,
        # A chosen section is counted only in the reports that have been cut to it.
        "cutting": job and not job.finished,
        "has_answers": study.annotations.exists(),
    }
    return render(request, "imports/sections.html", context)


urlpatterns = [path("sections/", sections, name="sections")]
