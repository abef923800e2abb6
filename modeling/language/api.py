from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs.api import JobSerializer, accepted
from annotation.web.api import PageQuery, Serializer, page_of, replies
from modeling.core.api import ModelView
from modeling.language import prompts, queries, runs, trials
from modeling.language.endpoints import endpoint_named
from modeling.language.summaries import endpoint_summary, prompt_in_full, prompt_summary
from modeling.ml.language.failures import SENTENCES, Cause
from modeling.models import Endpoint, PromptCall


class EndpointSerializer(Serializer):
    name = serializers.CharField()
    host = serializers.CharField()
    model = serializers.CharField()
    context_tokens = serializers.IntegerField()
    enabled = serializers.BooleanField()
    consent = serializers.BooleanField(help_text="Whether it may be sent text that is not de-identified.")


class ConsentSerializer(Serializer):
    consent = serializers.BooleanField()


class NewPromptSerializer(Serializer):
    endpoint = serializers.CharField(max_length=60)
    instructions = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=prompts.MAX_INSTRUCTIONS,
        help_text="They follow the guideline and the scheme.",
    )
    examples = serializers.IntegerField(default=0, min_value=0, max_value=prompts.MAX_EXAMPLES)


class PromptSerializer(Serializer):
    id = serializers.CharField(help_text="Such as prompt-2. The routes under models/ take it too.")
    endpoint = serializers.CharField()
    model = serializers.CharField()
    guideline_version = serializers.IntegerField()
    instructions = serializers.CharField(allow_blank=True)
    examples = serializers.IntegerField()
    active = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class PromptInFullSerializer(PromptSerializer):
    text = serializers.CharField(help_text="The system message, without its examples.")
    blocked = serializers.CharField(allow_blank=True, help_text="Why no report may be sent with it now.")
    answered = serializers.IntegerField()
    unquoted = serializers.IntegerField(help_text="Reports for which it quoted words that are not there.")
    failed = serializers.DictField(child=serializers.IntegerField(), help_text="Reports, by cause.")
    prompt_tokens = serializers.IntegerField()
    reply_tokens = serializers.IntegerField()
    matches = serializers.DictField(
        help_text="By train and dev, and then by task key: of `n` answers, how many are the `same` as the "
        "final label."
    )


class SelectionSerializer(Serializer):
    scope = serializers.ChoiceField(runs.Scope.choices)
    limit = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=runs.MAX_LIMIT,
        help_text=f"A random sample of this many. A trial takes {runs.TRIAL_REPORTS} unless told.",
    )
    retry = serializers.BooleanField(
        default=False, help_text="Also ask again after refusals and bad replies."
    )


class RunSerializer(SelectionSerializer):
    confirm = serializers.BooleanField(default=False, help_text="A large run is refused without it.")


class RunSizeSerializer(Serializer):
    reports = serializers.IntegerField(help_text="Those that it has not answered yet.")
    prompt_tokens = serializers.IntegerField(help_text="An estimate, on the high side.")
    most_reply_tokens = serializers.IntegerField()
    large = serializers.BooleanField()


class FailureSerializer(Serializer):
    id = serializers.CharField(help_text="The report's.")
    cause = serializers.ChoiceField([cause.value for cause in Cause])
    reason = serializers.CharField()


class DifferenceSerializer(Serializer):
    final = serializers.JSONField(allow_null=True)
    suggested = serializers.JSONField(allow_null=True)
    quotations = serializers.ListField(child=serializers.CharField())
    unquoted = serializers.BooleanField()


class DisagreementSerializer(Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    tasks = serializers.DictField(child=DifferenceSerializer())


class DisagreementsSerializer(Serializer):
    disagreements = DisagreementSerializer(many=True)
    withheld = serializers.BooleanField(help_text="Reports that you could still read blind are left out.")


class Endpoints(ModelView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(EndpointSerializer)))
    def get(self, request: Request) -> Response:
        """The language models that an administrator has added."""
        return self.paged(
            Endpoint.objects.all(), lambda page: [endpoint_summary(self.study, each) for each in page]
        )


class Consent(ModelView):
    @extend_schema(request=ConsentSerializer, responses=replies(409, ok=EndpointSerializer))
    def put(self, request: Request, endpoint: str) -> Response:
        """Give or withdraw consent to sending this endpoint text that is not de-identified."""
        found, given = endpoint_named(endpoint), self.body(ConsentSerializer)["consent"]
        prompts.set_consent(actor=self.actor, study=self.study, endpoint=found, given=given)
        return Response(endpoint_summary(self.study, found))


class Prompts(ModelView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(PromptSerializer)))
    def get(self, request: Request) -> Response:
        """Every version of the prompt, oldest first."""
        return self.paged(queries.prompts_of(self.study), lambda page: map(prompt_summary, page))

    @extend_schema(request=NewPromptSerializer, responses=replies(409, created=PromptInFullSerializer))
    def post(self, request: Request) -> Response:
        """Make a version from today's scheme and guideline. This sends nothing."""
        given = dict(self.body(NewPromptSerializer))
        endpoint = endpoint_named(given.pop("endpoint"))
        prompt = prompts.add_prompt(actor=self.actor, study=self.study, endpoint=endpoint, **given)
        return Response(prompt_in_full(prompt), status=201)


class OnePrompt(ModelView):
    @extend_schema(responses=replies(ok=PromptInFullSerializer))
    def get(self, request: Request, prompt: str) -> Response:
        """A version, with what it has answered and cost."""
        return Response(prompt_in_full(queries.prompt_named(self.study, prompt)))


class RunSize(ModelView):
    @extend_schema(parameters=[SelectionSerializer], responses=replies(ok=RunSizeSerializer))
    def get(self, request: Request, prompt: str) -> Response:
        """How large a run would be."""
        run = runs.Run(**self.query(SelectionSerializer))
        size = runs.size_of(queries.prompt_named(self.study, prompt), run)
        return Response({**asdict(size), "large": size.large})


class Runs(ModelView):
    @extend_schema(request=RunSerializer, responses=replies(409, accepted=JobSerializer))
    def post(self, request: Request, prompt: str) -> Response:
        """Send the reports that it has not answered yet. A long job may be `continued_by` another."""
        found, given = queries.prompt_named(self.study, prompt), dict(self.body(RunSerializer))
        confirmed = given.pop("confirm")
        job = runs.request_run(
            actor=self.actor, study=self.study, prompt=found, run=runs.Run(**given), confirmed=confirmed
        )
        return accepted(request, job)


class Stop(ModelView):
    @extend_schema(request=None, responses=replies(409, ok=PromptInFullSerializer))
    def post(self, request: Request, prompt: str) -> Response:
        """Cancel its runs, and show readers no more of its suggestions."""
        prompts.stop_prompt(
            actor=self.actor, study=self.study, prompt=queries.prompt_named(self.study, prompt)
        )
        return Response(prompt_in_full(queries.prompt_named(self.study, prompt)))


class Failures(ModelView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(FailureSerializer)))
    def get(self, request: Request, prompt: str) -> Response:
        """The reports that it left without a suggestion, and why."""
        calls = queries.failed_calls(queries.prompt_named(self.study, prompt))
        return self.paged(calls.select_related("text_version__report"), lambda page: map(_failure, page))


def _failure(call: PromptCall) -> dict[str, Any]:
    report = call.text_version.report
    return {"id": report.public_id, "cause": call.failure, "reason": SENTENCES[Cause(call.failure)]}


class Disagreements(ModelView):
    @extend_schema(responses=replies(ok=DisagreementsSerializer))
    def get(self, request: Request, prompt: str) -> Response:
        """Up to 50 train reports on which it differs from the final labels."""
        found, withheld = trials.open_disagreements(
            actor=self.actor, study=self.study, prompt=queries.prompt_named(self.study, prompt)
        )
        return Response({"disagreements": [each.to_json() for each in found], "withheld": withheld})


urlpatterns = [
    path("endpoints/", Endpoints.as_view(), name="api-endpoints"),
    path("endpoints/<slug:endpoint>/consent/", Consent.as_view(), name="api-endpoint-consent"),
    path("prompts/", Prompts.as_view(), name="api-prompts"),
    path("prompts/<slug:prompt>/", OnePrompt.as_view(), name="api-prompt"),
    path("prompts/<slug:prompt>/size/", RunSize.as_view(), name="api-prompt-size"),
    path("prompts/<slug:prompt>/runs/", Runs.as_view(), name="api-prompt-runs"),
    path("prompts/<slug:prompt>/stop/", Stop.as_view(), name="api-prompt-stop"),
    path("prompts/<slug:prompt>/failures/", Failures.as_view(), name="api-prompt-failures"),
    path("prompts/<slug:prompt>/disagreements/", Disagreements.as_view(), name="api-prompt-disagreements"),
]
