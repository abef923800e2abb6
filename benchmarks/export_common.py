"""A filled scratch installation, and its web server, for the export benchmarks."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

OVERREAD = [sys.executable, "-m", "config"]
STUDY = "scale"


def filled(home: Path, reports: int) -> dict[str, str]:
    """The environment of an installation whose reports are all read twice. A folder that exists is kept."""
    environment = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
    environment["OVERREAD_HOME"] = str(home)
    if not home.exists():
        subprocess.run(
            [sys.executable, "-m", "benchmarks.filling", str(reports)], env=environment, check=True
        )
    return environment


@dataclass
class Server:
    process: psutil.Process
    url: str
    token: str

    def get(self, path: str) -> Any:
        request = urllib.request.Request(f"{self.url}/api/v1/studies/{STUDY}/{path}")
        request.add_header("Authorization", f"Bearer {self.token}")
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=3600)

    def family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self.family()))


@contextmanager
def serving(environment: dict[str, str]) -> Iterator[Server]:
    token = subprocess.check_output([*OVERREAD, "user", "token", "lead"], env=environment, text=True).strip()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = psutil.Popen(
        [*OVERREAD, "serve", "--port", str(port)], env=environment, stdout=subprocess.DEVNULL
    )
    server = Server(process, f"http://127.0.0.1:{port}", token)
    try:
        while process.poll() is None:
            with suppress(OSError), server.get("scheme/"):
                break
            time.sleep(0.5)
        # The workers' start-up must not be counted either.
        spent = -1.0
        while (now := server.cpu_seconds()) - spent > 0.05:
            spent = now
            time.sleep(2)
        yield server
    finally:
        process.terminate()
        process.wait()
