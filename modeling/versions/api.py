from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.formats import limits
from annotation.formats.record import Record, Skipped
from annotation.jobs.api import JobSerializer, accepted
from annotation.models import Role, Split, SuggestionSource
from annotation.web.api import PageQuery, Serializer, replies
from annotation.web.api_parsing import Cell, Name
from annotation.web.serializers import suggestions_field
from modeling.core.api import ModelView
from modeling.core.examples import target_named
from modeling.ml.presets import AUTO, EMBEDDING_METHODS, MODEL_NAMES
from modeling.training.embeddings import supply_vectors
from modeling.training.services import request_learning_curve, request_training
from modeling.versions.comparisons import contender_named, request_comparison
from modeling.versions.dev_errors import open_dev_errors
from modeling.versions.kinds import kind_of
from modeling.versions.predictions import predict_posted
from modeling.versions.queries import source_named, version_or_rules
from modeling.versions.score_queries import registry, rules_entry, scorecards_of
from modeling.versions.scores import request_scoring
from modeling.versions.serializers import ListedModelSerializer, listed
from modeling.versions.services import activate


class TrainingSerializer(Serializer):
    model = serializers.ChoiceField(MODEL_NAMES, default=AUTO)
    seed = serializers.IntegerField(default=0)
    embedding = serializers.ChoiceField(
        EMBEDDING_METHODS, required=False, help_text="`file` takes the vectors last sent to models/vectors/."
    )
    width = serializers.IntegerField(required=False)
    attention_filters = serializers.IntegerField(required=False)
    max_epochs = serializers.IntegerField(required=False)
    shared_encoder = serializers.BooleanField(default=True, help_text="One network for all tasks.")
    encoder = serializers.CharField(
        required=False,
        max_length=300,
        help_text="A pretrained encoder's hub name or folder, for the model `encoder` or `auto`. "
        "Only an administrator may name one that the study has not used.",
    )
    fine_tune = serializers.BooleanField(default=False, help_text="Train the encoder, and not only its head.")
    test = serializers.BooleanField(default=False, help_text="Score on the test split. The look is counted.")
    teacher = serializers.CharField(
        required=False,
        max_length=100,
        help_text="A model, such as prompt-2, whose labels on unlabelled train reports it also learns from.",
    )


class RegistrySerializer(Serializer):
    next = serializers.URLField(allow_null=True)
    results = ListedModelSerializer(many=True)
    rules = ListedModelSerializer(allow_null=True, help_text="The current phrases and starter rules.")
    test_looks = serializers.IntegerField()


class ModelSerializer(ListedModelSerializer):
    verdict = serializers.CharField(help_text="Why it did or did not become active.")
    teacher = serializers.CharField(allow_null=True, help_text="The model whose labels it also learnt from.")
    summary = serializers.JSONField(allow_null=True, help_text="Settings, data fingerprint and libraries.")
    evaluations = serializers.DictField(help_text="By split and task key: every score, with intervals.")
    baselines = serializers.DictField(help_text="The same for each baseline, by split, task key and name.")
    learning_curve = serializers.JSONField(allow_null=True)


class ScoringSerializer(Serializer):
    split = serializers.ChoiceField([Split.DEV.value, Split.TEST.value])


class ComparisonSerializer(ScoringSerializer):
    first = serializers.CharField(help_text="A model's name. v3:svm is a baseline of version 3.")
    second = serializers.CharField()


class VectorsSerializer(Serializer):
    vectors = serializers.FileField(write_only=True)
    name = serializers.CharField(read_only=True)
    checksum = serializers.CharField(read_only=True, help_text="SHA-256.")


class TaskQuery(Serializer):
    task = serializers.CharField()


class DevErrorSerializer(Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    label = serializers.CharField(help_text="The final label when it was scored.")  # type: ignore[assignment]
    label_now = serializers.CharField(allow_null=True)
    predicted = serializers.CharField()
    probability = serializers.FloatField(
        allow_null=True, help_text="Null for a model that gives only labels."
    )


class DevErrorsSerializer(Serializer):
    mistakes = DevErrorSerializer(many=True)
    withheld = serializers.BooleanField(help_text="Reports that you could still read blind are left out.")


class TextToPredictSerializer(Serializer):
    text = serializers.CharField(trim_whitespace=False, max_length=limits.REPORT_CHARACTERS)
    source_id = Name(default="", max_length=limits.ID_CHARACTERS, help_text="Given back as `id`.")
    source_patient = Cell(default="", max_length=limits.ID_CHARACTERS)
    date = serializers.DateField(default=None, allow_null=True)
    icd_codes = serializers.ListField(
        child=serializers.CharField(max_length=20), default=list, max_length=200
    )


class PredictingSerializer(Serializer):
    reports = TextToPredictSerializer(many=True, max_length=500)  # type: ignore[call-arg]
    model = serializers.CharField(default=None, max_length=100, help_text="Default: the active one.")
    explain = serializers.BooleanField(default=False, help_text="Add attention and evidence.")


class PredictedSerializer(Serializer):
    id = serializers.CharField(help_text="Its `source_id`, or else its place in the request, from 1.")
    text = serializers.CharField(allow_null=True, help_text="As the model read it: de-identified and cut.")
    suggestions = suggestions_field()
    reason = serializers.CharField(required=False, help_text="Why the two are null.")


class PredictionsSerializer(Serializer):
    predictions = PredictedSerializer(many=True)


def _in_full(source: SuggestionSource) -> dict[str, Any]:
    version, cards = kind_of(source).version, scorecards_of(source)
    return listed(source, {split: card.scores for split, card in cards.items()}) | {
        "verdict": version.verdict if version else "",
        "teacher": version.teacher.address if version and version.teacher else None,
        "summary": version.summary if version else None,
        "learning_curve": version.learning_curve if version else None,
        "evaluations": {split: _without_errors(card.evaluations) for split, card in cards.items()},
        "baselines": {
            split: {key: _without_errors(by_name) for key, by_name in card.others.items()}
            for split, card in cards.items()
        },
    }


def _without_errors(evaluations: dict[str, Any]) -> dict[str, Any]:
    """Scores without their lists of errors, which reveal final labels and have a route of their own."""
    return {key: {k: v for k, v in found.items() if k != "errors"} for key, found in evaluations.items()}


class Models(ModelView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=RegistrySerializer))
    def get(self, request: Request) -> Response:
        """Every version and outside model, oldest first."""
        entries = {entry["source"].pk: entry for entry in registry(self.study)}
        sources = SuggestionSource.objects.filter(pk__in=entries)
        reply = self.paged(sources, lambda page: [listed(**entries[source.pk]) for source in page])
        reply.data["rules"] = (rules := rules_entry(self.study)) and listed(**rules)
        reply.data["test_looks"] = self.study.looks.count()
        return reply

    @extend_schema(request=TrainingSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Train a version. 409 says how many more labels are needed."""
        choices = dict(self.body(TrainingSerializer))
        test, name = choices.pop("test"), choices.pop("teacher", None)
        teacher = source_named(self.study, name) if name else None
        return accepted(
            request,
            request_training(actor=self.actor, study=self.study, choices=choices, test=test, teacher=teacher),
        )


class Vectors(ModelView):
    roles = (Role.LEAD,)
    parser_classes = [MultiPartParser]

    @extend_schema(request=VectorsSerializer, responses=replies(created=VectorsSerializer))
    def post(self, request: Request) -> Response:
        """Supply word vectors, for trainings with the `file` embedding."""
        content = self.body(VectorsSerializer)["vectors"]
        kept = supply_vectors(actor=self.actor, study=self.study, content=content)
        return Response(VectorsSerializer(kept).data, status=201)


class Model(ModelView):
    @extend_schema(responses=replies(ok=ModelSerializer))
    def get(self, request: Request, model: str) -> Response:
        """A version or an outside model, with all its scores."""
        return Response(_in_full(source_named(self.study, model)))


class Activation(ModelView):
    @extend_schema(request=None, responses=replies(409, ok=ModelSerializer))
    def post(self, request: Request, model: str) -> Response:
        """Show readers this model's suggestions. Activating an older version rolls back."""
        activate(actor=self.actor, study=self.study, source=source_named(self.study, model))
        return Response(_in_full(source_named(self.study, model)))


class Scores(ModelView):
    @extend_schema(request=ScoringSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request, model: str) -> Response:
        """Score on the final labels as they are now. Each scoring on test counts as a look."""
        source, split = source_named(self.study, model), self.body(ScoringSerializer)["split"]
        return accepted(
            request, request_scoring(actor=self.actor, study=self.study, source=source, split=split)
        )


class Comparisons(ModelView):
    @extend_schema(request=ComparisonSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request) -> Response:
        """Score two models on the same reports. The job's result has the first's scores less the second's."""
        given = self.body(ComparisonSerializer)
        first, second = (contender_named(self.study, given[side]) for side in ("first", "second"))
        job = request_comparison(
            actor=self.actor, study=self.study, first=first, second=second, split=given["split"]
        )
        return accepted(request, job)


class LearningCurve(ModelView):
    @extend_schema(request=None, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request, model: str) -> Response:
        """Train with this version's settings on growing shares of the train labels."""
        version = version_or_rules(self.study, model)
        return accepted(request, request_learning_curve(actor=self.actor, study=self.study, version=version))


class Errors(ModelView):
    @extend_schema(parameters=[TaskQuery], responses=replies(ok=DevErrorsSerializer))
    def get(self, request: Request, model: str) -> Response:
        """The reports that it got wrong when scored on dev, the most confident first."""
        source, task = (
            source_named(self.study, model),
            target_named(self.study, self.query(TaskQuery)["task"]),
        )
        found = open_dev_errors(actor=self.actor, study=self.study, source=source, task=task)
        return Response({"mistakes": found["errors"], "withheld": found["withheld"]})


class Predict(ModelView):
    roles = (Role.LEAD,)
    replies_with_text = True

    @extend_schema(request=PredictingSerializer, responses=replies(409, ok=PredictionsSerializer))
    def post(self, request: Request) -> Response:
        """Label texts without storing them, as `overread predict` does."""
        given = self.body(PredictingSerializer)
        records = [
            Record(
                each["source_id"] or str(place),
                each["text"],
                each["source_patient"],
                date=each["date"],
                icd_codes=tuple(code.upper() for code in each["icd_codes"]),
            )
            for place, each in enumerate(given.pop("reports"), 1)
        ]
        lines = predict_posted(actor=self.actor, study=self.study, records=records, **given)
        predictions = [
            {"id": record.source_id, "text": None, "suggestions": None, "reason": line.reason}
            if isinstance(line, Skipped)
            else line
            for record, line in zip(records, lines, strict=True)
        ]
        return Response({"predictions": predictions})


urlpatterns = [
    path("predict/", Predict.as_view(), name="api-predict"),
    path("models/", Models.as_view(), name="api-models"),
    path("models/vectors/", Vectors.as_view(), name="api-model-vectors"),
    path("models/compare/", Comparisons.as_view(), name="api-model-compare"),
    path("models/<str:model>/", Model.as_view(), name="api-model"),
    path("models/<str:model>/activate/", Activation.as_view(), name="api-model-activate"),
    path("models/<str:model>/scores/", Scores.as_view(), name="api-model-scores"),
    path("models/<str:model>/learning-curve/", LearningCurve.as_view(), name="api-model-curve"),
    path("models/<str:model>/errors/", Errors.as_view(), name="api-model-errors"),
]
