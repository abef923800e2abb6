from dataclasses import asdict
from functools import partial
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.batches import quality, services
from annotation.batches.queries import batch_numbered, progress_of
from annotation.core.errors import Invalid
from annotation.models import Batch, Role, Study, SuggestionPolicy
from annotation.models.studies import MAX_READERS
from annotation.search.filters import filter_from
from annotation.search.serializers import FilterSerializer
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.web.api_ignored import refuse_changes


def _names() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False)


class ReadingSettingsSerializer(Serializer):
    readers = serializers.IntegerField(min_value=1, max_value=MAX_READERS, required=False)
    double_read_percent = serializers.FloatField(min_value=0, max_value=100, required=False)
    allowed_readers = _names()
    suggestion_policy = serializers.ChoiceField(SuggestionPolicy.values, allow_blank=True, required=False)


class BatchSettingsSerializer(ReadingSettingsSerializer):
    name = serializers.CharField(max_length=200, required=False)


class WhereSerializer(FilterSerializer):
    def to_internal_value(self, data: Any) -> Any:
        # A misspelt site would send one hospital's reports to another's readers.
        if isinstance(data, dict) and set(data) - set(self.fields):
            raise serializers.ValidationError(f"The only filters are: {', '.join(self.fields)}.")
        return super().to_internal_value(data)


class NewBatchSerializer(BatchSettingsSerializer):
    kind = serializers.ChoiceField(Batch.Kind.values, default=Batch.Kind.READING.value)
    size = serializers.IntegerField(
        min_value=1,
        max_value=services.MAX_DRAW,
        required=False,
        help_text="Needed, unless the method is `chosen`.",
    )
    where = WhereSerializer(required=False, help_text="The filter of reports.")
    method = serializers.ChoiceField(
        ["random", "stratified", "enriched", "chosen"],
        required=False,
        help_text="`chosen` takes all that pass `where`.",
    )
    column = serializers.CharField(required=False)
    equal_strata = serializers.BooleanField(required=False)
    icd_codes = _names()
    keywords = _names()
    one_per_patient = serializers.BooleanField(required=False)
    without_duplicates = serializers.BooleanField(required=False)
    with_sections = serializers.BooleanField(required=False)
    seed = serializers.IntegerField(required=False, min_value=0, max_value=2**31)
    from_pool = serializers.BooleanField(required=False, help_text="For calibration on unlabelled reports.")


class BatchSerializer(BatchSettingsSerializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Batch.Kind.values)
    method = serializers.ChoiceField(Batch.Method.values)
    frame = serializers.DictField()
    reports = serializers.IntegerField()
    returned = serializers.IntegerField()
    readings_done = serializers.IntegerField()
    readings_left = serializers.IntegerField()


class BatchItemSerializer(Serializer):
    report = serializers.CharField(source="report.public_id")
    stratum = serializers.CharField(allow_blank=True)
    probability = serializers.FloatField(allow_null=True)
    returned_at = serializers.DateTimeField(allow_null=True)


def described(study: Study, found: list[Batch]) -> list[dict[str, Any]]:
    progress = progress_of(found)
    names = dict(study.memberships.values_list("user", "user__username"))
    return [
        {
            **{name: getattr(batch, name) for name in ("id", "kind", "method", "frame", *services.SETTINGS)},
            "allowed_readers": [names[user_id] for user_id in batch.allowed_readers],
            **asdict(progress[batch.pk]),
        }
        for batch in found
    ]


def with_reader_ids(study: Study, fields: dict[str, Any]) -> dict[str, Any]:
    ids = {name.lower(): pk for name, pk in study.memberships.values_list("user__username", "user")}
    if "allowed_readers" in fields:
        if strangers := [name for name in fields["allowed_readers"] if name.lower() not in ids]:
            raise Invalid(f"{strangers[0]} is not a member of this study.", "allowed_readers")
        fields["allowed_readers"] = sorted({ids[name.lower()] for name in fields["allowed_readers"]})
    return fields


class BatchView(StudyView):
    roles: tuple[Role, ...] = (Role.LEAD, Role.ANALYST)
    writing_roles = (Role.LEAD,)


class Batches(BatchView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(BatchSerializer)))
    def get(self, request: Request) -> Response:
        """Every batch, with how it was drawn and how far it has been read."""
        return self.paged(self.study.batches.all(), partial(described, self.study))

    @extend_schema(request=NewBatchSerializer, responses=replies(409, created=BatchSerializer))
    def post(self, request: Request) -> Response:
        """Draw a batch from the pool, or make one of calibration, hidden gold or hidden repeats."""
        fields = with_reader_ids(self.study, self.body(NewBatchSerializer))
        kind = fields.pop("kind")
        if kind == Batch.Kind.READING and fields.get("method") == Batch.Method.CHOSEN:
            settings = {name: fields.pop(name) for name in services.SETTINGS if name in fields}
            if unused := set(fields) - {"method", "where"}:
                raise Invalid(f"A chosen batch does not take {min(unused)}.", min(unused))
            where = filter_from(fields.get("where", {}))
            batch = services.choose_batch(actor=self.actor, study=self.study, where=where, **settings)
        elif "size" not in fields:
            raise Invalid("size: This field is required.", "size")
        elif kind == Batch.Kind.READING:
            fields["where"] = filter_from(fields.get("where", {}))
            unused = services.unused_by(fields.get("method", Batch.Method.RANDOM)) | {"from_pool"}
            self.ignore(name for name, value in fields.items() if value and name in unused)
            fields.pop("from_pool", None)
            settings = {name: fields.pop(name) for name in services.SETTINGS if name in fields}
            batch = services.draw_batch(
                actor=self.actor, study=self.study, draw=services.Draw(**fields), **settings
            )
        else:
            if unused := set(fields) - {"size", "name", "allowed_readers", "from_pool"}:
                raise Invalid(f"A {kind} batch does not take {min(unused)}.", min(unused))
            batch = quality.create_quality_batch(actor=self.actor, study=self.study, kind=kind, **fields)
        return Response(described(self.study, [batch])[0], status=201)


class OneBatch(BatchView):
    @extend_schema(responses=replies(ok=BatchSerializer))
    def get(self, request: Request, batch: int) -> Response:
        """One batch."""
        return Response(described(self.study, [batch_numbered(self.study, batch)])[0])

    @extend_schema(request=BatchSettingsSerializer, responses=replies(ok=BatchSerializer))
    def patch(self, request: Request, batch: int) -> Response:
        """Change the settings that are given. A new number of readers applies to reports not yet begun."""
        found, settings = (
            batch_numbered(self.study, batch),
            with_reader_ids(self.study, self.body(BatchSettingsSerializer)),
        )
        present = described(self.study, [found])[0]
        fixed = {name: present[name] for name in ("kind", "method")}
        refuse_changes(request.data, {"size": present["reports"], **found.frame, **fixed})
        services.update_batch(actor=self.actor, study=self.study, batch=found, **settings)
        return self.get(request, batch)


class Items(BatchView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(BatchItemSerializer)))
    def get(self, request: Request, batch: int) -> Response:
        """The batch's reports, each with its stratum and its probability of being drawn."""
        return self.paged(
            batch_numbered(self.study, batch).items.select_related("report"), BatchItemSerializer
        )


class Return(BatchView):
    @extend_schema(request=None, responses=replies(ok=BatchSerializer))
    def post(self, request: Request, batch: int) -> Response:
        """Send back to the pool the reports that nobody has begun."""
        found = batch_numbered(self.study, batch)
        services.return_unread(actor=self.actor, study=self.study, batch=found)
        return Response(described(self.study, [found])[0])


urlpatterns = [
    path("batches/", Batches.as_view(), name="api-batches"),
    path("batches/<int:batch>/", OneBatch.as_view(), name="api-batch"),
    path("batches/<int:batch>/items/", Items.as_view(), name="api-batch-items"),
    path("batches/<int:batch>/return/", Return.as_view(), name="api-batch-return"),
]
