"""Studies, their settings and their schemes."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import schemes
from annotation.core.errors import Invalid
from annotation.models import Report, Role, Study
from annotation.questions import KINDS
from annotation.schemes.redcap import from_dictionary
from annotation.schemes.sources import MAX_BYTES
from annotation.search.stranded import stranded
from annotation.studies import services
from annotation.studies.dashboard import dashboard
from annotation.studies.scheme_changes import update_scheme
from annotation.web.api import PageQuery, Serializer, StudyView, View, page_of, replies
from annotation.web.api_ignored import refuse_changes
from deid import MODES

_FIXED = ("deidentify", "dev_percent", "test_percent", "synthetic")
# Otherwise the bound, and so the OpenAPI document, would be that of the database in use.
_SHARES = {"dev_percent": {"max_value": 99}, "test_percent": {"max_value": 99}}


class LabelSerializer(Serializer):
    code = serializers.CharField()
    name = serializers.CharField()
    phrases = serializers.ListField(child=serializers.CharField(), required=False)


class ConditionSerializer(Serializer):
    task = serializers.CharField()
    labels = serializers.ListField(child=serializers.CharField())


class TaskSerializer(Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.ChoiceField(list(KINDS), required=False, help_text="Left out for a choice.")
    ordinal = serializers.BooleanField(default=False)
    labels = LabelSerializer(many=True, default=list, help_text="Empty for a number or a text.")
    show_if = ConditionSerializer(
        required=False, allow_null=True, help_text="Ask this only after any of these answers to that task."
    )
    unit = serializers.CharField(required=False, allow_blank=True)
    min = serializers.FloatField(required=False, allow_null=True)
    max = serializers.FloatField(required=False, allow_null=True)
    tolerance = serializers.FloatField(
        required=False, help_text="Readers who differ by no more than this agree."
    )


class SchemeSerializer(Serializer):
    tasks = TaskSerializer(many=True)


class DictionarySerializer(Serializer):
    dictionary = serializers.CharField(
        max_length=MAX_BYTES, trim_whitespace=False, help_text="Its text, as CSV or as REDCap's JSON."
    )
    only = serializers.ListField(
        child=serializers.CharField(max_length=100),
        default=list,
        max_length=200,
        help_text="The forms or fields to take. Default: all.",
    )


class LeftOutSerializer(Serializer):
    field = serializers.CharField()
    cause = serializers.CharField()


class CarriedSerializer(SchemeSerializer):
    left_out = LeftOutSerializer(many=True)
    notes = serializers.DictField(child=serializers.CharField(), help_text="By task key, for the guideline.")


class SettingsSerializer(serializers.ModelSerializer[Any]):
    class Meta:
        model = Study
        fields = services.SETTINGS


class StudySerializer(serializers.ModelSerializer[Any]):
    class Meta:
        model = Study
        fields = ("slug", *services.SETTINGS, *_FIXED, "created_at", "state", "closed_at")
        extra_kwargs = _SHARES


class NewDeidSerializer(Serializer):
    mode = serializers.ChoiceField(MODES, required=False)
    day_first = serializers.BooleanField(required=False)
    patterns_only = serializers.BooleanField(required=False)


class NewStudySerializer(serializers.ModelSerializer[Any]):
    slug = serializers.SlugField(max_length=60)
    title = serializers.CharField(max_length=200, required=False)
    scheme = serializers.ChoiceField(
        list(schemes.BUILT_IN), required=False, help_text="Or else give `tasks`."
    )
    tasks = TaskSerializer(many=True, required=False)
    deid = NewDeidSerializer(source="deid_options", required=False)

    class Meta:
        model = Study
        fields = ("slug", "scheme", "tasks", "deid", *services.SETTINGS, *_FIXED)
        extra_kwargs = _SHARES


class ProgressSerializer(Serializer):
    reports = serializers.DictField(
        child=serializers.IntegerField(), help_text=f"By state: {', '.join(Report.State.values)}."
    )
    readings_left = serializers.IntegerField()
    readings_per_day = serializers.FloatField()
    stranded = serializers.IntegerField(
        help_text="Reports that no member can read or adjudicate, up to 1,000."
    )


class Studies(View):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(StudySerializer)))
    def get(self, request: Request) -> Response:
        """The studies of which you are a member."""
        joined = Study.objects.filter(memberships__user=self.actor, memberships__active=True)
        return self.paged(joined, StudySerializer)

    @extend_schema(request=NewStudySerializer, responses=replies(409, created=StudySerializer))
    def post(self, request: Request) -> Response:
        """Create a study, and lead it. For administrators, and for the leads of other studies."""
        services.require_may_create(self.actor)
        fields = self.body(NewStudySerializer)
        name, tasks = fields.pop("scheme", None), fields.pop("tasks", None)
        if bool(name) == bool(tasks):
            raise Invalid("Give either the name of a built-in `scheme`, or `tasks`.", "scheme")
        scheme = schemes.built_in(name) if name else schemes.Scheme(schemes.check_tasks(tasks))
        study = services.create_study(actor=self.actor, scheme=scheme, **fields)
        return Response(StudySerializer(study).data, status=201)


class SchemeFromRedcap(View):
    @extend_schema(tags=["studies"], request=DictionarySerializer, responses=replies(ok=CarriedSerializer))
    def post(self, request: Request) -> Response:
        """Turn a REDCap data dictionary into `tasks` for a study. Nothing is stored."""
        services.require_may_create(self.actor)
        given = self.body(DictionarySerializer)
        scheme = from_dictionary("The dictionary", given["dictionary"].encode(), given["only"])
        left_out = [each._asdict() for each in scheme.left_out]
        return Response({"tasks": scheme.tasks, "left_out": left_out, "notes": scheme.task_guidelines})


class Settings(StudyView):
    roles = ()
    writing_roles = (Role.LEAD,)

    @extend_schema(operation_id="studies_retrieve", tags=["studies"], responses=replies(ok=StudySerializer))
    def get(self, request: Request) -> Response:
        """The study and its settings."""
        return Response(StudySerializer(self.study).data)

    @extend_schema(
        operation_id="studies_partial_update",
        tags=["studies"],
        request=SettingsSerializer,
        responses=replies(ok=StudySerializer),
    )
    def patch(self, request: Request) -> Response:
        """Change the settings that are given."""
        present = StudySerializer(self.study).data
        refuse_changes(request.data, {name: present[name] for name in ("slug", "state", *_FIXED)})
        services.update_settings(
            actor=self.actor, study=self.study, **self.body(SettingsSerializer, partial=True)
        )
        return self.get(request)


class Scheme(StudyView):
    roles = ()
    writing_roles = (Role.LEAD,)

    @extend_schema(responses=replies(ok=SchemeSerializer))
    def get(self, request: Request) -> Response:
        """The tasks and their labels, as in a scheme file."""
        return Response({"tasks": [task.as_dict() for task in self.study.scheme.values()]})

    @extend_schema(request=SchemeSerializer, responses=replies(409, ok=SchemeSerializer))
    def put(self, request: Request) -> Response:
        """Replace the scheme. A label in use must stay; a new task reopens reading for that task alone."""
        update_scheme(actor=self.actor, study=self.study, tasks=self.body(SchemeSerializer)["tasks"])
        return self.get(request)


class StudyProgress(StudyView):
    roles = (Role.LEAD, Role.ANALYST)

    @extend_schema(responses=replies(ok=ProgressSerializer))
    def get(self, request: Request) -> Response:
        """The figures of the overview page."""
        figures = dashboard(self.study)
        return Response(
            {
                "reports": figures.states,
                "readings_left": figures.readings_left,
                "readings_per_day": figures.per_day,
                "stranded": stranded(self.study).count(),
            }
        )


root_urlpatterns = [
    path("studies/", Studies.as_view(), name="api-studies"),
    path("schemes/from-redcap/", SchemeFromRedcap.as_view(), name="api-scheme-from-redcap"),
]
urlpatterns = [
    path("", Settings.as_view(), name="api-study"),
    path("scheme/", Scheme.as_view(), name="api-scheme"),
    path("progress/", StudyProgress.as_view(), name="api-progress"),
]
