from django.urls import path
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement.queries import add_plans, agreement
from annotation.models import Role
from annotation.stats.shapes import Agreement
from annotation.web.api import Serializer, StudyView, replies


class PlanQuery(Serializer):
    width = serializers.FloatField(
        required=False,
        help_text="Adds a `plan` to each task: the double reads for a kappa interval this wide.",
    )
    kappa = serializers.FloatField(required=False, help_text="Plan for this kappa, not the one seen so far.")


class StudyAgreement(StudyView):
    roles = (Role.LEAD, Role.ANALYST)

    @extend_schema(parameters=[PlanQuery], responses=replies(ok=resolve_type_hint(Agreement)))  # type: ignore[no-untyped-call]
    def get(self, request: Request) -> Response:
        """Agreement between readers on each task. Every figure has its n and a 95% interval, or a reason."""
        query = self.query(PlanQuery)
        result = agreement(self.study)
        if query:
            add_plans(result, **query)
        return Response(result)


urlpatterns = [path("agreement/", StudyAgreement.as_view(), name="api-agreement")]
