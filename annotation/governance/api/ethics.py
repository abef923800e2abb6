"""The ethics sheet, and the end of a study."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.governance import closing, destruction, ethics
from annotation.governance.ethics_queries import ethics_sheet
from annotation.governance.receipts import receipt, require_receipt
from annotation.models import Role, Study
from annotation.studies.api.studies import StudySerializer
from annotation.web.api import Serializer, StudyView, View, replies

_OPERATOR = "Null for the operator."


class EthicsDetailsSerializer(Serializer):
    protocol = serializers.CharField(max_length=100, allow_blank=True)
    retain_until = serializers.DateField(allow_null=True)


class SightSerializer(Serializer):
    actor = serializers.CharField(allow_null=True, help_text=_OPERATOR)
    event = serializers.CharField()
    times = serializers.IntegerField()
    reports = serializers.IntegerField(help_text="Distinct reports, where the event names one.")
    first = serializers.DateTimeField()
    last = serializers.DateTimeField()


class PastExportSerializer(Serializer):
    at = serializers.DateTimeField()
    actor = serializers.CharField(allow_null=True, help_text=_OPERATOR)
    event = serializers.CharField()
    reports = serializers.IntegerField(allow_null=True)
    text = serializers.BooleanField(allow_null=True)
    source_ids = serializers.BooleanField()


class TransferSerializer(Serializer):
    actor = serializers.CharField(allow_null=True, help_text=_OPERATOR)
    endpoint = serializers.CharField()
    host = serializers.CharField()
    model = serializers.CharField()
    first = serializers.DateTimeField()
    last = serializers.DateTimeField()
    reports = serializers.IntegerField(help_text="A run that was stopped may have sent fewer.")
    examples = serializers.IntegerField(help_text="Labelled reports that went with every request.")
    deidentified = serializers.BooleanField()


class PastConsentSerializer(Serializer):
    at = serializers.DateTimeField()
    actor = serializers.CharField(allow_null=True, help_text=_OPERATOR)
    host = serializers.CharField()
    given = serializers.BooleanField(help_text="False where it was withdrawn.")


class HoldingSerializer(Serializer):
    title = serializers.CharField()
    kept = serializers.CharField()
    count = serializers.IntegerField()


class AccessSerializer(Serializer):
    name = serializers.CharField()
    roles = serializers.ListField(child=serializers.CharField())
    active = serializers.BooleanField(help_text="Whether they have access now.")
    disabled = serializers.BooleanField(help_text="Whether their whole account is disabled.")


class _RecordSerializer(EthicsDetailsSerializer):
    study = serializers.CharField()
    title = serializers.CharField()
    reports = serializers.IntegerField()
    sights = SightSerializer(many=True, help_text="Who saw originals or identifiers.")
    exports = PastExportSerializer(many=True)
    transfers = TransferSerializer(many=True, help_text="The runs of language models.")
    consents = PastConsentSerializer(many=True, help_text="To sending text that is not de-identified.")


class EthicsSheetSerializer(_RecordSerializer):
    synthetic = serializers.BooleanField()
    state = serializers.ChoiceField(Study.State.values)
    created_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField(allow_null=True)
    retention_passed = serializers.BooleanField()
    made_at = serializers.DateTimeField()
    patients = serializers.IntegerField()
    withdrawals = serializers.IntegerField(help_text="Patients whose reports were erased.")
    unmatched_withdrawals = serializers.IntegerField(help_text="Record numbers that matched no report.")
    held = HoldingSerializer(many=True, help_text="The fields that could identify a patient.")
    metadata = serializers.ListField(child=serializers.CharField())
    members = AccessSerializer(many=True)


class ReceiptSerializer(_RecordSerializer):
    asked_by = serializers.CharField(allow_null=True, help_text=_OPERATOR)
    asked_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)
    rows = serializers.DictField(child=serializers.IntegerField(), help_text="Erased so far, by kind.")
    files = serializers.IntegerField()
    file_bytes = serializers.IntegerField()
    scrubbing = serializers.CharField(allow_blank=True)
    backups = serializers.ListField(
        child=serializers.CharField(),
        help_text="Files in the data folder that still held the study. Delete them.",
    )
    sha256 = serializers.CharField(allow_null=True, help_text="As in the audit event study.destroyed.")


class CloseSerializer(Serializer):
    cancel_jobs = serializers.BooleanField(default=False, help_text="Otherwise an unfinished job gives 409.")


class DestroySerializer(Serializer):
    confirm = serializers.CharField(help_text="The study's name.")


class Ethics(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(responses=replies(ok=EthicsSheetSerializer))
    def get(self, request: Request) -> Response:
        """What the study holds, until when, and who saw originals or exported."""
        return Response(EthicsSheetSerializer(ethics_sheet(self.study)).data)

    @extend_schema(request=EthicsDetailsSerializer, responses=replies(ok=EthicsSheetSerializer))
    def patch(self, request: Request) -> Response:
        """Give the protocol number or the retention date."""
        details = self.body(EthicsDetailsSerializer, partial=True)
        ethics.update_details(actor=self.actor, study=self.study, **details)
        return self.get(request)


class Close(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(tags=["ethics"], request=CloseSerializer, responses=replies(409, ok=StudySerializer))
    def post(self, request: Request) -> Response:
        """Make the study read-only. A change then gets 409, with the code `study_closed`."""
        closing.close_study(actor=self.actor, study=self.study, **self.body(CloseSerializer))
        return Response(StudySerializer(self.study).data)


class Reopen(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(tags=["ethics"], request=None, responses=replies(ok=StudySerializer))
    def post(self, request: Request) -> Response:
        """Let a closed study be changed again."""
        closing.reopen_study(actor=self.actor, study=self.study)
        return Response(StudySerializer(self.study).data)


class Destroy(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(tags=["ethics"], request=DestroySerializer, responses=replies(accepted=ReceiptSerializer))
    def post(self, request: Request) -> Response:
        """Erase the study for good. Follow it at /api/v1/receipts/{study}/, until `finished_at` is set."""
        destruction.destroy_study(actor=self.actor, study=self.study, **self.body(DestroySerializer))
        found = require_receipt(self.actor, self.study.slug)
        return Response(ReceiptSerializer(receipt(found)).data, status=202)


class Receipt(View):
    @extend_schema(tags=["ethics"], responses=replies(ok=ReceiptSerializer))
    def get(self, request: Request, study: str) -> Response:
        """The receipt of a destroyed study, for its last leads and for administrators."""
        return Response(ReceiptSerializer(receipt(require_receipt(self.actor, study))).data)


root_urlpatterns = [path("receipts/<slug:study>/", Receipt.as_view(), name="api-receipt")]
urlpatterns = [
    path("ethics/", Ethics.as_view(), name="api-ethics"),
    path("close/", Close.as_view(), name="api-study-close"),
    path("reopen/", Reopen.as_view(), name="api-study-reopen"),
    path("destroy/", Destroy.as_view(), name="api-study-destroy"),
]
