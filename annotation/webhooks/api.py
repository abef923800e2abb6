from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Role, Webhook, WebhookMessage
from annotation.models.webhooks import LONGEST_URL
from annotation.web.api import PageQuery, Serializer, StudyView, page_of, replies
from annotation.webhooks import services


class WebhookSerializer(Serializer):
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(max_length=LONGEST_URL, help_text="An administrator must have allowed it.")
    events = serializers.ListField(
        child=serializers.ChoiceField(Webhook.Event.values),
        required=False,
        max_length=20,
        help_text="Default: all.",
    )
    active = serializers.BooleanField(read_only=True, help_text="False once the receiver has answered 410.")


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.SerializerMethodField(help_text="For checking signatures. It is shown only now.")

    def get_secret(self, webhook: Webhook) -> str:
        return services.secret_of(webhook)


class AttemptSerializer(Serializer):
    at = serializers.DateTimeField()
    status = serializers.IntegerField(allow_null=True)
    error = serializers.CharField(allow_blank=True)


class MessageSerializer(Serializer):
    id = serializers.CharField(source="public_id", help_text="Its `webhook-id`.")
    type = serializers.CharField(source="event")
    data = serializers.DictField()  # type: ignore[assignment]
    state = serializers.ChoiceField(WebhookMessage.State.values)
    attempts = AttemptSerializer(many=True)
    created_at = serializers.DateTimeField()


class ResentSerializer(Serializer):
    messages = serializers.IntegerField()


class LeadView(StudyView):
    roles = (Role.LEAD,)


class Webhooks(LeadView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(WebhookSerializer)))
    def get(self, request: Request) -> Response:
        """The study's webhooks."""
        return self.paged(self.study.webhooks.all(), WebhookSerializer)

    @extend_schema(request=WebhookSerializer, responses=replies(409, created=NewWebhookSerializer))
    def post(self, request: Request) -> Response:
        """Have an address told of events, as the Standard Webhooks convention describes."""
        webhook = services.add_webhook(actor=self.actor, study=self.study, **self.body(WebhookSerializer))
        return Response(NewWebhookSerializer(webhook).data, status=201)


class OneWebhook(LeadView):
    @extend_schema(responses=replies(empty=None))
    def delete(self, request: Request, webhook: int) -> Response:
        """Remove a webhook, with its messages."""
        found = services.webhook_numbered(self.study, webhook)
        services.remove_webhook(actor=self.actor, study=self.study, webhook=found)
        return Response(status=204)


class Messages(LeadView):
    @extend_schema(parameters=[PageQuery], responses=replies(ok=page_of(MessageSerializer)))
    def get(self, request: Request, webhook: int) -> Response:
        """The last 30 days' messages, oldest first, each with its attempts."""
        return self.paged(services.webhook_numbered(self.study, webhook).messages.all(), MessageSerializer)


class Resend(LeadView):
    @extend_schema(request=None, responses=replies(ok=ResentSerializer))
    def post(self, request: Request, webhook: int) -> Response:
        """Send the failed messages again."""
        found = services.webhook_numbered(self.study, webhook)
        return Response(
            {"messages": services.resend_failed(actor=self.actor, study=self.study, webhook=found)}
        )


urlpatterns = [
    path("webhooks/", Webhooks.as_view(), name="api-webhooks"),
    path("webhooks/<int:webhook>/", OneWebhook.as_view(), name="api-webhook"),
    path("webhooks/<int:webhook>/messages/", Messages.as_view(), name="api-webhook-messages"),
    path("webhooks/<int:webhook>/resend/", Resend.as_view(), name="api-webhook-resend"),
]
