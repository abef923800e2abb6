from django import forms
from django.http import FileResponse, HttpResponse
from django.urls import path

from annotation.core.errors import Conflict
from annotation.models import Role
from annotation.web.pages import GET_POST, StudyRequest, errors_into, go_to, posted, study_page
from modeling.core.job_queries import source_jobs
from modeling.core.pages import entries, show
from modeling.sharing import services
from modeling.sharing.queries import warnings_before_sharing, why_not_shareable
from modeling.versions.queries import version_named


class SharingForm(forms.Form):
    strike = forms.CharField(
        label="Words to strike out",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One to a line, or with commas between. The shared model treats them as unknown words.",
    )
    reviewed = forms.BooleanField(
        label="I have read the vocabulary, and nothing left in it identifies anyone"
    )


class BundleForm(forms.Form):
    bundle = forms.FileField(
        help_text="A .zip file that another Overread exported, for the same questions and labels."
    )


@study_page(Role.LEAD, methods=GET_POST)
def share(request: StudyRequest, model: str) -> HttpResponse:
    study, version = request.study, version_named(request.study, model)
    if reason := why_not_shareable(version):
        raise Conflict(reason)
    words = services.review_vocabulary(actor=request.user, study=study, version=version)
    struck = [words[place] for place in version.struck_words]
    form = SharingForm(posted(request), initial={"strike": "\n".join(struck)})
    if form.is_valid():
        with errors_into(form):
            strike = entries(form.cleaned_data["strike"])
            services.request_bundle(actor=request.user, study=study, version=version, strike=strike)
            return go_to(request, "model-share", model)
    return show(
        request,
        "share",
        form=form,
        source=version.source,
        version=version,
        words=words[::-1],
        warnings=warnings_before_sharing(study, version),
        jobs=source_jobs(study, version.source),
    )


@study_page(Role.LEAD)
def download(request: StudyRequest, model: str) -> FileResponse:
    version = version_named(request.study, model)
    name, content = services.open_bundle(actor=request.user, study=request.study, version=version)
    return FileResponse(content, as_attachment=True, filename=name)


@study_page(Role.LEAD, methods=GET_POST)
def import_bundle(request: StudyRequest) -> HttpResponse:
    form = BundleForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_into(form):
            services.request_import(
                actor=request.user, study=request.study, content=form.cleaned_data["bundle"]
            )
            return go_to(request, "models")
    return show(request, "import", form=form)


urlpatterns = [
    path("models/import/", import_bundle, name="model-import"),
    path("models/<slug:model>/share/", share, name="model-share"),
    path("models/<slug:model>/bundle.zip", download, name="model-bundle"),
]
