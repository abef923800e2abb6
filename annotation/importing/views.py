from dataclasses import replace
from itertools import islice

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotation.formats.errors import without_options
from annotation.formats.label_choices import LabelChoices
from annotation.formats.layouts import Choices
from annotation.importing import undo as import_undo
from annotation.importing import uploads
from annotation.importing.forms import ColumnsForm, LabelColumnsForm, LabelsForm, PredictionsForm, ReportsForm
from annotation.importing.queries import answered_before_correction, near_duplicates, skipped_rows
from annotation.importing.upload_handler import receives_uploads
from annotation.models import Import, Role
from annotation.reading.excerpts import show_excerpts
from annotation.web.pages import GET_POST, POST, StudyRequest, errors_into, go_to, posted, study_page
from annotation.writers.skipped_rows import as_csv

_FORMS = {
    Import.Kind.REPORTS: ReportsForm,
    Import.Kind.LABELS: LabelsForm,
    Import.Kind.PREDICTIONS: PredictionsForm,
}
_LISTED = 200
_NOTES = 20


@study_page(Role.LEAD, methods=GET_POST)
@receives_uploads
def upload(request: StudyRequest, kind: Import.Kind) -> HttpResponse:
    form = _FORMS[kind](posted(request), request.FILES or None)
    if form.is_valid():
        given = form.cleaned_data
        with errors_into(form):
            import_ = uploads.accept(
                actor=request.user,
                study=request.study,
                kind=kind,
                files=[file.sealed for file in given.get("reports") or [given["file"]]],
                queue=given.get("destination") == "queue",
                pool_near_duplicates=given.get("pool_near_duplicates", False),
                review=given["review_columns"],
                choices=Choices(encoding=given["encoding"])
                if kind == Import.Kind.REPORTS
                else LabelChoices(id=given["id_column"], encoding=given["encoding"]),
                site=given["site"],
                model_name=given.get("name", ""),
                show=given.get("show", False),
            )
            return go_to(request, "import", import_.pk)
    history = request.study.imports.select_related("job", "created_by").order_by("-pk")[:50]
    return render(request, "imports/upload.html", {"form": form, "kind": kind, "history": history})


def _find(request: StudyRequest, number: int) -> Import:
    return get_object_or_404(request.study.imports.select_related("job", "batch"), pk=number)


def _understood(import_: Import, *, with_columns: bool = True) -> dict[str, object]:
    understood = import_.details.understood
    titles = {key: f"“{task.title}”" for key, task in import_.study.scheme.items()}
    titled = {titles.get(key, key): columns for key, columns in understood.tasks.items()}
    return {
        "facts": replace(understood, tasks=titled).facts(with_columns=with_columns),
        "notes": [without_options(note) for note in understood.notes[:_NOTES]],
    }


@study_page(Role.LEAD)
def detail(request: StudyRequest, number: int) -> HttpResponse:
    import_ = _find(request, number)
    if import_.state == Import.State.MAPPING:
        return go_to(request, "import-columns", number)
    context = {
        "import": import_,
        "details": import_.details,
        **_understood(import_),
        "state": import_.present_state,
        "skipped": list(islice(skipped_rows(import_), 20)),
        "may_undo": import_undo.may_undo(import_),
        "has_files": import_.uploads.exists(),
    }
    return render(request, "imports/detail.html", context)


@study_page(Role.LEAD, methods=GET_POST)
def columns(request: StudyRequest, number: int) -> HttpResponse:
    import_ = _find(request, number)
    if import_.state != Import.State.MAPPING:
        return go_to(request, "import", number)
    details, preview = import_.details, None
    form: ColumnsForm | LabelColumnsForm
    if import_.kind == Import.Kind.REPORTS:
        preview = uploads.preview_reports(actor=request.user, study=request.study, import_=import_)
        form = ColumnsForm(preview, details.choices, posted(request))
    else:
        shown = uploads.preview_labels(actor=request.user, study=request.study, import_=import_)
        has_readers = import_.kind == Import.Kind.LABELS
        form = LabelColumnsForm(shown, details.label_choices, posted(request), has_readers=has_readers)
    if form.is_valid():
        with errors_into(form):
            uploads.choose_columns(
                actor=request.user,
                study=request.study,
                import_=import_,
                choices=form.choices(),
                review=form.needs_another_look,
            )
            return go_to(request, "import", number)
    context = {"import": import_, "details": details, "preview": preview, "form": form}
    context |= _understood(import_, with_columns=not (preview and preview.is_only_kind))
    return render(request, "imports/columns.html", context)


@study_page(Role.LEAD)
def skipped(request: StudyRequest, number: int) -> HttpResponseBase:
    headers = {"Content-Disposition": f'attachment; filename="import-{number}-skipped.csv"'}
    rows = as_csv(skipped_rows(_find(request, number)))
    return StreamingHttpResponse(rows, content_type="text/csv; charset=utf-8", headers=headers)


@study_page(Role.LEAD, methods=POST)
def undo(request: StudyRequest, number: int) -> HttpResponse:
    import_undo.undo(actor=request.user, study=request.study, import_=_find(request, number))
    return go_to(request, "import", number)


@study_page(Role.LEAD, methods=POST)
def resume(request: StudyRequest, number: int) -> HttpResponse:
    uploads.resume(actor=request.user, study=request.study, import_=_find(request, number))
    return go_to(request, "import", number)


@study_page(Role.LEAD, methods=POST)
def discard(request: StudyRequest, number: int) -> HttpResponse:
    uploads.discard(actor=request.user, study=request.study, import_=_find(request, number))
    messages.success(request, "The uploaded files were deleted.")
    return go_to(request, "imports")


@study_page(Role.LEAD)
def flagged(request: StudyRequest) -> HttpResponse:
    corrected, repeated = answered_before_correction(request.study), near_duplicates(request.study)
    latest_corrected = list(corrected.order_by("-pk")[:_LISTED])
    latest_repeated = list(repeated.select_related("likeness__repeats").order_by("-pk")[:_LISTED])
    listed = [report.public_id for report in (*latest_corrected, *latest_repeated)]
    context = {
        "excerpts": show_excerpts(request.user, request.study, listed),
        "corrected": latest_corrected,
        "corrected_count": corrected.count(),
        "repeated": latest_repeated,
        "repeated_count": repeated.count(),
    }
    return render(request, "imports/flagged.html", context)


urlpatterns = [
    path("imports/", upload, {"kind": Import.Kind.REPORTS}, name="imports"),
    path("imports/labels/", upload, {"kind": Import.Kind.LABELS}, name="import-labels"),
    path("imports/predictions/", upload, {"kind": Import.Kind.PREDICTIONS}, name="import-predictions"),
    path("imports/flagged/", flagged, name="import-flagged"),
    path("imports/<int:number>/", detail, name="import"),
    path("imports/<int:number>/columns/", columns, name="import-columns"),
    path("imports/<int:number>/skipped.csv", skipped, name="import-skipped"),
    path("imports/<int:number>/undo/", undo, name="import-undo"),
    path("imports/<int:number>/resume/", resume, name="import-resume"),
    path("imports/<int:number>/discard/", discard, name="import-discard"),
]
