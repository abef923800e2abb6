"""Sending the messages that are due. Each arrives at least once, and its id tells a repeat."""

import http.client
import json
import logging
import socket
import threading
from contextlib import closing, suppress
from datetime import timedelta
from urllib.parse import urlsplit

import standardwebhooks
from django.db import transaction
from django.utils import timezone

from annotation.core.log_events import event
from annotation.models import Report, Webhook, WebhookMessage
from annotation.webhooks.addresses import is_allowed
from annotation.webhooks.services import as_stored, finished_batches, secret_of

logger = logging.getLogger(__name__)
State = WebhookMessage.State

TIMEOUT_SECONDS = 10.0
# The convention's schedule: the seconds after each failure, for about three days.
RETRY_SECONDS = (5, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))
KEPT_FOR = timedelta(days=30)
# If a worker dies while it sends, another may try after this long.
_LEASE = timedelta(minutes=2)
_MESSAGES_A_TURN = 20


def send_due() -> None:
    """Give each webhook a turn. It ends at a failure, so that a dead receiver delays the rest little."""
    for webhook in Webhook.objects.filter(active=True).select_related("study"):
        if Webhook.Event.BATCH in webhook.events:
            _notice_finished_batches(webhook)
        due = webhook.messages.filter(state=State.PENDING, due_at__lte=timezone.now())
        for message in due.order_by("pk")[:_MESSAGES_A_TURN]:
            if due.filter(pk=message.pk).update(due_at=timezone.now() + _LEASE) and not _attempt(
                webhook, message
            ):
                break


def forget_old_messages() -> None:
    WebhookMessage.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _notice_finished_batches(webhook: Webhook) -> None:
    """Queue a message for each newly finished batch. Looking here spares each reader's submit the work."""
    if as_stored(finished_batches(webhook.study)) == webhook.finished_batches:
        return
    with transaction.atomic():
        row = Webhook.objects.select_for_update(no_key=True).filter(pk=webhook.pk)
        if (known := row.values_list("finished_batches", flat=True).first()) is None:
            return
        finished = finished_batches(webhook.study)
        now = as_stored(finished)
        for pk, progress in finished.items():
            if known.get(str(pk)) != now[str(pk)]:
                held = Report.objects.filter(batch_items__batch=pk, batch_items__returned_at=None)
                counts = {state: held.filter(state=state).count() for state in ("final", "disputed")}
                data = {
                    "batch": pk,
                    "reports": progress.reports,
                    "readings": progress.readings_done,
                    **counts,
                }
                webhook.messages.create(event=Webhook.Event.BATCH, data=data)
        row.update(finished_batches=now)


def _attempt(webhook: Webhook, message: WebhookMessage) -> bool:
    now, status, error = timezone.now(), None, ""
    data = {"study": webhook.study.slug, **message.data}
    body = json.dumps({"type": message.event, "timestamp": message.created_at.isoformat(), "data": data})
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message.public_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(secret_of(webhook)).sign(message.public_id, now, body),
    }
    if not is_allowed(webhook.url):
        error = "The address is no longer allowed."
    else:
        try:
            status = _post(webhook.url, body, headers)
        except (OSError, ValueError, http.client.HTTPException) as fault:
            # Nothing that the receiver said is kept.
            error = f"No reply ({type(fault).__name__})."
    delivered, gone, tried = status is not None and 200 <= status < 300, status == 410, len(message.attempts)
    given_up = gone or tried >= len(RETRY_SECONDS)
    with transaction.atomic():
        WebhookMessage.objects.filter(pk=message.pk).update(
            state=State.DELIVERED if delivered else State.FAILED if given_up else State.PENDING,
            attempts=[*message.attempts, {"at": now.isoformat(), "status": status, "error": error}],
            due_at=now if delivered or given_up else timezone.now() + timedelta(seconds=RETRY_SECONDS[tried]),
        )
        if gone:
            Webhook.objects.filter(pk=webhook.pk).update(active=False)
    if not delivered:
        fields = event("webhook.failed", webhook=webhook.pk, status=status)
        logger.warning("A message to webhook %s was not delivered", webhook.pk, extra=fields)
    return delivered


def _post(url: str, body: str, headers: dict[str, str]) -> int:
    """`http.client` follows no redirect and uses no proxy, so only the allowed address is reached."""
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with closing(kind(parts.netloc, timeout=TIMEOUT_SECONDS)) as connection:
        connection.connect()
        # The socket's own timeout starts anew with each byte of a reply that drips.
        timer = threading.Timer(TIMEOUT_SECONDS, _hang_up, [connection.sock])
        timer.start()
        try:
            connection.request("POST", f"{parts.path or '/'}?{parts.query}".removesuffix("?"), body, headers)
            return connection.getresponse().status
        finally:
            timer.cancel()


def _hang_up(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)
