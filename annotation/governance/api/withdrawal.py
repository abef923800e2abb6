from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.exporting.api.serializers import StrictSerializer
from annotation.governance.withdrawal import preview_withdrawal, withdraw_patient
from annotation.governance.withdrawal_queries import KINDS
from annotation.models import Role
from annotation.web.api import Serializer, StudyView, replies
from annotation.web.api_parsing import Name


class WithdrawalSerializer(StrictSerializer):
    source_patient = Name(required=False, help_text=KINDS["source_patient"])
    source_id = Name(required=False, help_text=KINDS["source_id"])
    patient = serializers.CharField(required=False, help_text=KINDS["patient"])
    report = serializers.CharField(required=False, help_text=KINDS["report"])
    site = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="Needed if several sites use that id. `none` means no site.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would be erased.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        named = [kind for kind in KINDS if kind in attrs]
        if len(named) != 1:
            raise serializers.ValidationError(f"Give exactly one of: {', '.join(KINDS)}.")
        return {
            "kind": named[0],
            "given": attrs[named[0]],
            "site": attrs.get("site", ""),
            "dry_run": attrs["dry_run"],
        }


class ErasureSerializer(Serializer):
    patient = serializers.CharField(allow_null=True, help_text="Null for someone who was never imported.")
    already_withdrawn = serializers.BooleanField()
    reports = serializers.IntegerField()
    readings = serializers.IntegerField()
    suggestions = serializers.IntegerField()
    releases = serializers.ListField(child=serializers.CharField(), help_text="Withdrawn with the patient.")


class Withdrawals(StudyView):
    roles = (Role.LEAD,)

    @extend_schema(request=WithdrawalSerializer, responses=replies(ok=ErasureSerializer))
    def post(self, request: Request) -> Response:
        """Erase a patient's reports, answers and suggestions for good, and keep them out of later imports."""
        body = self.body(WithdrawalSerializer)
        act = preview_withdrawal if body.pop("dry_run") else withdraw_patient
        return Response(asdict(act(actor=self.actor, study=self.study, **body)))


urlpatterns = [path("withdrawals/", Withdrawals.as_view(), name="api-withdrawals")]
