"""Whether the server is alive, and whether what it rests on answers."""

import secrets
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from annotation.accounts.sessions import Handler
from annotation.models import IdempotentRequest, Installation
from config import metrics

REDIS_TIMEOUT_SECONDS = 2
# Anybody may ask a probe, so a write that worked is believed for this long.
WRITE_SECONDS = 2
# More than an answer writes, so that the last free pages of a full disk do not pass for room.
_TRIAL_BYTES = 256 * 1024


def _database_answers() -> bool:
    try:
        Installation.objects.exists()
        cache.get_or_set("database-takes-writes", _try_a_write, WRITE_SECONDS)
    except DatabaseError:
        connection.close()
        return False
    return True


@transaction.atomic
def _try_a_write() -> bool:
    IdempotentRequest.objects.create(key=secrets.token_hex(16), reply=bytes(_TRIAL_BYTES)).delete()
    return True


def _files_can_be_written() -> bool:
    try:
        Path(settings.MEDIA_ROOT).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=settings.MEDIA_ROOT, buffering=0) as file:
            file.write(b"ready")
    except OSError:
        return False
    return True


def _redis_answers() -> bool:
    """It connects through Celery, so that it reads the address and checks the certificate as workers do."""
    from kombu.exceptions import KombuError
    from redis import RedisError

    from config.celery import app

    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), REDIS_TIMEOUT_SECONDS)
    try:
        with app.connection_for_write(settings.REDIS_URL, transport_options=timeouts) as broker:
            broker.ensure_connection(max_retries=0)
            return True
    except (KombuError, RedisError, OSError, ValueError):
        return False


def checks() -> dict[str, bool]:
    found = {"database": _database_answers(), "files": _files_can_be_written()}
    return found | {"redis": _redis_answers()} if settings.REDIS_URL else found


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
def readiness(request: HttpRequest) -> HttpResponse:
    """Whether readers can be served. That needs only the database, so other faults do not fail it."""
    found = checks()
    status = "ready" if all(found.values()) else "degraded" if found["database"] else "unavailable"
    return JsonResponse(
        {"status": status, "checks": found},
        status=200 if found["database"] else 503,
        headers={"Cache-Control": "no-store"},
    )


_PROBES: dict[str, Handler] = {"/healthz": health, "/readyz": readiness, "/metrics": metrics.scrape}


def answer_probes(get_response: Handler) -> Handler:
    """Middleware for health probes. They come by HTTP to a bare IP, which later middleware would refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return _PROBES.get(request.path_info, get_response)(request)

    return middleware
