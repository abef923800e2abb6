from dataclasses import asdict
from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotation.batches.services import MAX_DRAW
from annotation.core import change_times
from annotation.exporting.api.serializers import StrictSerializer, file_replies
from annotation.models import Split
from annotation.search.serializers import AS_OF_HEADER, with_as_of
from annotation.web.api import PageQuery, Serializer, page_of, replies
from annotation.web.downloads import attachment
from annotation.web.serializers import answers_field, strings_field, suggestions_field
from annotation.writers.formats import FORMATS
from annotation.writers.shapes import Contents
from modeling.cohorts import runs, services
from modeling.cohorts.queries import LEVELS, ORIGINS, PATIENT, REPORT, Census, filter_from
from modeling.cohorts.run_queries import (
    classification_for_patients,
    classification_to_use,
    classifications_of,
    model_address,
    run_status,
    source_to_use,
)
from modeling.core.api import ModelView
from modeling.models import Classification

TAGS = ["cohort"]
_COUNTS = [
    OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description, response=[200])
    for name, description in {
        "Overread-Reports": "How many reports passed the filter when the export began.",
        "Overread-Left-Out": "The study's other reports that are in use: filtered=0, unclassified=0.",
    }.items()
]


def model_field(default: str) -> serializers.CharField:
    return serializers.CharField(default="", help_text=f"A model's name, such as v3. Default: {default}.")


def _unblind_field() -> serializers.BooleanField:
    return serializers.BooleanField(
        default=False, help_text="Go on, although you could still read some blind."
    )


class NewClassificationSerializer(StrictSerializer):
    model = model_field("the active one")


class ClassificationSerializer(Serializer):
    model = serializers.CharField()
    state = serializers.ChoiceField(["running", "stopped", "done"])
    done = serializers.IntegerField()
    reports = serializers.IntegerField()
    error = serializers.CharField()


class CohortFilter(StrictSerializer):
    model = model_field("the latest classification")
    label = strings_field("TASK=LABEL: the final label if there is one, or else the predicted.")  # type: ignore[assignment]
    min_probability = serializers.FloatField(required=False, help_text="Of the labels named, from 0 to 1.")
    max_probability = serializers.FloatField(required=False)
    origin = serializers.ChoiceField(ORIGINS, required=False)
    split = strings_field("train, dev or test.")
    changed_since = serializers.CharField(
        required=False,
        max_length=200,
        help_text="Only reports that changed, or got their prediction, since this ISO 8601 time.",
    )


class CohortQuery(CohortFilter):
    level = serializers.ChoiceField(LEVELS, default=REPORT)
    min_reports = serializers.IntegerField(
        default=1, min_value=1, help_text="That a patient must have passing."
    )


class CohortReportsQuery(CohortFilter, PageQuery):
    cursor = serializers.RegexField(r"^[0-9]{1,18}$", default="0", help_text="From the `next` link.")
    unblind = _unblind_field()


class CohortPatientsQuery(CohortReportsQuery):
    min_reports = serializers.IntegerField(
        default=1, min_value=1, help_text="That a patient must have passing."
    )


class CohortExportQuery(CohortQuery):
    text = serializers.BooleanField(default=False, help_text="Add each report's text.")
    names = serializers.BooleanField(default=False, help_text="Give labels by name, not by code.")
    metadata = strings_field("A metadata column, year or icd_codes.")
    source_ids = serializers.BooleanField(default=False, help_text="Add the source's ids. For leads only.")
    unblind = _unblind_field()


class SendingSerializer(CohortFilter):
    size = serializers.IntegerField(min_value=1, max_value=MAX_DRAW)
    name = serializers.CharField(default="", max_length=200)


class SentSerializer(Serializer):
    batch = serializers.IntegerField()
    reports = serializers.IntegerField()


class CohortCountSerializer(Serializer):
    model = serializers.CharField()
    reports = serializers.IntegerField()
    patients = serializers.IntegerField()
    final = serializers.IntegerField(help_text="The reports, or patients, that pass on final labels alone.")
    predicted = serializers.IntegerField(help_text="The others.")
    classified = serializers.IntegerField()
    unclassified = serializers.IntegerField(help_text="Reports that are new or changed since.")
    awaiting_ruling = serializers.IntegerField(
        help_text="Reports left out because a task in the filter awaits a second look."
    )
    unanswered = serializers.IntegerField(
        help_text="Reports left out for having no label or prediction in a task in the filter."
    )


class CohortReportSerializer(Serializer):
    id = serializers.CharField()
    patient = serializers.CharField()
    split = serializers.ChoiceField(Split.values)
    text_version = serializers.IntegerField()
    labels = answers_field()
    origins = serializers.DictField(
        child=serializers.CharField(),
        help_text="By task key: agreed, adjudicated, single, imported, with_model or predicted.",
    )
    suggestions = suggestions_field()


class CohortPatientSerializer(Serializer):
    patient = serializers.CharField()
    split = serializers.ChoiceField(Split.values)
    origin = serializers.ChoiceField(ORIGINS)
    reports = serializers.IntegerField()
    matching_final = serializers.IntegerField()
    matching_predicted = serializers.IntegerField()
    reports_with_model = serializers.IntegerField(
        required=False,
        help_text="Where a model was second reader: the reports whose final labels rest on it.",
    )
    source = serializers.CharField(allow_blank=True, help_text="Blank with no model.")  # type: ignore[assignment]
    labels = serializers.DictField(
        child=serializers.DictField(),
        help_text="Final labels by task key, rolled up: first, worst, any, min, max.",
    )


def _shown(classification: Classification) -> dict[str, Any]:
    return {"model": classification.source.address, **asdict(run_status(classification))}


class Classifications(ModelView):
    @extend_schema(tags=TAGS, responses=replies(ok=page_of(ClassificationSerializer)))
    def get(self, request: Request) -> Response:
        """Each model's classification of the cohort, with its progress. Newest first, on one page."""
        return Response({"next": None, "results": [_shown(each) for each in classifications_of(self.study)]})

    @extend_schema(
        tags=TAGS,
        request=NewClassificationSerializer,
        responses=replies(409, accepted=ClassificationSerializer),
    )
    def post(self, request: Request) -> Response:
        """Classify every report, or go on after a failure or a cancellation."""
        source = source_to_use(self.study, self.body(NewClassificationSerializer)["model"])
        return Response(_shown(runs.classify(actor=self.actor, study=self.study, source=source)), 202)


class Cancellation(ModelView):
    @extend_schema(tags=TAGS, request=None, responses=replies(409, ok=ClassificationSerializer))
    def post(self, request: Request) -> Response:
        """Stop classifying. What is done is kept."""
        return Response(_shown(runs.cancel(actor=self.actor, study=self.study)))


class CohortView(ModelView):
    def chosen(self, options: dict[str, Any]) -> dict[str, Any]:
        wanted = filter_from(self.study, options)
        find = classification_for_patients if wanted.level == PATIENT else classification_to_use
        return {"classification": find(self.study, options["model"]), "wanted": wanted}

    def listed(self, query: dict[str, Any]) -> Response:
        listing = services.list_cohort(
            actor=self.actor,
            **self.chosen(query),
            after=int(query["cursor"]),
            limit=query["limit"],
            unblind=query["unblind"],
        )
        here = self.request.build_absolute_uri()
        following = listing.following and replace_query_param(here, "cursor", listing.following)
        return Response({"next": following, "results": listing.lines})


class CohortCount(CohortView):
    @extend_schema(tags=TAGS, parameters=[CohortQuery], responses=replies(409, ok=CohortCountSerializer))
    def get(self, request: Request) -> Response:
        """How many reports and patients pass a filter."""
        census = Census(**self.chosen(self.query(CohortQuery)))
        return Response({"model": model_address(census.classification), **census.count._asdict()})


class CohortReports(CohortView):
    @extend_schema(
        tags=TAGS,
        parameters=[CohortReportsQuery, AS_OF_HEADER],
        responses=replies(409, ok=page_of(CohortReportSerializer)),
    )
    def get(self, request: Request) -> Response:
        """The reports that pass. `labels` are people's; a task with none has a suggestion."""
        began = change_times.as_of(self.study)
        return with_as_of(self.listed(self.query(CohortReportsQuery)), began)


class CohortPatients(CohortView):
    @extend_schema(
        tags=TAGS,
        parameters=[CohortPatientsQuery],
        responses=replies(409, ok=page_of(CohortPatientSerializer)),
    )
    def get(self, request: Request) -> Response:
        """The patients with enough reports that pass. With no model, on final labels alone."""
        return self.listed({**self.query(CohortPatientsQuery), "level": PATIENT})


class Sending(CohortView):
    @extend_schema(tags=TAGS, request=SendingSerializer, responses=replies(409, created=SentSerializer))
    def post(self, request: Request) -> Response:
        """Make a batch of the train reports that pass, and that the model is least sure of."""
        given = self.body(SendingSerializer)
        batch = services.send_uncertain(
            actor=self.actor, **self.chosen(given), size=given["size"], name=given["name"]
        )
        return Response({"batch": batch.pk, "reports": batch.items.count()}, 201)


def _export_view(suffix: str) -> Any:
    class CohortExport(CohortView):
        @extend_schema(
            tags=TAGS,
            parameters=[CohortExportQuery, *_COUNTS, AS_OF_HEADER],
            responses=file_replies(FORMATS[suffix].content_type, 409),
        )
        def get(self, request: Request) -> StreamingHttpResponse:
            """The reports or patients that pass, with the origin of each label, streamed."""
            query, began = self.query(CohortExportQuery), change_times.as_of(self.study)
            download, count = services.export_cohort(
                actor=self.actor,
                **self.chosen(query),
                suffix=suffix,
                contents=Contents(query["text"], False, query["source_ids"], tuple(query["metadata"])),
                names=query["names"],
                unblind=query["unblind"],
            )
            response = with_as_of(attachment(download), began)
            response["Overread-Reports"] = count.reports
            undecided = {"awaiting_ruling": count.awaiting_ruling, "unanswered": count.unanswered}
            filtered = count.classified - count.reports - sum(undecided.values())
            causes = {"filtered": filtered, "unclassified": count.unclassified}
            causes |= {cause: reports for cause, reports in undecided.items() if reports}
            response["Overread-Left-Out"] = ", ".join(
                f"{cause}={reports}" for cause, reports in causes.items()
            )
            return response

    return CohortExport.as_view()


urlpatterns = [
    path("cohort/", CohortCount.as_view(), name="api-cohort"),
    path("cohort/classifications/", Classifications.as_view(), name="api-cohort-classifications"),
    path("cohort/cancel/", Cancellation.as_view(), name="api-cohort-cancel"),
    path("cohort/reports/", CohortReports.as_view(), name="api-cohort-reports"),
    path("cohort/patients/", CohortPatients.as_view(), name="api-cohort-patients"),
    path("cohort/send/", Sending.as_view(), name="api-cohort-send"),
    *(
        path(f"cohort/export.{each}", _export_view(each), name=f"api-cohort-export-{each}")
        for each in FORMATS
    ),
]
