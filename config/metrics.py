"""Prometheus metrics. Their labels are route patterns and kinds of job, and never a name or any text."""

import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error as DatabaseError
from django.db.models import Count, Min
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, Counter, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from annotation.accounts.sessions import Handler
from annotation.models import Job
from config.logs import route_of

# The key in a request's META for when it began to wait for its turn.
ARRIVED = "overread.arrived"
_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_IN_MEMORY = "/dev/shm"
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

_request_seconds = Histogram(
    "overread_request_seconds",
    "Time from a request's arrival to the start of its reply.",
    ["method", "route", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30),
)
_refusals = Counter("overread_requests_refused", "Requests turned away before any route.", ["code"])


@contextmanager
def shared_by_processes() -> Iterator[None]:
    """Web processes started inside this add up their figures, whichever of them is asked."""
    if not settings.OVERREAD_METRICS_TOKEN:
        yield
        return
    # The client library maps its files into memory, so on a full disk a write would kill the process.
    parent = _IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else None
    with tempfile.TemporaryDirectory(
        prefix="overread-metrics-", dir=parent, ignore_cleanup_errors=True
    ) as folder:
        os.environ[_SHARED_FOLDER] = folder
        yield


def count_refusal(code: str) -> None:
    with suppress(OSError):
        _refusals.labels(code).inc()


def time_requests(get_response: Handler) -> Handler:
    if not settings.OVERREAD_METRICS_TOKEN:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        arrived = request.META.get(ARRIVED) or time.perf_counter()
        response = get_response(request)
        method = request.method if request.method in _METHODS else "other"
        # The request's work is done, so its reply must go out even if the shared folder has gone.
        with suppress(OSError):
            timer = _request_seconds.labels(method, route_of(request), response.status_code)
            timer.observe(time.perf_counter() - arrived)
        return response

    return middleware


class _Jobs(Collector):
    """Read from the job table at each scrape, so it covers the workers of every host."""

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("overread_database_up", "Whether the job table could be read.")
        try:
            families = [*self._unfinished(), self._failed()]
        except DatabaseError:
            families = []
        up.add_metric([], bool(families))
        yield from (up, *families)

    def _unfinished(self) -> tuple[Metric, Metric]:
        labels = ["queue", "state"]
        jobs = GaugeMetricFamily("overread_jobs", "Jobs that wait or run.", labels=labels)
        ages = GaugeMetricFamily("overread_oldest_job_seconds", "Its time in that state.", labels=labels)
        # A job that waits again has the end of its last lease, or the time of its retry.
        starts = {Job.State.QUEUED: Coalesce("lease_ends_at", "created_at"), Job.State.RUNNING: "started_at"}
        now = timezone.now()
        for queue in Job.Queue.values:
            for state, start in starts.items():
                found = Job.objects.filter(state=state, queue=queue).aggregate(n=Count("pk"), at=Min(start))
                jobs.add_metric([queue, state.value], found["n"])
                ages.add_metric([queue, state.value], (now - (found["at"] or now)).total_seconds())
        return jobs, ages

    def _failed(self) -> Metric:
        failed = GaugeMetricFamily("overread_failed_jobs", "Failed and not retried.", labels=["kind"])
        rows = Job.objects.filter(state=Job.State.FAILED, refused=False)
        for kind, count in rows.values_list("handler").annotate(Count("pk")):
            failed.add_metric([kind], count)
        return failed


@require_safe
def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.OVERREAD_METRICS_TOKEN:
        return HttpResponse("Set OVERREAD_METRICS_TOKEN to turn metrics on.\n", "text/plain", 404)
    given = request.headers.get("Authorization", "").encode()
    if not secrets.compare_digest(given, f"Bearer {settings.OVERREAD_METRICS_TOKEN}".encode()):
        refusal = "Give OVERREAD_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(refusal, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(_Jobs())
    if _SHARED_FOLDER not in os.environ:
        registry.register(REGISTRY)
    elif Path(os.environ[_SHARED_FOLDER]).is_dir():
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST, headers={"Cache-Control": "no-store"})
