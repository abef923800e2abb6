from django import forms
from django.http import FileResponse, HttpResponse
from django.urls import path

from annotation.models import Role
from annotation.refusals import Conflict
from annotation.views.base import GET_POST, StudyRequest, go_to, posted, refusals_into, study_page
from modeling.selectors.jobs import source_jobs
from modeling.selectors.sharing import warnings_before_sharing, why_not_shareable
from modeling.selectors.versions import version_named
from modeling.services import sharing
from modeling.views.base import entries, show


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
        help_text="A .zip file that another Overread exported, for the same tasks and labels."
    )


@study_page(Role.LEAD, methods=GET_POST)
def share(request: StudyRequest, model: str) -> HttpResponse:
    study, version = request.study, version_named(request.study, model)
    if reason := why_not_shareable(version):
        raise Conflict(reason)
    words = sharing.review_vocabulary(actor=request.user, study=study, version=version)
    struck = [words[place] for place in version.struck_words]
    form = SharingForm(posted(request), initial={"strike": "\n".join(struck)})
    if form.is_valid():
        with refusals_into(form):
            strike = entries(form.cleaned_data["strike"])
            sharing.request_bundle(actor=request.user, study=study, version=version, strike=strike)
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
    name, content = sharing.open_bundle(actor=request.user, study=request.study, version=version)
    return FileResponse(content, as_attachment=True, filename=name)


@study_page(Role.LEAD, methods=GET_POST)
def import_bundle(request: StudyRequest) -> HttpResponse:
    form = BundleForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_into(form):
            sharing.request_import(
                actor=request.user, study=request.study, content=form.cleaned_data["bundle"]
            )
            return go_to(request, "models")
    return show(request, "import", form=form)


urlpatterns = [
    path("import/", import_bundle, name="model-import"),
    path("<slug:model>/share/", share, name="model-share"),
    path("<slug:model>/bundle.zip", download, name="model-bundle"),
]
