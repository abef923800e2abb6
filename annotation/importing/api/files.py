"""Importing files of reports, labels and predictions, as the Import pages do."""

from dataclasses import asdict, replace
from itertools import islice
from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

import deid
from annotation.core.errors import Conflict
from annotation.exporting.api.serializers import file_replies
from annotation.formats import limits
from annotation.formats.errors import without_options
from annotation.formats.label_choices import LabelChoices
from annotation.formats.layouts import Choices
from annotation.importing import undo, uploads
from annotation.importing.queries import answered_before_correction, near_duplicates, skipped_rows
from annotation.importing.upload_handler import SealingHandler, read_files
from annotation.models import Import, Role
from annotation.models.reports import LONGEST_SITE
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.writers.skipped_rows import as_csv

_FIRST_SKIPPED = 20


def _column(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=500, help_text=help_text)


def _columns(help_text: str) -> serializers.ListField:
    name = serializers.CharField(max_length=500)
    return serializers.ListField(child=name, required=False, max_length=limits.COLUMNS, help_text=help_text)


class _AnyFile(Serializer):
    id = _column("The column with the report's id.")
    encoding = _column("Such as utf-8, mac-roman or gb18030.")
    review = serializers.BooleanField(
        default=False, help_text="Store nothing yet: check the file, and wait for a POST to columns/."
    )


class _ReportColumns(_AnyFile):
    text = _columns("The report's text.")
    more_text = _columns("Added to the text, where it lacks them.")
    patient = _column("The patient's id.")
    split = _column("The column that holds train, dev or test.")
    date = _column("The report's date.")
    date_order = serializers.ChoiceField(["day-first", "month-first"], required=False)
    icd = _columns("ICD codes.")
    metadata = _columns("Kept as they are, not de-identified.")
    identifying = _columns(
        f"Values to remove from the text: COLUMN for names, or COLUMN=TYPE ({', '.join(deid.TYPES)})."
    )
    ignore = _columns("Left out.")


class _LabelColumns(_AnyFile):
    annotator = _column("The column that names each row's reader; or sheets, columns or none.")
    blank_annotator = serializers.ChoiceField(["above", "final"], required=False)
    include_incomplete = serializers.BooleanField(
        required=False, help_text="REDCap forms not marked Complete."
    )


class ColumnChoicesSerializer(_ReportColumns, _LabelColumns):
    pass


class _Upload(_AnyFile):
    site = serializers.CharField(
        default="", allow_blank=True, max_length=LONGEST_SITE, help_text="The hospital whose ids these are."
    )


class ReportsUploadSerializer(_Upload, _ReportColumns):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), allow_empty=False, max_length=10_000
    )
    queue = serializers.BooleanField(default=True, help_text="False leaves new reports in the pool.")
    pool_near_duplicates = serializers.BooleanField(default=False)


class LabelsUploadSerializer(_Upload, _LabelColumns):
    file = serializers.FileField(allow_empty_file=True)


class PredictionsUploadSerializer(_Upload):
    file = serializers.FileField(allow_empty_file=True)
    name = serializers.CharField(max_length=100, help_text="What to call the model.")
    show = serializers.BooleanField(default=False, help_text="Show its suggestions to readers.")


class SkippedRowSerializer(Serializer):
    file = serializers.CharField()
    row = serializers.IntegerField(allow_null=True)
    reason = serializers.CharField()


class ListedImportSerializer(Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Import.Kind.values)
    state = serializers.ChoiceField(
        Import.State.values, source="present_state", help_text="`mapping` waits for a POST to columns/."
    )
    site = serializers.CharField(allow_blank=True)
    job = serializers.IntegerField(source="job_id", allow_null=True)
    batch = serializers.IntegerField(source="batch_id", allow_null=True)
    read = serializers.IntegerField()
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    skipped = serializers.IntegerField()
    near_duplicates = serializers.IntegerField()
    without_sections = serializers.IntegerField()
    not_english = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class ImportSerializer(ListedImportSerializer):
    files = serializers.ListField(child=serializers.CharField(), source="details.files")
    error = serializers.SerializerMethodField(help_text="Why it failed, or empty.")
    questions = serializers.ListField(
        child=serializers.CharField(), source="details.questions", help_text="What it must know to go on."
    )
    understood = serializers.SerializerMethodField(help_text="As in `overread import --json`.")
    first_skipped = serializers.SerializerMethodField()

    def get_error(self, import_: Import) -> str:
        return without_options(import_.details.error)

    @extend_schema_field(OpenApiTypes.OBJECT)
    def get_understood(self, import_: Import) -> dict[str, Any]:
        return asdict(import_.details.understood)

    @extend_schema_field(SkippedRowSerializer(many=True))
    def get_first_skipped(self, import_: Import) -> Any:
        return SkippedRowSerializer(list(islice(skipped_rows(import_), _FIRST_SKIPPED)), many=True).data


class FileColumnSerializer(Serializer):
    name = serializers.CharField()
    samples = serializers.ListField(
        child=serializers.CharField(), help_text="As they came, so they may identify."
    )


class FileColumnsSerializer(Serializer):
    columns = FileColumnSerializer(many=True)


class FlaggedQuery(PageQuery):
    reason = serializers.ChoiceField(
        ["corrected", "near_duplicate"], help_text="`corrected` after it was read."
    )


class FlaggedReportSerializer(Serializer):
    id = serializers.CharField(source="public_id")
    repeats = serializers.CharField(source="likeness.repeats.public_id", allow_null=True, default=None)


def _with_choices(chosen: Choices | LabelChoices, given: dict[str, Any]) -> Any:
    """`chosen`, updated with the column choices in `given`, which are removed from `given`."""
    if isinstance(chosen, Choices):
        if "ignore" in given:
            given["ignored"] = given.pop("ignore")
        if "identifying" in given:
            given["identifying"] = uploads.identifying_columns(given["identifying"])
    taken = {name: given.pop(name) for name in asdict(chosen) if name in given}
    changes: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in taken.items()}
    return replace(chosen, **changes)


class ImportView(StudyView):
    roles = (Role.LEAD,)

    def numbered(self, number: int) -> Import:
        return get_object_or_404(self.study.imports.select_related("job"), pk=number)

    def accepted(self, number: int) -> Response:
        url = reverse("api-import", [self.study.slug, number], request=self.request)
        return Response(ImportSerializer(self.numbered(number)).data, status=202, headers={"Location": url})


class UploadView(ImportView):
    parser_classes = [MultiPartParser]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # First of all, since the CSRF check of a login session reads the body.
        request._request.upload_handlers = [SealingHandler(request._request)]
        super().initial(request, *args, **kwargs)

    def accept(self, kind: Import.Kind, shape: type[Serializer]) -> Response:
        read_files(self.request)
        given = dict(self.body(shape))
        files, of_reports = given.pop("file"), kind == Import.Kind.REPORTS
        import_ = uploads.accept(
            actor=self.actor,
            study=self.study,
            kind=kind,
            files=[file.sealed for file in (files if of_reports else [files])],
            choices=_with_choices(Choices() if of_reports else LabelChoices(), given),
            model_name=given.pop("name", ""),
            **given,
        )
        return self.accepted(import_.pk)


class Imports(UploadView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(ListedImportSerializer)))
    def get(self, request: Request) -> Response:
        """Every import, oldest first."""
        return self.paged(self.study.imports.select_related("job"), ListedImportSerializer)

    @extend_schema(request=ReportsUploadSerializer, responses=replies(accepted=ImportSerializer))
    def post(self, request: Request) -> Response:
        """Import files of reports. A column that is not named is found by its name, or asked about."""
        return self.accept(Import.Kind.REPORTS, ReportsUploadSerializer)


class Labels(UploadView):
    @extend_schema(request=LabelsUploadSerializer, responses=replies(accepted=ImportSerializer))
    def post(self, request: Request) -> Response:
        """Import readings or final labels from a table, a REDCap export or Label Studio's JSON."""
        return self.accept(Import.Kind.LABELS, LabelsUploadSerializer)


class Predictions(UploadView):
    @extend_schema(request=PredictionsUploadSerializer, responses=replies(accepted=ImportSerializer))
    def post(self, request: Request) -> Response:
        """Import an outside model's predictions as suggestions."""
        return self.accept(Import.Kind.PREDICTIONS, PredictionsUploadSerializer)


class OneImport(ImportView):
    @extend_schema(responses=replies(ok=ImportSerializer))
    def get(self, request: Request, number: int) -> Response:
        """An import's state and counts, what it understood, and what it asks."""
        return Response(ImportSerializer(self.numbered(number)).data)


class Columns(ImportView):
    @extend_schema(responses=replies(409, ok=FileColumnsSerializer))
    def get(self, request: Request, number: int) -> Response:
        """A waiting upload's columns, with their first values. This is audited as a view of originals."""
        import_ = self.numbered(number)
        if import_.state != Import.State.MAPPING:
            raise Conflict("This upload is not waiting for its columns to be chosen.")
        if import_.kind == Import.Kind.REPORTS:
            preview = uploads.preview_reports(actor=self.actor, study=self.study, import_=import_)
            columns = preview.columns if preview else []
        else:
            columns = uploads.preview_labels(actor=self.actor, study=self.study, import_=import_)
        return Response(FileColumnsSerializer({"columns": columns}).data)

    @extend_schema(request=ColumnChoicesSerializer, responses=replies(409, accepted=ImportSerializer))
    def post(self, request: Request, number: int) -> Response:
        """Go on with a waiting upload. These choices are added to those that came with it."""
        import_ = self.numbered(number)
        details = import_.details
        shape = {Import.Kind.REPORTS: _ReportColumns, Import.Kind.LABELS: _LabelColumns}
        given = dict(self.body(shape.get(Import.Kind(import_.kind), _AnyFile)))
        # Columns that are only likely are used where somebody has asked to check them.
        before = replace(details.choices, offer=details.review or given["review"])
        choices = _with_choices(
            before if import_.kind == Import.Kind.REPORTS else details.label_choices, given
        )
        uploads.choose_columns(actor=self.actor, study=self.study, import_=import_, choices=choices, **given)
        return self.accepted(number)


class Skipped(ImportView):
    @extend_schema(operation_id="imports_skipped_csv", responses=file_replies("text/csv"))
    def get(self, request: Request, number: int) -> StreamingHttpResponse:
        """Every row that was skipped, and why."""
        rows = as_csv(skipped_rows(self.numbered(number)))
        return StreamingHttpResponse(rows, content_type="text/csv; charset=utf-8")


class Undo(ImportView):
    @extend_schema(request=None, responses=replies(409, accepted=ImportSerializer))
    def post(self, request: Request, number: int) -> Response:
        """Erase the reports that an import added, and put back those that it changed."""
        undo.undo(actor=self.actor, study=self.study, import_=self.numbered(number))
        return self.accepted(number)


class Resume(ImportView):
    @extend_schema(request=None, responses=replies(409, accepted=ImportSerializer))
    def post(self, request: Request, number: int) -> Response:
        """Go on with an interrupted import."""
        uploads.resume(actor=self.actor, study=self.study, import_=self.numbered(number))
        return self.accepted(number)


class Discard(ImportView):
    @extend_schema(request=None, responses=replies(409, empty=None))
    def post(self, request: Request, number: int) -> Response:
        """Delete an upload that waits or was interrupted. What it had already stored stays."""
        uploads.discard(actor=self.actor, study=self.study, import_=self.numbered(number))
        return Response(status=204)


class Flagged(ImportView):
    @extend_schema(parameters=[FlaggedQuery], responses=replies(ok=page_of(FlaggedReportSerializer)))
    def get(self, request: Request) -> Response:
        """Reports that the source corrected after they were read, or that nearly repeat an earlier one."""
        flagged = (
            answered_before_correction
            if self.query(FlaggedQuery)["reason"] == "corrected"
            else near_duplicates
        )
        return self.paged(flagged(self.study).select_related("likeness__repeats"), FlaggedReportSerializer)


urlpatterns = [
    path("imports/", Imports.as_view(), name="api-imports"),
    path("imports/labels/", Labels.as_view(), name="api-import-labels"),
    path("imports/predictions/", Predictions.as_view(), name="api-import-predictions"),
    path("imports/flagged/", Flagged.as_view(), name="api-import-flagged"),
    path("imports/<int:number>/", OneImport.as_view(), name="api-import"),
    path("imports/<int:number>/columns/", Columns.as_view(), name="api-import-columns"),
    path("imports/<int:number>/skipped.csv", Skipped.as_view(), name="api-import-skipped"),
    path("imports/<int:number>/undo/", Undo.as_view(), name="api-import-undo"),
    path("imports/<int:number>/resume/", Resume.as_view(), name="api-import-resume"),
    path("imports/<int:number>/discard/", Discard.as_view(), name="api-import-discard"),
]
