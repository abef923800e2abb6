"""Adding and removing webhooks, and sending a message again."""

import base64
from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from annotation import audit
from annotation.batches.queries import BatchProgress, progress_of
from annotation.core import keys
from annotation.core.errors import Conflict, Invalid, NotFound
from annotation.core.locking import allow_closed, lock
from annotation.core.permissions import Actor, require_role
from annotation.models import Role, Study, Webhook, WebhookMessage
from annotation.models.webhooks import LONGEST_URL
from annotation.webhooks.addresses import is_allowed

MOST_WEBHOOKS = 10


def webhook_numbered(study: Study, number: int) -> Webhook:
    if (webhook := study.webhooks.filter(pk=number).first()) is None:
        raise NotFound("This study has no such webhook.")
    return webhook


def secret_of(webhook: Webhook) -> str:
    return "whsec_" + base64.b64encode(keys.keyed_digest("webhook", webhook.salt)).decode()


def finished_batches(study: Study) -> dict[int, BatchProgress]:
    """Those that hold reports and wait for no reading."""
    progress = progress_of(list(study.batches.only("pk")))
    return {pk: each for pk, each in progress.items() if each.reports and not each.readings_left}


def as_stored(finished: dict[int, BatchProgress]) -> dict[str, list[int]]:
    """For `Webhook.finished_batches`. A batch that grows, and is finished again, has other counts."""
    return {str(pk): [each.reports, each.readings_done] for pk, each in finished.items()}


@transaction.atomic
def add_webhook(*, actor: Actor, study: Study, url: str, events: Collection[str] = ()) -> Webhook:
    """With no `events`, it is told of all."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if len(url) > LONGEST_URL or not is_allowed(url):
        raise Invalid(
            "That address is not allowed. An administrator can add it to OVERREAD_WEBHOOK_URLS.", "url"
        )
    if not set(events) <= set(Webhook.Event.values):
        raise Invalid(f"The events are: {', '.join(Webhook.Event.values)}.", "events")
    if study.webhooks.count() >= MOST_WEBHOOKS:
        raise Conflict(f"A study may have {MOST_WEBHOOKS} webhooks. Remove one first.")
    webhook = study.webhooks.create(
        url=url,
        events=[event for event in Webhook.Event.values if event in events or not events],
        finished_batches=as_stored(finished_batches(study)),
    )
    audit.record(actor, "webhook.added", study, webhook=webhook.pk, events=webhook.events)
    return webhook


@allow_closed()
@transaction.atomic
def remove_webhook(*, actor: Actor, study: Study, webhook: Webhook) -> None:
    lock(study)
    require_role(actor, study, Role.LEAD)
    audit.record(actor, "webhook.removed", study, webhook=webhook.pk)
    webhook.delete()


@allow_closed()
@transaction.atomic
def resend_failed(*, actor: Actor, study: Study, webhook: Webhook) -> int:
    """Queue the failed messages again, and count them. A webhook that was gone is revived."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    study.webhooks.filter(pk=webhook.pk).update(active=True)
    failed = webhook.messages.filter(state=WebhookMessage.State.FAILED)
    count = failed.update(state=WebhookMessage.State.PENDING, due_at=timezone.now())
    audit.record(actor, "webhook.resent", study, webhook=webhook.pk, messages=count)
    return count
