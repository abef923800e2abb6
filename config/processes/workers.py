"""The processes that run jobs. Each queue has its own, so that a training never delays a quick job."""

import logging
import os
import threading
import time
from collections.abc import Sequence

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error as DatabaseError
from django.db import connection
from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError

from annotation.core import hooks, keys, priority, sqlite_wal, text_index
from annotation.core.log_events import event
from annotation.importing import uploads
from annotation.jobs.dispatch import dispatch_once
from annotation.models import Job
from annotation.web.idempotency import forget_old_requests
from annotation.webhooks import sending
from config.celery import app
from config.processes.supervisor import Child

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25
RETRY_SECONDS = 3
SWEEP_SECONDS = 3600
TICK_SECONDS = 3
WEBHOOK_SECONDS = 2


def embedded_workers(queues: Sequence[str]) -> list[Child]:
    return [Child(f"{queue} worker", f"{__name__}.dispatch", ([queue],)) for queue in queues]


def cluster_workers(queues: Sequence[str]) -> list[Child]:
    consumers = [Child(f"{queue} worker", f"{__name__}.consume", (queue,)) for queue in queues]
    return [Child("dispatcher", f"{__name__}.dispatch", (queues,)), *consumers]


def dispatch(queues: Sequence[str]) -> None:
    """Watch the job table for ever: run its jobs when embedded, and otherwise send them to Redis."""
    _keep_to_own_queues()
    _lower_priority(queues)
    if Job.Queue.QUICK in queues:
        threading.Thread(target=send_webhooks, daemon=True).start()
    next_sweep = next_tick = time.monotonic()
    while True:
        try:
            if Job.Queue.QUICK in queues and time.monotonic() >= next_sweep:
                next_sweep = time.monotonic() + SWEEP_SECONDS
                sweep()
            if Job.Queue.QUICK in queues and time.monotonic() >= next_tick:
                next_tick = time.monotonic() + TICK_SECONDS
                hooks.listener.on_tick()
                text_index.forget_erased(seconds=1)
            if not dispatch_once(queues):
                time.sleep(POLL_SECONDS)
        except (BrokerError, RedisError, DatabaseError) as error:
            service = "The database" if isinstance(error, DatabaseError) else "Redis"
            logger.warning(
                "%s does not answer. Jobs wait until it does.", service, extra=event("jobs.stalled")
            )
            connection.close()
            time.sleep(RETRY_SECONDS)


def send_webhooks() -> None:
    """Runs on a thread of its own, so that neither a long job nor a slow receiver holds up the other."""
    while True:
        time.sleep(WEBHOOK_SECONDS)
        try:
            sending.send_due()
        except DatabaseError:
            connection.close()
        except Exception:
            logger.exception("Webhooks could not be sent")


def sweep() -> None:
    try:
        uploads.sweep()
    except OSError:
        logger.exception("Abandoned uploads could not be deleted")
    SessionStore.clear_expired()
    forget_old_requests()
    sending.forget_old_messages()
    sqlite_wal.empty()


def consume(queue: str) -> None:
    """Be a Celery worker. The solo pool is the one in which PyTorch is safe and Windows is supported."""
    _keep_to_own_queues()
    _lower_priority([queue])
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    options = [f"--queues={queue}", f"--hostname={queue}-{os.getpid()}@%h", "--pool=solo"]
    app.start(["--quiet", "worker", *options, "--without-gossip", "--without-heartbeat", "--without-mingle"])


def _lower_priority(queues: Sequence[str]) -> None:
    """Lower this process's priority, since training takes every core that it can get."""
    if Job.Queue.QUICK not in queues:
        priority.lower()


def _keep_to_own_queues() -> None:
    """Name the queues after the installation, so that two that share a Redis keep their messages apart."""
    prefix = f"overread-{keys.keyed_hash('installation', 'queues')}:"
    app.conf.update(
        CELERY_BROKER_TRANSPORT_OPTIONS=settings.CELERY_BROKER_TRANSPORT_OPTIONS
        | {"global_keyprefix": prefix}
    )
