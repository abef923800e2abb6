from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.management.base import ActionCommand, study_actions
from annotation.models import Study, Webhook
from annotation.webhooks import services
from annotation.webhooks.api import MessageSerializer, NewWebhookSerializer, WebhookSerializer


class Command(ActionCommand):
    help = "Have an allowed address told of finished jobs and batches, new active models and releases."

    def add_arguments(self, parser: CommandParser) -> None:
        action = study_actions(parser)
        action("list", "print the study's webhooks")
        add = action("add", "add one, and print its signing secret")
        add.add_argument("url")
        add.add_argument("--event", action="append", choices=Webhook.Event.values, help="default: all")
        for name, purpose in (
            ("log", "print its messages and their attempts"),
            ("resend", "send its failed messages again"),
            ("remove", "remove it"),
        ):
            action(name, purpose).add_argument("webhook", type=int)

    def _list(self, study: Study, options: dict[str, Any]) -> None:
        rows = WebhookSerializer(study.webhooks.order_by("pk"), many=True).data
        self.print_rows(options, "webhooks", rows, "id", "url", "events", "active")

    def _add(self, study: Study, options: dict[str, Any]) -> None:
        webhook = services.add_webhook(
            actor=OPERATOR, study=study, url=options["url"], events=options["event"] or ()
        )
        self.print_facts(options, NewWebhookSerializer(webhook).data)

    def _log(self, study: Study, options: dict[str, Any]) -> None:
        messages = services.webhook_numbered(study, options["webhook"]).messages.order_by("pk")
        rows = [MessageSerializer(message).data for message in messages]
        self.print_rows(options, "messages", rows, "created_at", "type", "state", "attempts")

    def _resend(self, study: Study, options: dict[str, Any]) -> None:
        webhook = services.webhook_numbered(study, options["webhook"])
        self.print_facts(
            options, {"messages": services.resend_failed(actor=OPERATOR, study=study, webhook=webhook)}
        )

    def _remove(self, study: Study, options: dict[str, Any]) -> None:
        webhook = services.webhook_numbered(study, options["webhook"])
        services.remove_webhook(actor=OPERATOR, study=study, webhook=webhook)
        self.print_facts(options, {"removed": options["webhook"]})
