"""A reader's wait beside stalled connections, a greedy script and a frozen worker, and a command's start.

    python -m benchmarks.stalls

Each row times 20 readings, each a next and a submit. Compare it with the row that has nothing beside it.
Unread exports count from the moment that they are asked for. The command's time is the median of five.
"""

import os
import secrets
import socket
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from benchmarks.installation import Client, RunningInstallation, wait_until
from benchmarks.serving import spread, submit, succeeded, take_next

CONNECTIONS = 100
READINGS = 20


def head(line: str, **headers: object) -> str:
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([f"{line} HTTP/1.1", "Host: 127.0.0.1", *lines, "", ""])


@contextmanager
def stalled(site: RunningInstallation, request: str) -> Iterator[list[socket.socket]]:
    """Connections that send this, and then neither send nor read."""
    with ExitStack() as stack:
        connections = [stack.enter_context(socket.socket()) for _ in range(CONNECTIONS)]
        for connection in connections:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(60)
            connection.connect(("127.0.0.1", site.port))
            connection.sendall(request.encode())
        yield connections


def add_long_reports(lead: Client) -> None:
    """Their export is far more than a connection's buffers hold."""
    reports = [{"source_id": f"{n}", "text": f"Note {n}. {secrets.token_hex(200_000)}"} for n in range(30)]
    succeeded(lead.post("reports/?queue=false", reports))


@contextmanager
def greedy(script: Client) -> Iterator[None]:
    """32 threads that ignore Retry-After."""
    stop, statuses = threading.Event(), Counter()

    def ask() -> None:
        while not stop.is_set():
            statuses[script.get("reports/?limit=20").status] += 1

    with ThreadPoolExecutor(32) as threads:
        for _ in range(32):
            threads.submit(ask)
        time.sleep(1)
        try:
            yield
        finally:
            stop.set()
    print(f"    the script's replies, by status: {dict(statuses)}")


@contextmanager
def frozen_worker(site: RunningInstallation) -> Iterator[None]:
    """A process under the product's supervisor stops while it holds the lock of the study `other`."""
    script = "from benchmarks.stalls import supervise_a_freezing_worker as run; run()"
    service = site.launch("shell", "--no-imports", "--command", script)
    wait_until(lambda: "locked" in service.output, "the worker to freeze", pause=0.005)
    yield
    service.kill()


def supervise_a_freezing_worker() -> None:
    from config.processes.supervisor import Child, supervising

    with supervising([Child("worker", "benchmarks.stalls.lock_and_freeze")]):
        time.sleep(600)


def lock_and_freeze() -> None:
    import signal

    from django.db import transaction

    from annotation.core.locking import lock
    from annotation.models import Study

    with transaction.atomic():
        lock(Study.objects.get(slug="other"))
        print("locked", flush=True)
        os.kill(os.getpid(), signal.SIGSTOP)


def report_waits(beside: str, reader: Client) -> None:
    waits = []
    for _ in range(READINGS):
        started = time.perf_counter()
        submit(reader, take_next(reader))
        waits.append(1000 * (time.perf_counter() - started))
    print(f"{beside}: next plus submit {statistics.median(waits):.0f} ms, at worst {max(waits):.0f} ms")


def start_up_seconds(site: RunningInstallation) -> float:
    before = os.times()
    site.run("study", "list")
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, RunningInstallation(scratch) as site:
        options = {"deidentify": False, "retrain_every": 0}
        ours = site.add_study("ours", "ams", {"lead": "lead", "reader": "annotator"}, **options)
        other = site.add_study("other", "ams", {"owner": "lead"}, **options)["owner"]
        print(f"overread study list: {spread([start_up_seconds(site) for _ in range(5)], 2)} CPU-seconds")
        site.start()
        notes = [{"source_id": f"{n}", "text": f"Note {n}."} for n in range(300)]
        succeeded(ours["lead"].post("reports/", notes))
        add_long_reports(other)
        reader, token = ours["reader"], f"Bearer {other.token}"
        form = {"Content_Type": "application/x-www-form-urlencoded", "Content_Length": 100}
        stalls = {
            "unfinished headers": "GET /login/ HTTP/1.1\r\nHost: 127",
            "unfinished bodies": head("POST /login/", **form),
            "unread exports": head("GET /api/v1/studies/other/export.jsonl?all=true", Authorization=token),
        }
        report_waits("Warming up", reader)
        report_waits("Alone", reader)
        with greedy(ours["lead"]):
            report_waits("A script with 32 threads", reader)
        for name, request in stalls.items():
            with stalled(site, request):
                report_waits(f"{CONNECTIONS} {name}", reader)
        with frozen_worker(site):
            report_waits("A frozen worker in another study", reader)


if __name__ == "__main__":
    main()
